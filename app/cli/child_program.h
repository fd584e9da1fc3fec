#pragma once

#include <csignal>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace isobar::app {

/// Another program, run as if the user had run it: it has this one's terminal and files, and a signal that is sent to
/// this one goes on to it. The process must have no other threads.
class ChildProgram {
 public:
  /// Throws InputError if it cannot be started.
  ChildProgram(const std::vector<std::string>& command, const std::map<std::string, std::string>& environment,
               bool sendsOutputToErrors);
  ChildProgram(const ChildProgram&) = delete;
  ~ChildProgram();

  /// Waits for its end, but no longer than given.
  bool hasEnded(int milliseconds);
  /// As a sentence; empty if it exited with 0.
  std::string howItEnded() const;
  /// Ends this process by the signal that ended the program, or else returns its exit code.
  int passOnEnd() const;

 private:
  sigset_t watched_{};
  sigset_t before_{};
  pid_t process_ = 0;
  std::optional<int> status_;
};

}  // namespace isobar::app
