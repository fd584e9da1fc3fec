#include "engine/core/interrupts.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "engine/core/error.h"

namespace isobar::engine {
namespace {

std::atomic<bool> isInterrupted = false;
std::atomic<int> fatalSignal = 0;
std::atomic<int> holders = 0;

void endIfDue() {
  if (fatalSignal == 0 || holders > 0) return;
  std::signal(fatalSignal, SIG_DFL);
  std::raise(fatalSignal);
}

}  // namespace

bool (*catchInterrupts())() {
  struct sigaction action {};
  action.sa_handler = [](int signal) {
    if (isInterrupted.exchange(true)) fatalSignal = signal;
    endIfDue();
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) sigaction(signal, &action, nullptr);
  // Under nohup, a hang-up stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  return [] { return isInterrupted.load(); };
}

void throwIfInterrupted() {
  if (isInterrupted) throw RunError("Interrupted.");
}

Uninterrupted::Uninterrupted() { ++holders; }

Uninterrupted::~Uninterrupted() {
  --holders;
  endIfDue();
}

void outliveKill(const std::function<void()>& work) {
  const pid_t parent = getpid();
  sigset_t held;
  sigset_t before;
  sigfillset(&held);
  sigdelset(&held, SIGALRM);
  pthread_sigmask(SIG_SETMASK, &held, &before);
  // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork): on Linux it stands in for this
  // thread.
  const pid_t child = vfork();
  if (child == 0) {
    setsid();
    // A thread that was killed may have held a lock, so an orphan's time is bounded. A slow disk is no reason to stop.
    std::signal(SIGUSR2, [](int) { alarm(60); });
    sigdelset(&held, SIGUSR2);
    pthread_sigmask(SIG_SETMASK, &held, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGUSR2);
    if (getppid() != parent) alarm(60);
    work();
    _exit(0);
  }
  // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  if (child > 0) waitpid(child, nullptr, 0);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace isobar::engine
