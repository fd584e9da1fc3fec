#pragma once

// A recording's trials, in words and in files for other programs.

#include <filesystem>

#include "profiler/trace/recording.h"

namespace isobar::profiler {

inline constexpr double kUsualBudgetSeconds = 8;

/// "ok", "wrong", "over a limit", "failed to compile", "crashed" or "timed out".
std::string outcomeName(wire::Trial::Outcome outcome);

/// What a sweep or search came to, in a sentence or two. A difference within the noise is called a tie.
std::string verdict(const wire::Tuned& tuned);

/// Throws InputError unless the name ends in .csv, .json (T4 results) or .h or .hpp (the winners).
void requireExportFormat(const std::filesystem::path& path);
std::string exportTrials(const Recording& recording, const std::filesystem::path& path);

}  // namespace isobar::profiler
