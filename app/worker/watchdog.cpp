#include "app/worker/watchdog.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "engine/core/clock.h"

namespace isobar::app {

Watchdog::Watchdog(int output, std::function<void()> beforeExit)
    : wake_(eventfd(0, EFD_CLOEXEC)), thread_([this, output, last = std::move(beforeExit)] { watch(output, last); }) {}

Watchdog::~Watchdog() {
  eventfd_write(wake_, 1);
  thread_.join();
  close(wake_);
}

void Watchdog::renew(double seconds) {
  deadlineNs_ = engine::nowNs() + static_cast<std::int64_t>(1e9 * std::clamp(seconds, 0.0, 1e6));
}

void Watchdog::watch(int output, const std::function<void()>& beforeExit) {
  constexpr double kGraceSeconds = 2;  // For the worker to leave by itself.
  std::array waiting{pollfd{wake_, POLLIN, 0}, pollfd{output, 0, 0}};
  while (engine::nowNs() < deadlineNs_) {
    if (poll(waiting.data(), waiting.size(), 500) <= 0) continue;
    if (waiting[0].revents != 0) return;
    waiting[1].fd = -1;
    renew(kGraceSeconds);
  }
  beforeExit();
  _exit(1);
}

}  // namespace isobar::app
