// Every cell lists the positions of its own corners: the bounds of CF and ICON, or SCRIP's grid_corner variables.

#include <algorithm>

#include "engine/fields/readers.h"

namespace isobar::engine::fields {

std::optional<Grid> readCorners(const NetcdfFile& file, const Coordinates& centres) {
  const bool isScrip = centres.latitude->name == "grid_center_lat";
  const auto cornersOf = [&](const NetcdfVariable& centre, const char* inScrip) {
    return file.find(isScrip ? inScrip : centre.attributes.text("bounds"));
  };
  const Coordinates bounds{cornersOf(*centres.latitude, "grid_corner_lat"),
                           cornersOf(*centres.longitude, "grid_corner_lon")};
  if (centres.isRectilinear() || !bounds.latitude || !bounds.longitude) return std::nullopt;
  const std::vector<NetcdfDimension> places = centres.dimensions();
  const std::vector<NetcdfDimension>& shape = bounds.latitude->dimensions;
  if (shape.size() != places.size() + 1) return std::nullopt;
  const bool isTransposed = !std::equal(places.begin(), places.end(), shape.begin());
  if (isTransposed && !std::equal(places.begin(), places.end(), shape.begin() + 1)) return std::nullopt;
  const NetcdfDimension& slots = isTransposed ? shape.front() : shape.back();
  if (slots.length < 3) return std::nullopt;

  const bool hasUnits = !bounds.latitude->attributes.text("units").empty();
  const std::vector<Vector3> corners =
      pointsFrom(file, bounds, Slab::whole(*bounds.latitude), degreesPerUnit(file, hasUnits ? bounds : centres));
  const std::vector<Vector3> middles = readPoints(file, centres);
  Grid grid{.format = isScrip ? "SCRIP" : "cell corners",
            .cells = {places},
            .structure = {slots.name},
            .hasOwnAxes = places.size() == 2};
  CornerWelder welder(grid, middles.size());
  std::vector<Vector3> ring;
  for (std::size_t cell = 0; cell < middles.size(); ++cell) {
    ring.clear();
    for (std::size_t slot = 0; slot < slots.length; ++slot) {
      const Vector3 corner = corners[isTransposed ? slot * middles.size() + cell : cell * slots.length + slot];
      if (isFinite(corner)) ring.push_back(corner);
    }
    welder.addCell(cell, ring, middles[cell]);
  }
  return grid;
}

}  // namespace isobar::engine::fields
