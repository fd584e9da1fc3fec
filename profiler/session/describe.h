#pragma once

// The engine's descriptions of things, as the stream carries them.

#include "engine/workload/workload.h"
#include "profiler/capture/stream.pb.h"
#include "profiler/occupancy/occupancy.h"

namespace isobar::profiler {

wire::Device describe(const engine::Device& device);
wire::Metric describe(const engine::Metric& metric);
wire::WorkloadType describe(const engine::WorkloadType& type);
wire::Mesh describe(const engine::Polygons& mesh);
wire::RunInfo describe(const engine::WorkloadFacts& facts);

/// What a shape would launch with the kernel's present code.
wire::ShapeOption describeOption(const engine::Executor& executor, const engine::Kernel& kernel,
                                 const engine::BlockShape& shape);

/// With the shapes that a slider can step through, each one's occupancy, and the reason for any that cannot run.
wire::KernelInfo describe(const engine::Executor& executor, const engine::Kernel& kernel);

/// A live GPU's totals, with the allocation rules of the newest generation that it is not older than.
Architecture architectureOf(const engine::Device& gpu);

}  // namespace isobar::profiler
