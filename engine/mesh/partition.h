#pragma once

// A mesh shared among ranks. Every rank works out the same partition for itself.

#include "engine/core/border.h"
#include "engine/mesh/mesh.h"

namespace isobar::engine {

/// A rank's cells, edges or corners: first those that no other rank needs, then the rim, which others copy, and last
/// its own copies of theirs.
struct ItemPart {
  std::vector<int> numbers;  ///< Of each in the whole mesh; empty if they are the whole mesh's, in order.
  std::int64_t interior = 0;
  std::vector<Border> borders;

  int wholeNumber(int item) const { return numbers.empty() ? item : numbers[item]; }
  /// The reverse of `numbers`, with -1 for what the rank does not hold.
  std::vector<int> places(std::size_t wholeCount) const;
};

struct MeshPart {
  ItemPart cells;
  ItemPart edges;
  ItemPart corners;

  MeshCounts interior() const { return {cells.interior, edges.interior, corners.interior}; }
};

/// Each cell's rank, by METIS's recursive bisection. An edge or a corner goes with its first cell.
/// Throws InputError if there are too few cells, and RunError if METIS is missing.
std::vector<int> partitionCells(const Mesh& mesh, int ranks);

/// A rank holds its own cells and their neighbours, its cells' corners and their edges, and its own corners'
/// neighbours. In `mesh`, a copy's link to anything else leads to item 0.
std::pair<Mesh, MeshPart> partOf(const Mesh& whole, const std::vector<int>& owners, int rank);

/// How many other ranks hold a copy of each cell.
std::vector<int> copiesOfCells(const Mesh& mesh, const std::vector<int>& owners);

}  // namespace isobar::engine
