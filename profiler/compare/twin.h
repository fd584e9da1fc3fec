#pragma once

#include "engine/workload/workload.h"
#include "profiler/capture/shapes.h"

namespace isobar::profiler {

/// Runs a model twice side by side, the second time from a state that is off by one rounding error in every value, and
/// sends a `spread` for each slice and step that is wanted. Throws InputError if the workload cannot have a twin, or if
/// the pair would take longer than the request allows.
void runTwin(const engine::WorkloadType& type, const wire::Twin& request, const RecordSink& sink,
             const std::function<bool()>& isCancelled);

}  // namespace isobar::profiler
