#pragma once

#include <QProcess>
#include <QTimer>

#include "engine/core/output_file.h"
#include "views/field/export/picture.h"
#include "views/field/scene_feed.h"

namespace isobar::views {

/// The steps of a video: every time that there is to show, or `most` of them, evenly spread.
std::vector<std::int64_t> videoSteps(const RunModel& model, int most);

/// Picks each step in turn, waits until the scene is truly of that step, and feeds its picture to ffmpeg.
/// Destroying it cancels it and leaves no file.
class Video final : public QObject {
  Q_OBJECT

 public:
  struct Plan {
    QString path;  ///< Ends in .mp4, .webm or .gif.
    QSize pixels;
    QPalette palette;
    int framesPerSecond = 0;
    std::vector<std::int64_t> steps;
  };

  /// Throws InputError if the file cannot be made.
  Video(RunModel& model, SceneFeed& feed, Globe& globe, Plan plan);
  ~Video() override;

 signals:
  void progressed(double fraction);
  /// With no sentence, the file is complete.
  void ended(const QString& failure);

 private:
  void advance();
  void finish(int exitCode, QProcess::ExitStatus status);
  void end(const QString& failure);

  RunModel& model_;
  SceneFeed& feed_;
  Globe& globe_;
  Plan plan_;
  engine::OutputFile file_;
  std::shared_ptr<const wire::Mesh> mesh_;
  std::int64_t stepBefore_;
  SheetMaker maker_;
  std::optional<Picture> picture_;
  /// Files are first gone through unfilmed, so that one colour range covers all their times.
  std::size_t rehearsed_;
  std::size_t done_ = 0;
  QProcess ffmpeg_;
  QTimer pulse_;
};

}  // namespace isobar::views
