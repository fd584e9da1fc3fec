#pragma once

#include <functional>

#include "profiler/inspect/inquiry.h"
#include "profiler/trace/frame_store.h"

namespace isobar::profiler {

/// Answers a query from a recording's frames, or says why they cannot. A query of one step gets the nearest that is
/// stored, and one that `follows` gets that nearest to `shownStep`. None if it was cancelled.
std::optional<wire::Answer> answerFromFrames(const wire::Query& query, const wire::RunInfo& run,
                                             const FrameStore& frames, Geometry* geometry, std::int64_t shownStep,
                                             const std::function<bool()>& isCancelled);

}  // namespace isobar::profiler
