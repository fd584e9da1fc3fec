#include "app/cli/commands.h"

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

}  // namespace isobar::app
