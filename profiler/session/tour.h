#pragma once

// What a demo needs, so that its sliders work without the device.

#include "profiler/session/session.h"

namespace isobar::profiler {

using Sweeper = std::function<void(const wire::Tune& sweep, const RecordSink& sink)>;

/// Traces a trial step at every stop of each kernel's sliders and knobs, one axis at a time from its present shape, and
/// sweeps them with counters. On a GPU it also takes the detailed counters and the SM maps. The last record is `tuned`.
/// No `kernels` means all. Every shape and the state are left as they were.
void tourKernels(Session& session, const std::vector<std::string>& kernels, const Sweeper& sweep,
                 const RecordSink& sink, const std::function<bool()>& isCancelled);

}  // namespace isobar::profiler
