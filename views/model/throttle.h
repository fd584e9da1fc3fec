#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <functional>

namespace isobar::views {

/// Runs an action no more often than once an interval, and always once after the last request.
///
/// While requests keep coming, the action runs within one of them rather than on a timer of its own. Views that are
/// asked together therefore draw together, and the window is composed once for all of them.
class Throttle {
 public:
  Throttle(int intervalMs, std::function<void()> action) : intervalMs_(intervalMs), action_(std::move(action)) {
    afterLast_.setSingleShot(true);
    afterLast_.setInterval(90);
    QObject::connect(&afterLast_, &QTimer::timeout, &afterLast_, [this] { request(true); });
  }

  void request(bool isUrgent = false) {
    if (!isUrgent && sinceRun_.isValid() && !sinceRun_.hasExpired(intervalMs_)) return afterLast_.start();
    afterLast_.stop();
    sinceRun_.start();
    action_();
  }

 private:
  int intervalMs_;
  std::function<void()> action_;
  QElapsedTimer sinceRun_;
  QTimer afterLast_;
};

}  // namespace isobar::views
