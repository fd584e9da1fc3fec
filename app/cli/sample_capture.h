#pragma once

#include "app/cli/commands.h"
#include "profiler/capture/stream.pb.h"

namespace isobar::app {

/// Findings go with a few steps of their workload, so that the window has a run to show beside them.
void writeSampleCapture(const WorkloadOptions& workload, std::vector<wire::Record> findings);

}  // namespace isobar::app
