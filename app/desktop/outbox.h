#pragma once

#include <QDateTime>
#include <QFile>
#include <QHash>
#include <deque>

#include "profiler/capture/stream.pb.h"

namespace isobar::app {

/// The commands for a worker on another machine. One that names files of this computer goes after them, and names the
/// worker's copies. Files are read as they are sent, and sent again only if they have changed.
class Outbox {
 public:
  void add(const wire::Command& command) { waiting_.push_back(command); }
  /// Nothing goes until the worker has said what it runs and where it keeps files.
  void open(const wire::Hello& hello) { hello_ = hello; }
  /// The next to send, if there is one. Throws InputError for a file that cannot be read.
  std::optional<wire::Command> next();
  /// The file that is on its way, if any.
  QString sending() const { return file_.isOpen() ? file_.fileName() : QString(); }

  /// Puts this computer's paths back into the worker's words.
  void restorePaths(wire::Record& record) const;

 private:
  void gatherFiles(wire::Start& start);
  void need(const QString& path);

  std::optional<wire::Hello> hello_;
  std::deque<wire::Command> waiting_;
  bool isFirstGathered_ = false;
  QStringList unsent_;
  QFile file_;
  QHash<QString, std::pair<QDateTime, qint64>> sent_;
};

}  // namespace isobar::app
