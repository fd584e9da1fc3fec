#pragma once

#include "profiler/trace/recording.h"

namespace isobar::profiler {

using TextSink = std::function<void(std::string_view)>;

/// Chrome's trace events, with Kineto's categories and arguments.
void writeChromeTrace(const Recording& recording, const TextSink& write);

/// One page with no script, which loads nothing.
std::string htmlReport(const Recording& recording);

}  // namespace isobar::profiler
