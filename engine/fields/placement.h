#pragma once

#include "engine/fields/coordinates.h"

namespace isobar::engine::fields {

/// Which of a variable's dimensions are the mesh's.
struct PlaceAxes {
  std::vector<std::size_t> axes;  ///< One or two, in the order that the grid's sources count them.
  bool isOnCorners = false;
};

/// Lays one file's variables on a grid, which may come from another file that names its dimensions otherwise.
class Placement {
 public:
  /// Throws InputError, with both sizes, if the file is of another mesh.
  Placement(const NetcdfFile& file, const Grid& grid);

  std::optional<PlaceAxes> axesOf(const NetcdfVariable& variable) const;
  bool isPlace(const NetcdfDimension& dimension) const;

 private:
  std::vector<std::size_t> axesByLength(const NetcdfVariable& variable, const Places& places) const;
  void requireSamePositions(const Coordinates& centres) const;
  [[noreturn]] void refuseSize(std::size_t places) const;

  const NetcdfFile& file_;
  const Grid& grid_;
  // As this file names them; empty where only their lengths can tell.
  std::vector<NetcdfDimension> cells_;
  std::vector<NetcdfDimension> corners_;
};

}  // namespace isobar::engine::fields
