#pragma once

#include <vector>

#include "engine/olam/case.h"
#include "engine/olam/vertical_grid.h"

namespace isobar::engine::olam {

/// The model's grid spacing in height and time, and the padded length of a column in memory.
struct Resolution {
  VerticalGrid grid;
  int stride = 0;
  double stepSeconds = 0;
};

/// The tables that MeshView describes, [column][level], for flat ground.
struct VerticalTables {
  std::vector<double> profiles;
  std::vector<double> cellShapes;
  std::vector<double> sideShapes;
};

VerticalTables verticalTables(const Case& setup, const Resolution& resolution);

}  // namespace isobar::engine::olam
