#pragma once

// Trials of the user's own code run in a child process, `isobar trials`. A kernel that hangs never returns, and a
// fault that its checked launch missed poisons the process. Either costs a child: the trial is marked, and a new
// child goes on.

#include "profiler/capture/shapes.h"

namespace isobar::app {

inline constexpr double kUsualTimeoutSeconds = 5;

/// As Session::tune, in children. `sink` first gets the run's own records, and may get a trial more than once.
/// Throws InputError or RunError with what a child reported, when no trial is to blame.
void superviseTuning(const wire::Start& run, wire::Tune request, const profiler::RecordSink& sink,
                     const std::function<bool()>& isCancelled);

/// The child's side: reads one Tune and writes its records.
void serveTrials(int input, int output);

}  // namespace isobar::app
