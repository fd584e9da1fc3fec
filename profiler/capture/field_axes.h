#pragma once

// Where a run's slices lie in height and in time.

#include <span>

#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

struct Levels {
  std::span<const double> values;     ///< Lowest first; empty for a field without levels.
  std::string unit;                   ///< Empty when they are only numbers.
  std::span<const double> pressures;  ///< hPa. Their slices are numbered after those of `values`.

  int slices() const { return std::max(1, static_cast<int>(values.size() + pressures.size())); }
};

inline Levels levelsOf(const wire::RunInfo& run, int field) {
  const auto all = [](const auto& list) { return std::span<const double>(list.data(), list.size()); };
  const wire::FieldInfo& info = run.fields(field);
  if (!info.has_levels()) return {};
  if (info.levels_size() > 0) return {all(info.levels()), info.level_unit(), {}};
  return {all(run.level_heights()), "m", all(run.pressure_levels())};
}

/// Throws InputError for a field or level that the run lacks.
void requireSlice(const wire::RunInfo& run, const wire::Slice& slice);

/// With what the workload chose for itself, where the run says so.
inline const auto& wholeSettings(const wire::RunInfo& run) {
  return run.whole_settings().empty() ? run.settings() : run.whole_settings();
}

/// Then step n is the files' nth time, and every step can be had at once.
inline bool isReadFromFiles(const wire::RunInfo& run) { return run.times_size() > 0; }

/// The step nearest to a model time.
std::int64_t stepAt(const wire::RunInfo& run, double seconds);

/// Model time since step 0.
inline double secondsAt(const wire::RunInfo& run, std::int64_t step) {
  const bool isListed = step >= 0 && step < run.times_size();
  return isListed ? run.times(static_cast<int>(step)) : run.step_seconds() * static_cast<double>(step);
}

}  // namespace isobar::profiler
