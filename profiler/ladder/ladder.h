#pragma once

#include "engine/workload/workload.h"
#include "profiler/capture/shapes.h"

namespace isobar::profiler {

/// Runs each variant of a workload in turn, from the foot of its ladder to the variant that the request names or else
/// the top, and sends a `rung` for each: checked against the serial run in FP64, timed, and with the figure that
/// explains its gain. A workload with no state checks itself. After the top come those beside the ladder. A survey is
/// of these last alone, at many sizes. Throws InputError if the workload has no ladder, or the top rung cannot run.
void climbLadder(const engine::WorkloadType& type, const wire::Climb& request, const RecordSink& sink,
                 const std::function<bool()>& isCancelled);

/// How far an array is from a reference: the root mean square of the difference over that of the reference, or over
/// `scale` if that is larger. NaN if a value is not finite.
double relativeError(std::span<const double> values, std::span<const double> reference, double scale);

}  // namespace isobar::profiler
