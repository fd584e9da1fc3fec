#pragma once

#include "engine/workload/workload.h"

namespace isobar::engine::transfer {

/// The link between the CPU and the GPU. A step sends an array, computes on it and fetches it, a chunk at a time.
WorkloadType workloadType();

}  // namespace isobar::engine::transfer
