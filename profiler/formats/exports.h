#pragma once

#include "engine/core/output_file.h"
#include "profiler/trace/recording.h"

namespace isobar::profiler {

/// Throws InputError unless the name ends in .json, .json.gz, .csv, .html or .isobar.
void requireTraceExport(const std::filesystem::path& path);

/// The timeline in the format that the name's ending says. The file appears only when it is whole.
void exportTrace(const Recording& recording, const std::filesystem::path& path, engine::Overwrite overwrite);

}  // namespace isobar::profiler
