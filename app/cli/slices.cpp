#include "app/cli/slices.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/core/words.h"
#include "profiler/capture/field_axes.h"

namespace isobar::app {
namespace {

using engine::InputError;

int pressureLevel(const wire::RunInfo& run, int field, const std::string& hectopascals) {
  const profiler::Levels levels = profiler::levelsOf(run, field);
  const std::string& name = run.fields(field).name();
  if (levels.pressures.empty()) throw InputError(fmt::format("The field {} has no pressure levels.", name));
  const auto found = std::ranges::find(levels.pressures, engine::parseNumber<double>(hectopascals).value_or(-1));
  if (found == levels.pressures.end()) {
    throw InputError(fmt::format("The field {} is given at {} hPa, not at {}.", name, fmt::join(levels.pressures, ", "),
                                 hectopascals));
  }
  return static_cast<int>(std::ssize(levels.values) + (found - levels.pressures.begin()));
}

}  // namespace

int fieldNamed(const wire::RunInfo& run, std::string_view name) {
  std::vector<std::string> names;
  for (const wire::FieldInfo& field : run.fields()) names.push_back(field.name());
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw InputError(fmt::format("There is no field '{}'; the fields are {}.", name, fmt::join(names, ", ")));
  return static_cast<int>(found - names.begin());
}

wire::Slice parseSlice(const wire::RunInfo& run, std::string_view text) {
  const std::size_t colon = text.find(':');
  wire::Slice slice;
  slice.set_field(fieldNamed(run, text.substr(0, colon)));
  if (colon == std::string_view::npos) return slice;

  const std::string place = engine::folded(std::string(text.substr(colon + 1)));
  if (place.ends_with("hpa")) {
    slice.set_level(pressureLevel(run, slice.field(), engine::folded(place.substr(0, place.size() - 3))));
    return slice;
  }
  const std::optional<int> level = engine::parseNumber<int>(place);
  if (!level || *level < 1)
    throw InputError(fmt::format("--field takes NAME, NAME:LEVEL with levels from 1, or NAME:500hPa, not '{}'.", text));
  // A number names a model level, although the pressure levels follow those.
  const auto levels = std::max<std::ptrdiff_t>(1, std::ssize(profiler::levelsOf(run, slice.field()).values));
  if (*level > levels) {
    throw InputError(fmt::format("The field {} has {}, so there is no level {}.", text.substr(0, colon),
                                 levels > 1 ? fmt::format("levels 1 to {}", levels) : "one level", *level));
  }
  slice.set_level(*level - 1);
  return slice;
}

std::string sliceText(const wire::RunInfo& run, int field, int level) {
  const profiler::Levels levels = profiler::levelsOf(run, field);
  const std::string& name = run.fields(field).name();
  if (levels.values.empty()) return name;
  return level < std::ssize(levels.values)
             ? fmt::format("{}:{}", name, level + 1)
             : fmt::format("{}:{}hPa", name, levels.pressures[level - levels.values.size()]);
}

}  // namespace isobar::app
