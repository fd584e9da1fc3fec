#pragma once

#include "app/cli/report.h"
#include "profiler/trace/recording.h"

namespace isobar::app {

/// Says which kernels run with stored winners, and how to go back.
void describeTuned(const profiler::Recording& recording, Report& report);

/// Each kernel's detailed counters, its place under the roofline and its advice; then advice on the run as a whole.
void explain(const profiler::Recording& recording, Report& report);

}  // namespace isobar::app
