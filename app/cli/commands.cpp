#include "app/cli/commands.h"

#include <csignal>

#include "profiler/capture/stream.pb.h"

namespace isobar::app {

wire::Start WorkloadOptions::request() const {
  wire::Start start;
  start.set_workload(name);
  start.set_backend(device.backend);
  start.set_gpu(device.gpu);
  start.mutable_settings()->insert(settings.begin(), settings.end());
  return start;
}

bool (*catchInterrupts())() {
  static volatile std::sig_atomic_t interrupted = 0;
  struct sigaction once {};
  once.sa_handler = [](int) { interrupted = 1; };
  once.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &once, nullptr);
  return [] { return interrupted != 0; };
}

}  // namespace isobar::app
