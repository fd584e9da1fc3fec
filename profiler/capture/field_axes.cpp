#include "profiler/capture/field_axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"

namespace isobar::profiler {

void requireSlice(const wire::RunInfo& run, const wire::Slice& slice) {
  if (slice.field() < 0 || slice.field() >= run.fields_size())
    throw engine::InputError(fmt::format("There is no field number {}.", slice.field()));
  const int levels = levelsOf(run, slice.field()).slices();
  if (slice.level() < 0 || slice.level() >= levels) {
    throw engine::InputError(
        fmt::format("The field {} has {}, so there is no level {}.", run.fields(slice.field()).name(),
                    levels > 1 ? fmt::format("levels 1 to {}", levels) : "one level", std::int64_t{slice.level()} + 1));
  }
}

std::int64_t stepAt(const wire::RunInfo& run, double seconds) {
  if (!isReadFromFiles(run))
    return run.step_seconds() > 0 ? std::llround(std::clamp(seconds / run.step_seconds(), 0.0, 1e18)) : 0;
  const auto distance = [seconds](double time) { return std::abs(time - seconds); };
  return std::ranges::min_element(run.times(), {}, distance) - run.times().begin();
}

}  // namespace isobar::profiler
