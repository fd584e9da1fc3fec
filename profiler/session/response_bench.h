#pragma once

#include "engine/workload/workload.h"

namespace isobar::profiler {

/// Times what a user of the profiler waits for, on a workload at its default size: a new block shape's kernel time,
/// its counters, and a traced step beside an untraced one.
std::vector<engine::BenchResult> benchResponse(const engine::Device& device, const engine::WorkloadType& type);

}  // namespace isobar::profiler
