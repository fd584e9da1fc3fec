#pragma once

#include "engine/workload/workload.h"

namespace isobar::engine::olam {

WorkloadType workloadType();

}  // namespace isobar::engine::olam
