#include "engine/fields/level_axis.h"

#include <fmt/core.h>

#include <numeric>

#include "engine/core/error.h"
#include "engine/core/words.h"
#include "engine/fields/olam_reader.h"
#include "engine/fields/values.h"

namespace isobar::engine::fields {
namespace {

/// 0 if it is not a unit of pressure.
double hectopascalsIn(const std::string& unit) {
  if (isOneOf(unit, {"pa", "pascal", "pascals"})) return 0.01;
  if (isOneOf(unit, {"hpa", "mb", "mbar", "millibar", "millibars"})) return 1;
  return unit == "kpa" ? 10 : isOneOf(unit, {"dbar", "decibar"}) ? 100 : 0;
}

double metresIn(const std::string& unit) {
  if (isOneOf(unit, {"m", "meter", "meters", "metre", "metres"})) return 1;
  return unit == "km" ? 1000 : isOneOf(unit, {"cm", "centimeters"}) ? 0.01 : 0;
}

const NetcdfVariable* coordinateOf(const NetcdfFile& file, const NetcdfDimension& dimension) {
  const NetcdfVariable* found = file.find(dimension.name);
  return found && found->isNumeric() && found->dimensions == std::vector{dimension} ? found : nullptr;
}

bool growsDownwards(const NetcdfVariable& coordinate) {
  const NetcdfAttributes& attributes = coordinate.attributes;
  // Some files call pressure "positive up", but it has only one direction.
  if (hectopascalsIn(folded(attributes.text("units"))) > 0) return true;
  if (const std::string positive = folded(attributes.text("positive")); !positive.empty()) return positive == "down";
  return mentions(folded(coordinate.name + attributes.text("standard_name") + attributes.text("long_name")),
                  {"depth", "sigma", "pressure", "generalized_height", "hybrid level"});
}

LevelAxis olamLevels(const NetcdfFile& file, const Grid& grid, const NetcdfVariable& variable, std::size_t length) {
  const OlamVariable* known = olamVariable(variable.name);
  const std::vector<double>& heights = known && known->isOnTopFaces ? grid.olam->topHeights : grid.olam->centreHeights;
  if (length != heights.size()) {
    throw InputError(fmt::format("{} has {} levels, but the grid in {} has {}.", file.path().string(), length - 1,
                                 grid.path.string(), std::ssize(heights) - 1));
  }
  LevelAxis axis{{heights.begin() + 1, heights.end()}, "m", std::vector<std::size_t>(length - 1)};
  std::iota(axis.sources.begin(), axis.sources.end(), 1);
  return axis;
}

}  // namespace

bool isVertical(const NetcdfFile& file, const NetcdfDimension& dimension) {
  const std::string name = folded(dimension.name);
  if (isOneOf(name, {"z", "nz", "k"})
      || mentions(name, {"lev", "height", "depth", "layer", "alt", "pres", "bottom_top"}))
    return true;
  const NetcdfVariable* coordinate = coordinateOf(file, dimension);
  return coordinate
         && (folded(coordinate->attributes.text("axis")) == "z" || coordinate->attributes.type("positive")
             || hectopascalsIn(folded(coordinate->attributes.text("units"))) > 0);
}

LevelAxis readLevels(const NetcdfFile& file, const Grid& grid, const NetcdfVariable& variable,
                     const NetcdfDimension& dimension) {
  if (grid.olam && (olamVariable(variable.name) || dimension.length == grid.olam->centreHeights.size()))
    return olamLevels(file, grid, variable, dimension.length);

  const NetcdfVariable* coordinate = coordinateOf(file, dimension);
  std::vector<double> values = coordinate ? readValues(file, *coordinate) : std::vector<double>();
  LevelAxis axis;
  bool isDownwards = file.attributes().text("core_name") == "ocean";
  if (!coordinate || std::ranges::any_of(values, [](double value) { return std::isnan(value); })) {
    values.resize(dimension.length);
    std::iota(values.begin(), values.end(), 1);
  } else {
    axis.unit = coordinate->attributes.text("units");
    isDownwards = growsDownwards(*coordinate);
  }

  axis.sources.resize(values.size());
  std::iota(axis.sources.begin(), axis.sources.end(), 0);
  std::ranges::stable_sort(axis.sources, {},
                           [&](std::size_t level) { return isDownwards ? -values[level] : values[level]; });
  const std::string unit = folded(axis.unit);
  double factor = 1;
  if (hectopascalsIn(unit) > 0) {
    factor = hectopascalsIn(unit);
    axis.unit = "hPa";
  } else if (metresIn(unit) > 0) {
    factor = isDownwards ? -metresIn(unit) : metresIn(unit);
    axis.unit = "m";
  } else if (isOneOf(unit, {"1", "-", "level", "levels", "layer", "sigma_level", "none"})) {
    axis.unit.clear();
  }
  for (const std::size_t source : axis.sources) axis.values.push_back(factor * values[source] + 0.0);
  return axis;
}

bool areSameLevels(const std::vector<double>& a, const std::vector<double>& b) {
  return std::ranges::equal(a, b, [](double x, double y) { return std::abs(x - y) <= 1e-5 * std::abs(x); });
}

}  // namespace isobar::engine::fields
