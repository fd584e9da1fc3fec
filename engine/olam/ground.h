#pragma once

#include "engine/olam/case.h"

namespace isobar::engine::olam {

/// Heights above sea level [m]. The ground is a plane over each triangle of a cell's centre and one of its sides.
struct Ground {
  std::vector<double> onCells;
  std::vector<double> onCorners;
};

/// The case's terrain on a mesh. The Earth's is averaged over about two cells each way, with the sea at zero.
Ground groundOf(const Case& setup, const Mesh& mesh);

}  // namespace isobar::engine::olam
