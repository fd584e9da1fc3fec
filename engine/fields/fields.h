#pragma once

#include "engine/workload/workload.h"

namespace isobar::engine::fields {

/// Files of fields as a workload with no kernels, whose step moves on to their next time.
WorkloadType workloadType();

}  // namespace isobar::engine::fields
