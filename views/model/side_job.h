#pragma once

#include <QObject>

#include "profiler/capture/stream.pb.h"

namespace isobar::views {

/// Long work for a worker of its own, so that the run on show is not disturbed: a ladder, a twin or a study.
class SideJob final : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;

  bool isRunning() const { return isRunning_; }
  /// In place of any that is running.
  void start(const wire::Command& command) {
    isRunning_ = true;
    emit started(command);
  }
  /// `why` is empty if nothing went wrong.
  void end(const QString& why = {}) {
    if (std::exchange(isRunning_, false)) emit ended(why);
  }

 signals:
  void started(const isobar::wire::Command& command);
  void received(const isobar::wire::Record& record);
  void ended(const QString& why);

 private:
  bool isRunning_ = false;
};

}  // namespace isobar::views
