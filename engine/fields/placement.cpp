#include "engine/fields/placement.h"

#include <fmt/core.h>

#include <map>

#include "engine/core/error.h"
#include "engine/core/words.h"
#include "engine/fields/level_axis.h"
#include "engine/fields/olam_reader.h"
#include "engine/fields/readers.h"

namespace isobar::engine::fields {
namespace {

/// The file's dimensions with the same names, if it has them all.
std::vector<NetcdfDimension> namesakes(const NetcdfFile& file, const std::vector<NetcdfDimension>& wanted) {
  std::map<std::string, NetcdfDimension> all;
  for (const NetcdfVariable& variable : file.variables()) {
    for (const NetcdfDimension& dimension : variable.dimensions) all.try_emplace(dimension.name, dimension);
  }
  std::vector<NetcdfDimension> found;
  for (const NetcdfDimension& dimension : wanted) {
    if (!all.contains(dimension.name) || dimension.name.starts_with("phony_dim")) return {};
    found.push_back(all.at(dimension.name));
  }
  return found;
}

std::vector<std::size_t> axesByName(const NetcdfVariable& variable, const std::vector<NetcdfDimension>& dimensions) {
  std::vector<std::size_t> axes;
  for (const NetcdfDimension& dimension : dimensions) {
    axes.push_back(std::ranges::find(variable.dimensions, dimension) - variable.dimensions.begin());
    if (axes.back() == variable.dimensions.size()) return {};
  }
  return axes;
}

bool isNamedForCells(const NetcdfDimension& dimension) {
  return mentions(folded(dimension.name), {"cell", "face", "elem"});
}

bool canBePlace(const NetcdfFile& file, const NetcdfDimension& dimension) {
  return !mentions(folded(dimension.name), {"time", "edge"}) && !isVertical(file, dimension);
}

/// The length that most of the file's values lie along; 0 if it holds no arrays.
std::size_t likelyPlaces(const NetcdfFile& file) {
  std::map<std::size_t, double> votes{{0, 0}};
  for (const NetcdfVariable& variable : file.variables()) {
    std::size_t longest = 0;
    for (const NetcdfDimension& dimension : variable.dimensions) {
      if (canBePlace(file, dimension)) longest = std::max(longest, dimension.length);
    }
    if (longest > 1 && variable.isNumeric()) votes[longest] += static_cast<double>(placesIn(variable.dimensions));
  }
  return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

}  // namespace

Placement::Placement(const NetcdfFile& file, const Grid& grid)
    : file_(file),
      grid_(grid),
      cells_(namesakes(file, grid.cells.dimensions)),
      corners_(namesakes(file, grid.corners.dimensions)) {
  if (file.path() == grid.path) return;
  if (!cells_.empty() && placesIn(cells_) != grid.cells.inFile()) refuseSize(placesIn(cells_));
  if (!corners_.empty() && placesIn(corners_) != grid.corners.inFile()) {
    throw InputError(fmt::format("{} has {} corners, but the mesh in {} has {}.", file.path().string(),
                                 placesIn(corners_), grid.path.string(), grid.corners.inFile()));
  }
  if (const std::optional<Coordinates> own = findCentres(file)) {
    const std::vector<NetcdfDimension> dimensions = own->dimensions();
    if (placesIn(dimensions) == grid.cells.inFile() && dimensions != corners_) {
      requireSamePositions(*own);
      cells_ = dimensions;
    } else if (cells_.empty() && corners_.empty()) {
      if (placesIn(dimensions) != grid.corners.inFile() || isNamedForCells(dimensions[0]))
        refuseSize(placesIn(dimensions));
      corners_ = dimensions;
    }
  }
  if (cells_.size() == 2 && grid.cells.dimensions.size() == 2 && cells_[1].length != grid.cells.dimensions[1].length) {
    throw InputError(fmt::format("{} has {} by {} cells, but the mesh in {} has {} by {}.", file.path().string(),
                                 cells_[0].length, cells_[1].length, grid.path.string(),
                                 grid.cells.dimensions[0].length, grid.cells.dimensions[1].length));
  }
  const bool hasAny = std::ranges::any_of(file.variables(), [&](const auto& one) { return axesOf(one).has_value(); });
  if (const std::size_t places = hasAny ? 0 : likelyPlaces(file); places > 0) refuseSize(places);
}

void Placement::refuseSize(std::size_t places) const {
  if (const std::optional<Grid> own = readOutlines(file_)) places = own->cells.inFile() - own->olam.has_value();
  throw InputError(fmt::format("{} has {} cells, but the mesh in {} has {}.", file_.path().string(),
                               places - isOlamHistory(file_), grid_.path.string(),
                               grid_.cells.inFile() - grid_.olam.has_value()));
}

void Placement::requireSamePositions(const Coordinates& centres) const {
  const std::size_t last = grid_.polygons.cells() - 1;
  for (const std::size_t cell : {std::size_t{0}, last / 3, last / 2, last}) {
    if (liesAt(file_, centres, grid_.cells.sources[cell], grid_.centre(cell), grid_.reach(cell))) continue;
    throw InputError(fmt::format("{} has as many cells as the mesh in {}, {}, but they lie elsewhere.",
                                 file_.path().string(), grid_.path.string(), grid_.cells.inFile()));
  }
}

std::vector<std::size_t> Placement::axesByLength(const NetcdfVariable& variable, const Places& places) const {
  const std::vector<NetcdfDimension>& all = variable.dimensions;
  if (places.dimensions.empty()) return {};
  for (std::size_t axis = 0; axis < all.size(); ++axis) {
    if (all[axis].length == places.inFile() && canBePlace(file_, all[axis])) return {axis};
  }
  // SCRIP lists the cells of a rectangle in a row.
  if (all.size() < 2 || &places == &grid_.corners || grid_.olam) return {};
  const std::span<const NetcdfDimension> last = std::span(all).last(2);
  const bool fits =
      placesIn(last) == places.inFile() && canBePlace(file_, last[0]) && canBePlace(file_, last[1])
      && (places.dimensions.size() == 2 ? last[1].length == places.dimensions[1].length : grid_.format == "SCRIP");
  return fits ? std::vector{all.size() - 2, all.size() - 1} : std::vector<std::size_t>();
}

std::optional<PlaceAxes> Placement::axesOf(const NetcdfVariable& variable) const {
  const std::string location = variable.attributes.text("location");
  if (!variable.isNumeric() || location == "edge") return std::nullopt;
  if (auto axes = axesByName(variable, corners_); !axes.empty()) return PlaceAxes{std::move(axes), true};
  if (location != "node") {
    auto axes = cells_.empty() ? axesByLength(variable, grid_.cells) : axesByName(variable, cells_);
    if (!axes.empty()) return PlaceAxes{std::move(axes)};
  }
  if (!corners_.empty() || location == "face") return std::nullopt;
  auto axes = axesByLength(variable, grid_.corners);
  if (axes.empty() || isNamedForCells(variable.dimensions[axes[0]])) return std::nullopt;
  return PlaceAxes{std::move(axes), true};
}

bool Placement::isPlace(const NetcdfDimension& dimension) const {
  return std::ranges::count(cells_, dimension) + std::ranges::count(corners_, dimension) > 0
         || (cells_.empty() && dimension.length == grid_.cells.inFile() && canBePlace(file_, dimension));
}

}  // namespace isobar::engine::fields
