#pragma once

// Settings that come from files: an experiment's, which options override, and a checkpoint's, which they must not.

#include "app/cli/commands.h"
#include "engine/fields/experiment.h"

namespace isobar::app {

/// Throws InputError, with the line and the key, for a file that does not describe something to run.
engine::Experiment loadExperiment(const std::filesystem::path& path);

/// Fills in what the options leave open.
void applyExperiment(const engine::Experiment& experiment, WorkloadOptions& workload, RunOptions& run);

/// Takes the settings of the checkpoint to restart, and its end if the options give none. Returns its step. Throws
/// InputError if an option contradicts it.
std::int64_t applyCheckpoint(WorkloadOptions& workload, RunOptions& run);

}  // namespace isobar::app
