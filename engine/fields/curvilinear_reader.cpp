// Rows and columns of centres, each with its own latitude and longitude. A corner lies amid four centres.

#include "engine/fields/readers.h"

namespace isobar::engine::fields {

std::optional<Grid> readCurvilinear(const NetcdfFile& file, const Coordinates& centres) {
  const std::vector<NetcdfDimension> places = centres.dimensions();
  if (centres.isRectilinear() || places.size() != 2 || places[0].length < 2 || places[1].length < 2)
    return std::nullopt;
  const auto rows = static_cast<std::ptrdiff_t>(places[0].length);
  const auto columns = static_cast<std::ptrdiff_t>(places[1].length);
  const std::vector<Vector3> points = readPoints(file, centres);

  const Vector3* middle = &points[rows / 2 * columns];
  const double seam = norm(middle[columns - 1] - middle[0]) / norm(middle[1] - middle[0]);
  const bool isPeriodic = columns > 3 && seam > 0.5 && seam < 1.5;
  // One step beyond the border, a row or column carries straight on, or comes round.
  const auto inRow = [&](std::ptrdiff_t row, std::ptrdiff_t column) {
    const Vector3* line = &points[row * columns];
    if (isPeriodic || (column >= 0 && column < columns)) return line[(column + columns) % columns];
    return column < 0 ? 2 * line[0] - line[1] : 2 * line[columns - 1] - line[columns - 2];
  };
  const auto at = [&](std::ptrdiff_t row, std::ptrdiff_t column) {
    if (row >= 0 && row < rows) return inRow(row, column);
    return row < 0 ? 2 * inRow(0, column) - inRow(1, column) : 2 * inRow(rows - 1, column) - inRow(rows - 2, column);
  };

  Grid grid{.format = "curvilinear", .cells = {places}, .hasOwnAxes = true};
  const std::ptrdiff_t width = isPeriodic ? columns : columns + 1;
  for (std::ptrdiff_t row = 0; row <= rows; ++row) {
    for (std::ptrdiff_t column = 0; column < width; ++column)
      grid.addCorner(normalized(at(row - 1, column - 1) + at(row - 1, column) + at(row, column - 1) + at(row, column)));
  }
  const auto corner = [&](std::ptrdiff_t row, std::ptrdiff_t column) {
    return static_cast<std::uint32_t>(row * width + column % width);
  };
  for (std::ptrdiff_t row = 0; row < rows; ++row) {
    for (std::ptrdiff_t column = 0; column < columns; ++column) {
      grid.addCell(row * columns + column,
                   {corner(row, column), corner(row, column + 1), corner(row + 1, column + 1), corner(row + 1, column)},
                   at(row, column));
    }
  }
  return grid;
}

}  // namespace isobar::engine::fields
