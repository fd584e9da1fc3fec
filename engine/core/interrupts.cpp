#include "engine/core/interrupts.h"

#include <atomic>
#include <csignal>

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

Uninterrupted::Uninterrupted() { ++holders; }

Uninterrupted::~Uninterrupted() {
  --holders;
  endIfDue();
}

}  // namespace isobar::engine
