#pragma once

#include <QTimer>
#include <functional>

namespace isobar::views {

/// Runs an action no more often than once an interval, and always once after the last request.
class Throttle {
 public:
  Throttle(int intervalMs, std::function<void()> action) : action_(std::move(action)) {
    timer_.setSingleShot(true);
    timer_.setInterval(intervalMs);
    QObject::connect(&timer_, &QTimer::timeout, &timer_, [this] {
      if (isOwed_) runNow();
    });
  }

  void request(bool isUrgent = false) {
    isOwed_ = true;
    if (isUrgent || !timer_.isActive()) runNow();
  }

 private:
  void runNow() {
    isOwed_ = false;
    timer_.start();
    action_();
  }

  std::function<void()> action_;
  QTimer timer_;
  bool isOwed_ = false;
};

}  // namespace isobar::views
