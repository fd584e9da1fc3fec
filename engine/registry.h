#pragma once

#include <span>
#include <string_view>

#include "engine/workload/workload.h"

namespace isobar::engine {

/// Every built-in workload; the first is the default.
std::span<const WorkloadType> workloadTypes();

/// Throws InputError, listing the workloads, for an unknown name.
const WorkloadType& workloadType(std::string_view name);
/// Also throws for one that only shows files.
const WorkloadType& runnableType(std::string_view name);

}  // namespace isobar::engine
