#pragma once

#include "engine/workload/workload.h"

namespace isobar::engine::custom {

WorkloadType workloadType();

// In a build with the CUDA Toolkit only.
std::unique_ptr<Workload> createOnGpu(Executor& executor, const std::string& path);
BuildReport buildFor(const Device& device, const std::string& path);

}  // namespace isobar::engine::custom
