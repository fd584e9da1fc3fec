#pragma once

#include <atomic>
#include <functional>
#include <thread>

namespace isobar::app {

/// Ends a worker whose window has gone, even in the middle of long work: one whose output has been closed, or whose
/// lease has run out because the link has silently died.
class Watchdog {
 public:
  Watchdog(int output, std::function<void()> beforeExit);
  ~Watchdog();

  void renew(double seconds);

 private:
  void watch(int output, const std::function<void()>& beforeExit);

  std::atomic<std::int64_t> deadlineNs_ = INT64_MAX;
  int wake_;
  std::jthread thread_;
};

}  // namespace isobar::app
