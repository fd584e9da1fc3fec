#include "engine/fields/readers.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/fields/olam_reader.h"

namespace isobar::engine::fields {
namespace {

std::optional<Grid> readPointsAlone(const NetcdfFile& file) {
  const std::optional<Coordinates> centres = findCentres(file);
  return centres ? readCentres(file, *centres) : std::nullopt;
}

void complete(Grid& grid, const NetcdfFile& file) {
  if (grid.polygons.cells() == 0)
    throw InputError(fmt::format("The mesh in {} is unusable: none of its cells has an area.", file.path().string()));
  grid.path = file.path();
  // No cell uses a corner that has no position, but whoever draws the mesh needs a point.
  for (std::size_t corner = 0; 3 * corner < grid.polygons.corners.size(); ++corner) {
    if (!isFinite(grid.corner(corner)))
      std::copy_n(grid.polygons.centres.begin(), 3, &grid.polygons.corners[3 * corner]);
  }
  if (const double radius = file.attributes().number("sphere_radius").value_or(0); radius > 1)
    grid.planetRadius = radius;
}

}  // namespace

std::optional<Grid> readOutlines(const NetcdfFile& file) {
  for (const auto read : {readOlamGrid, readUgrid, readMpasGrid, readIconGrid}) {
    if (std::optional<Grid> grid = read(file)) return grid;
  }
  const std::optional<Coordinates> centres = findCentres(file);
  for (const auto read : {readCorners, readLatLon, readCurvilinear}) {
    if (std::optional<Grid> grid = centres ? read(file, *centres) : std::nullopt) return grid;
  }
  return std::nullopt;
}

std::optional<Grid> findGrid(std::span<const std::filesystem::path> files) {
  for (const auto read : {readOutlines, readPointsAlone}) {
    for (const std::filesystem::path& path : files) {
      const NetcdfFile file(path);
      if (std::optional<Grid> grid = read(file)) {
        complete(*grid, file);
        return grid;
      }
    }
  }
  return std::nullopt;
}

std::string whatMeshLacks(const NetcdfFile& file) {
  if (isOlamHistory(file)) return "an OLAM history has no coordinates";
  const std::vector<NetcdfVariable>& variables = file.variables();
  for (const NetcdfVariable& variable : variables) {
    if (const std::string mesh = variable.attributes.text("mesh"); !mesh.empty())
      return fmt::format("the nodes and faces of its UGRID mesh {} are missing", mesh);
  }
  const bool hasLatitudes = std::ranges::any_of(variables, isLatitude);
  const bool hasLongitudes = std::ranges::any_of(variables, isLongitude);
  if (hasLatitudes && hasLongitudes) return "its latitudes and longitudes do not span an area";
  return fmt::format("it has no {}", hasLatitudes    ? "longitudes"
                                     : hasLongitudes ? "latitudes"
                                                     : "latitudes and longitudes");
}

}  // namespace isobar::engine::fields
