#pragma once

#include "profiler/capture/stream.pb.h"
#include "profiler/session/session.h"

namespace isobar::app {

/// Sends each `curve` as it grows. A scaling study runs this program once for each point. Throws InputError for a
/// workload that has no study.
void runStudy(const wire::Study& request, const profiler::RecordSink& sink, const std::function<bool()>& isCancelled);

}  // namespace isobar::app
