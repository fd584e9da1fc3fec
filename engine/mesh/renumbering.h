#pragma once

#include "engine/mesh/mesh.h"

namespace isobar::engine {

/// The new number of each item.
struct Renumbering {
  std::vector<int> cells;
  std::vector<int> edges;
};

/// Replaces each item that another names by its entry in these.
void renameLinks(Mesh& mesh, const std::vector<int>& cells, const std::vector<int>& edges,
                 const std::vector<int>& corners);

/// Gives the cells the numbers that they had before they were ordered for locality, and the edges and corners numbers
/// in the order of those cells. Each keeps its direction and the order of its neighbours, so no sum changes.
Renumbering numberAsBuilt(Mesh& mesh);

}  // namespace isobar::engine
