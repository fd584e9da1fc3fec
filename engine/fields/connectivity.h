#pragma once

#include "engine/fields/grid.h"

namespace isobar::engine::fields {

/// A table of each cell's corners. Short rows are padded with a fill value, or with anything below `firstIndex`.
struct Connectivity {
  const NetcdfVariable& table;
  bool isTransposed = false;       ///< Cells run along its second dimension.
  std::optional<int> firstIndex;   ///< The number of the grid's first corner. If unknown, the table shows 0 or 1.
  std::vector<double> sideCounts;  ///< Where the padding is not marked.
  std::vector<Vector3> centres;    ///< Where they are known.
  std::size_t firstCell = 0;
};

/// Adds the table's cells to a grid that has its corners. Throws InputError if it names a corner that there is not.
void addCells(Grid& grid, const NetcdfFile& file, const Connectivity& connectivity);

}  // namespace isobar::engine::fields
