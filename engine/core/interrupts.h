#pragma once

namespace isobar::engine {

/// From now on, the first Ctrl-C, SIGTERM or SIGHUP only sets what the returned function reports; a second ends the
/// program.
bool (*catchInterrupts())();

/// While one of these lives, on any thread, the second interrupt waits. For writes that must not stop half-way.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

}  // namespace isobar::engine
