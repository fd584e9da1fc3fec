#include "engine/fields/file_field.h"

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/fields/level_axis.h"
#include "engine/fields/naming.h"
#include "engine/fields/values.h"

namespace isobar::engine::fields {
namespace {

constexpr std::size_t kMostParts = 128;
constexpr std::size_t kMostLevels = 1 << 16;

bool isStructure(const NetcdfVariable& variable, const Grid& grid) {
  const auto isOwn = [&](const NetcdfDimension& dimension) { return grid.structure.contains(dimension.name); };
  return grid.structure.contains(variable.name) || std::ranges::any_of(variable.dimensions, isOwn)
         || variable.attributes.type("cf_role") || isLatitude(variable) || isLongitude(variable)
         || (variable.dimensions.size() == 1 && variable.dimensions[0].name == variable.name);
}

/// A further dimension, such as the members of an ensemble, makes a field of each index.
void addParts(const NetcdfVariable& variable, FileField field, std::span<const std::size_t> axes,
              std::vector<FileField>& fields) {
  if (axes.empty()) {
    fields.push_back(std::move(field));
    return;
  }
  const NetcdfDimension& dimension = variable.dimensions[axes[0]];
  for (std::size_t index = 0; index < dimension.length; ++index) {
    FileField part = field;
    part.layout.start[axes[0]] = index;
    part.info.name += fmt::format("[{}={}]", plainText(dimension.name), index + 1);
    part.info.label += fmt::format(", {} {}", plainText(dimension.name), index + 1);
    addParts(variable, std::move(part), axes.subspan(1), fields);
  }
}

/// Returns false if it has too many dimensions to show.
bool addFields(const NetcdfFile& file, const Grid& grid, const NetcdfVariable& variable, const PlaceAxes& places,
               FileFields& all) {
  const std::vector<NetcdfDimension>& dimensions = variable.dimensions;
  FileField field{.layout = {.variable = variable.name, .places = places, .start = Slab::whole(variable).start}};
  if (all.times.size() == 1 && all.times[0].dimension.empty()) field.times = 0;
  std::vector<std::size_t> further;
  for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
    const auto times = std::ranges::find(all.times, dimensions[axis].name, &TimeAxis::dimension);
    if (std::ranges::count(places.axes, axis) > 0) continue;
    if (times != all.times.end() && !field.times) {
      field.times = times - all.times.begin();
      field.layout.timeAxis = axis;
    } else if (dimensions[axis].length > 1) {
      further.push_back(axis);
    }
  }

  auto vertical = std::ranges::find_if(further, [&](std::size_t axis) { return isVertical(file, dimensions[axis]); });
  if (vertical == further.end() && !further.empty()) --vertical;
  field.info = describeVariable(variable, grid, !further.empty());
  field.info.isOnCorners = places.isOnCorners;
  if (!further.empty()) {
    if (dimensions[*vertical].length > kMostLevels) return false;
    LevelAxis levels = readLevels(file, grid, variable, dimensions[*vertical]);
    field.info.levels = std::move(levels.values);
    field.info.levelUnit = plainText(levels.unit);
    field.layout.levelAxis = *vertical;
    field.layout.levelSources = std::move(levels.sources);
    further.erase(vertical);
  }
  double parts = 1;
  for (const std::size_t axis : further) parts *= static_cast<double>(dimensions[axis].length);
  if (parts <= kMostParts) addParts(variable, std::move(field), further, all.fields);
  return parts <= kMostParts;
}

}  // namespace

FileFields fieldsIn(const NetcdfFile& file, const Grid& grid) {
  const Placement placement(file, grid);
  FileFields all{.times = readTimeAxes(file, [&](const auto& dimension) { return placement.isPlace(dimension); })};
  const std::set<std::string> bounds = boundsIn(file);
  for (const NetcdfVariable& variable : file.variables()) {
    if (placesIn(variable.dimensions) == 0 || bounds.contains(variable.name) || isStructure(variable, grid)) continue;
    const std::optional<PlaceAxes> places = placement.axesOf(variable);
    if (places && addFields(file, grid, variable, *places, all)) continue;
    if (variable.isNumeric() && placesIn(variable.dimensions) >= grid.cells.inFile())
      all.leftOut.push_back(plainText(variable.name));
  }
  return all;
}

std::vector<double> readField(const NetcdfFile& file, const Grid& grid, const Layout& layout,
                              const Selection& selection) {
  const NetcdfVariable& variable = file.need(layout.variable);
  const Places& places = layout.places.isOnCorners ? grid.corners : grid.cells;
  const std::vector<std::size_t>& axes = layout.places.axes;
  std::vector<NetcdfDimension> spanned;
  for (std::size_t index = 0; variable.dimensions.size() == layout.start.size() && index < axes.size(); ++index)
    spanned.push_back(variable.dimensions[axes[index]]);
  if (spanned.empty() || placesIn(spanned) != places.inFile())
    throw InputError(fmt::format("{} has changed since it was opened.", file.path().string()));
  const std::size_t width = spanned.back().length;

  Slab slab{layout.start, std::vector<std::size_t>(layout.start.size(), 1)};
  if (layout.timeAxis) slab.start[*layout.timeAxis] = selection.time;
  const std::size_t onlyLevel = 0;
  std::span<const std::size_t> levels(&onlyLevel, 1);
  if (layout.levelAxis) levels = std::span(layout.levelSources).subspan(selection.firstLevel, selection.levels);
  const auto [lowest, highest] = std::ranges::minmax_element(levels);
  if (layout.levelAxis) {
    slab.start[*layout.levelAxis] = *lowest;
    slab.count[*layout.levelAxis] = *highest - *lowest + 1;
  }
  std::span<const std::uint32_t> sources = places.sources;
  if (selection.place) {
    sources = sources.subspan(*selection.place, 1);
    slab.start[axes.front()] = sources[0] / width;
    slab.start[axes.back()] = sources[0] % width;
  } else {
    for (const std::size_t axis : axes) slab.count[axis] = variable.dimensions[axis].length;
  }

  const std::vector<double> stored = readValues(file, variable, slab);
  const auto strideOf = [&](std::size_t axis) {
    return Slab{{}, {slab.count.begin() + axis + 1, slab.count.end()}}.size();
  };
  const std::size_t rowStride = selection.place ? 0 : strideOf(axes.front());
  const std::size_t columnStride = selection.place ? 0 : strideOf(axes.back());
  const std::size_t levelStride = layout.levelAxis ? strideOf(*layout.levelAxis) : 0;
  const bool hasGround = grid.olam && layout.levelAxis && !layout.places.isOnCorners && layout.levelSources[0] == 1;
  std::vector<double> values(levels.size() * sources.size());
  // A block of places at a time, so that the file's order and this one both stay in the cache.
  constexpr std::size_t kBlock = 1024;
  std::array<std::size_t, kBlock> offsets{};
  for (std::size_t first = 0; first < sources.size(); first += kBlock) {
    const std::span block = sources.subspan(first, std::min(kBlock, sources.size() - first));
    for (std::size_t place = 0; place < block.size(); ++place)
      offsets[place] = block[place] / width * rowStride + block[place] % width * columnStride;
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const double* from = &stored[(levels[level] - *lowest) * levelStride];
      double* to = &values[level * sources.size() + first];
      for (std::size_t place = 0; place < block.size(); ++place) to[place] = from[offsets[place]];
      for (std::size_t place = 0; hasGround && place < block.size(); ++place) {
        if (static_cast<double>(levels[level]) < grid.olam->lowestOpen[block[place]] - 1) to[place] = NAN;
      }
    }
  }
  return values;
}

}  // namespace isobar::engine::fields
