#include "app/cli/child_program.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstring>

#include "engine/core/error.h"

namespace isobar::app {

ChildProgram::ChildProgram(const std::vector<std::string>& command,
                           const std::map<std::string, std::string>& environment, bool sendsOutputToErrors) {
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> words(command.size() + 1);
  for (std::size_t word = 0; word < command.size(); ++word) words[word] = const_cast<char*>(command[word].c_str());
  sigemptyset(&watched_);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
    sigaddset(&watched_, signal);
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the exit code would be thrown away.
  pthread_sigmask(SIG_BLOCK, &watched_, &before_);

  sigset_t ignoredHere;
  sigemptyset(&ignoredHere);
  sigaddset(&ignoredHere, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setsigmask(&attributes, &before_);
  posix_spawnattr_setsigdefault(&attributes, &ignoredHere);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (sendsOutputToErrors) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  const int error = posix_spawnp(&process_, words[0], &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw engine::InputError(fmt::format("{} cannot be run: {}.", command[0], std::strerror(error)));
}

ChildProgram::~ChildProgram() {
  while (!hasEnded(1000)) continue;
}

bool ChildProgram::hasEnded(int milliseconds) {
  if (status_) return true;
  const timespec wait{milliseconds / 1000, milliseconds % 1000 * 1'000'000L};
  siginfo_t signal{};
  // What the terminal sends has reached the program already, as one of the same group.
  if (sigtimedwait(&watched_, &signal, &wait) > 0 && signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL
      && signal.si_pid != process_)
    kill(process_, signal.si_signo);
  if (int status = 0; waitpid(process_, &status, WNOHANG) == process_) status_ = status;
  return status_.has_value();
}

std::string ChildProgram::howItEnded() const {
  const int status = status_.value_or(0);
  return WIFSIGNALED(status) ? fmt::format("The program was ended by a signal ({}).", strsignal(WTERMSIG(status)))
         : status == 0       ? ""
                             : fmt::format("The program exited with {}.", WEXITSTATUS(status));
}

int ChildProgram::passOnEnd() const {
  const int status = status_.value_or(0);
  if (!WIFSIGNALED(status)) return WEXITSTATUS(status);
  std::fflush(nullptr);
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  std::signal(WTERMSIG(status), SIG_DFL);
  std::raise(WTERMSIG(status));
  pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  return 128 + WTERMSIG(status);
}

}  // namespace isobar::app
