#pragma once

#include "engine/olam/ground.h"
#include "engine/olam/vertical_grid.h"

namespace isobar::engine::olam {

/// How much of each cell and side the ground leaves open, as shares of the whole.
///
/// A side that is under 30% open is closed, and so is a cell with fewer than three open sides. What is left of a cell
/// is enlarged until air takes as long to cross it as to cross a whole one, so slivers do not shorten the time step.
class Shaving {
 public:
  /// Throws InputError if the ground rises past half the lid's height.
  Shaving(const Mesh& mesh, const VerticalGrid& grid, const Ground& ground);

  /// The lowest open level of each.
  std::vector<int> cellFloors;
  std::vector<int> edgeFloors;

  double openSide(int edge, int level) const;
  struct OpenCell {
    double volume = 0;
    double top = 0;
  };
  /// From the lowest level up to the first that is whole; empty for a column that the ground does not touch.
  std::vector<OpenCell> openColumn(int cell) const;
  bool isCut(int edge) const { return openSide(edge, 0) < 1; }

 private:
  double sideAboveGround(int edge, int level) const;
  double areaBelow(int cell, double height) const;
  double crossingShare(int cell, int level) const;

  const Mesh& mesh_;
  const VerticalGrid& grid_;
  const Ground& ground_;
};

}  // namespace isobar::engine::olam
