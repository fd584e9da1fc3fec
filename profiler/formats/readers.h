#pragma once

// One function for each format. Each throws InputError with a predicate, to follow the file's name.

#include "profiler/formats/program_trace.h"
#include "profiler/formats/trace_input.h"

namespace isobar::profiler {

class Database;
class JsonStream;

/// Chrome's trace events, or rocprofv3's results.
void readJsonTrace(const std::filesystem::path& path, ProgramTrace& trace, const Progress& progress);
/// From the value of the key "rocprofiler-sdk-tool".
void readRocprof(JsonStream& json, const std::filesystem::path& path, ProgramTrace& trace, const Progress& progress);
void readNsightSystems(Database& database, ProgramTrace& trace);
void readNvprof(Database& database, ProgramTrace& trace);
/// Writes the gzipped nvprof databases of a Visual Profiler session into a folder, and returns their paths.
std::vector<std::filesystem::path> unpackSession(const std::filesystem::path& path, const std::filesystem::path& folder,
                                                 const Progress& progress);
/// Its events alone, for a timeline that it shares with other files.
void readCaptureAsTrace(const std::filesystem::path& path, ProgramTrace& trace, const Progress& progress);

}  // namespace isobar::profiler
