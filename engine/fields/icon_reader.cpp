// ICON's grid files: vertex_of_cell is transposed and counts from 1. Its output has corners as bounds instead.

#include "engine/fields/connectivity.h"
#include "engine/fields/readers.h"

namespace isobar::engine::fields {

std::optional<Grid> readIconGrid(const NetcdfFile& file) {
  const NetcdfVariable* table = file.find("vertex_of_cell");
  const Coordinates vertices{file.find("vlat"), file.find("vlon")};
  const Coordinates centres{file.find("clat"), file.find("clon")};
  if (!table || !vertices.latitude || !vertices.longitude || vertices.latitude->dimensions.size() != 1)
    return std::nullopt;

  Grid grid{.format = "ICON", .structure = {"ne", "no", "cart", "max_chdom"}};
  grid.setCorners(vertices.latitude->dimensions[0], readPoints(file, vertices));
  addCells(grid, file,
           {.table = *table,
            .isTransposed = table->dimensions.size() == 2 && table->dimensions[0].length == 3,
            .firstIndex = 1,
            .centres = centres.latitude && centres.longitude ? readPoints(file, centres) : std::vector<Vector3>()});
  return grid;
}

}  // namespace isobar::engine::fields
