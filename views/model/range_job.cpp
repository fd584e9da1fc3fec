#include "views/model/range_job.h"

#include <QEvent>

namespace isobar::views {

RangeJob::RangeJob(const RunModel& model, QWidget& view, Work work)
    : model_(model), view_(view), work_(std::move(work)) {
  thread_.setMaxThreadCount(1);
  rest_.setSingleShot(true);
  view.installEventFilter(this);
  connect(&rest_, &QTimer::timeout, this, &RangeJob::start);
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (changes & (RunModel::Run | RunModel::Range)) {
      stop_.request_stop();
      rest_.start(changes & RunModel::Run ? 0 : 120);
    } else if ((changes & RunModel::Activity) && !rest_.isActive()) {
      rest_.start(1000);
    }
  });
}

bool RangeJob::eventFilter(QObject*, QEvent* event) {
  if (event->type() == QEvent::Show) rest_.start(0);
  return false;
}

void RangeJob::start() {
  if (!view_.isVisible()) return;
  std::exchange(stop_, {}).request_stop();
  thread_.start([this, stop = stop_.get_token(), recording = model_.snapshot(), range = model_.chosenRange()] {
    if (stop.stop_requested()) return;
    QMetaObject::invokeMethod(
        this, [stop, show = work_(*recording, range, stop)] { stop.stop_requested() ? void() : show(); },
        Qt::QueuedConnection);
  });
}

}  // namespace isobar::views
