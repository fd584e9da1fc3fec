#pragma once

#include <QThreadPool>
#include <QWidget>
#include <stop_token>

#include "views/model/run_model.h"

namespace isobar::views {

/// Keeps a view up to date with the timeline's chosen range. The work is done on another thread, once the range has
/// come to rest, and only while the view is visible.
class RangeJob final : public QObject {
 public:
  /// It returns what is then to be done on the view's thread. That is dropped if the range has changed meanwhile.
  using Work =
      std::function<std::function<void()>(const profiler::Recording&, profiler::TimeSpan, const std::stop_token&)>;

  RangeJob(const RunModel& model, QWidget& view, Work work);
  ~RangeJob() override { stop_.request_stop(); }

 private:
  void start();
  bool eventFilter(QObject* watched, QEvent* event) override;

  const RunModel& model_;
  const QWidget& view_;
  Work work_;
  QTimer rest_;
  std::stop_source stop_;
  QThreadPool thread_;
};

}  // namespace isobar::views
