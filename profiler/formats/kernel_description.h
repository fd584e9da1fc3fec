#pragma once

#include "profiler/formats/program_trace.h"

namespace isobar::profiler {

/// A traced launch as the kernel views know one. Where the GPU and the registers are known, it has its theoretical
/// occupancy, and that of the same threads in blocks of other widths. `gpu` may be null.
wire::KernelInfo describeLaunch(const wire::EventType& launch, const Gpu* gpu);

}  // namespace isobar::profiler
