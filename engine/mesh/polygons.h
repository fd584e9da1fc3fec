#pragma once

#include <cstdint>
#include <vector>

namespace isobar::engine {

struct Mesh;

/// Cells of any shape on the unit sphere: all that drawing and filing a field need of its mesh. They need not cover
/// the sphere. Cells that touch share their corners' numbers.
struct Polygons {
  std::vector<double> centres;  ///< x, y, z of each cell; z points north and x to longitude 0.
  std::vector<double> corners;  ///< Likewise.
  std::vector<std::uint32_t> cellSides;
  std::vector<std::uint32_t> cellCorners;  ///< Each cell's corners in turn, anticlockwise from outside.

  std::size_t cells() const { return cellSides.size(); }
};

/// The owned cells.
Polygons polygonsOf(const Mesh& mesh);

}  // namespace isobar::engine
