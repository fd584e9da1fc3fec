#pragma once

#include <functional>

namespace isobar::engine {

/// From now on, the first Ctrl-C, SIGTERM or SIGHUP only sets what the returned function reports; a second ends the
/// program.
bool (*catchInterrupts())();

/// Throws RunError after such an interrupt, so that temporary files are removed on the way out.
void throwIfInterrupted();

/// While one of these lives, on any thread, the second interrupt waits. For writes that must not stop half-way.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

/// Does `work` in a process that shares this one's memory, so that it is finished even if this one is killed. It must
/// not throw, and after a kill has a minute. If no process can be made, it is not done.
void outliveKill(const std::function<void()>& work);

}  // namespace isobar::engine
