#pragma once

// A lesson, as read from its Markdown file. docs/lessons.md has the format.

#include <QMap>
#include <QStringList>
#include <filesystem>
#include <optional>
#include <vector>

#include "profiler/capture/stream.pb.h"

namespace isobar::views {

/// What is on the stage.
struct Cue {
  QString place;  ///< "storm.md, line 12", for complaints.
  std::filesystem::path recording;
  std::optional<wire::Start> run;  ///< For a step that has no recording.
  QStringList show;
  std::optional<double> day;
  std::optional<double> fromDay;  ///< The weather plays from then up to `day`.
  std::string kernel;
  std::optional<wire::Shape> block;
  QString rung;
  QString watch;
  QMap<QString, QString> view;     ///< Of the map and its plots.
  QMap<QString, QString> choices;  ///< Of the other views' controls.

  bool hasSubject() const { return !recording.empty() || run; }
};

/// A mention of a figure in the text: {time 256}.
struct Mention {
  QString name;
  QStringList arguments;
  QString place;
};

/// Markdown in which character `kFirstMention + n` stands for the nth mention.
struct Passage {
  static constexpr char16_t kFirstMention = 0xe000;

  QString markdown;
  std::vector<Mention> mentions;
  bool isQuestion = false;
};

/// What one press of the clicker brings. A step with a question has two: the asking, and the answer.
struct Beat {
  int step = 0;
  QString title;
  std::vector<Passage> passages;  ///< One or two columns.
  Cue cue;
};

struct Lesson {
  std::filesystem::path path;
  QString title;
  QString summary;
  std::vector<Beat> beats;  ///< Never empty.

  int steps() const { return beats.back().step + 1; }
};

/// Throws InputError, which names the line of a mistake. It reads that file alone.
Lesson readLesson(const std::filesystem::path& path);

/// Throws InputError unless the run is of a built-in workload and names no file.
void requireHarmless(const wire::Start& run);

}  // namespace isobar::views
