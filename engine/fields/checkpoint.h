#pragma once

// A workload's state in a NetCDF file, from which a run goes on bit for bit. It holds no padding, so any back end
// can take it up.

#include "engine/core/output_file.h"
#include "engine/fields/netcdf_file.h"
#include "engine/workload/workload.h"

namespace isobar::engine::fields {

struct CheckpointInfo {
  std::string workload;
  Settings::Values settings;
  std::int64_t step = 0;     ///< Steps done.
  std::int64_t endStep = 0;  ///< Where the run that wrote it was going.
};

/// The file appears whole or not at all. Throws RunError, on a full disk for one.
void writeCheckpoint(const std::filesystem::path& path, Overwrite overwrite, const CheckpointInfo& info,
                     Workload& workload, Executor& executor);

bool isCheckpoint(const NetcdfFile& file);

/// Both throw InputError for a file that is no checkpoint, is damaged or is of a later format.
CheckpointInfo readCheckpointInfo(const std::filesystem::path& path);
/// Replaces the state of a workload made with the file's settings. Also throws InputError if its mesh or its arrays
/// are not the file's.
void restoreCheckpoint(const std::filesystem::path& path, Workload& workload, Executor& executor);

}  // namespace isobar::engine::fields
