#pragma once

// Captures, and other profilers' traces, as one record stream. A format is told by the content.

#include <span>

#include "profiler/capture/capture_file.h"
#include "profiler/trace/recording.h"

namespace isobar::profiler {

/// Whether a file is a capture or a trace, or is one that `readTraces` has advice for.
bool looksLikeTrace(const std::filesystem::path& path);

/// Whether these files would be read as the trace of some other program. It reads only their beginnings.
bool areProgramTraces(std::span<const std::filesystem::path> paths);

/// One capture gives its own records. Anything else gives the events of all the files on one timeline. Files whose
/// times overlap, as those of one job's ranks do, stay in step; any other starts at 0.
/// Throws InputError, as one sentence that names the file, the place and the cause.
CaptureEnd readTraces(std::span<const std::filesystem::path> paths, const RecordVisitor& visit);

/// The same, into a recording. `goesOn` is told the fraction done.
CaptureEnd loadTraces(
    std::span<const std::filesystem::path> paths, Recording& recording,
    const std::function<bool(double)>& goesOn = [](double) { return true; });

}  // namespace isobar::profiler
