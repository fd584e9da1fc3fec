#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/mesh/triangulation.h"

namespace isobar::engine {

/// Local refinement makes heptagons, so every table has room for seven sides.
inline constexpr int kMaxSides = 7;

/// Sides run anticlockwise from outside. Side s faces neighbours[s], and runs from corners[s - 1] to corners[s].
struct MeshCell {
  Vector3 centre;
  double area = 0;
  int sides = 0;
  std::array<int, kMaxSides> neighbours{};
  std::array<int, kMaxSides> edges{};
  std::array<int, kMaxSides> corners{};
};

/// The normal points from cells[0] to cells[1]. Looking along it, corners[0] is on the right.
struct MeshEdge {
  std::array<int, 2> cells{};
  std::array<int, 2> corners{};
  Vector3 middle;  ///< Halfway between the corners.
  Vector3 normal;
  double length = 0;    ///< Between the corners.
  double distance = 0;  ///< Between the cell centres.
};

/// The circumcentre of the triangle of three cells, anticlockwise. edges[k] parts cells[k] from cells[k + 1].
struct MeshCorner {
  Vector3 position;
  double area = 0;  ///< Of that triangle.
  std::array<int, 3> cells{};
  std::array<int, 3> edges{};
};

/// How many of each item.
struct MeshCounts {
  std::int64_t cells = 0;
  std::int64_t edges = 0;
  std::int64_t corners = 0;
};

/// A Voronoi mesh of the unit sphere. Lengths are chords. Edges and corners are numbered in the order of their
/// first cell, so they share the cells' locality.
struct Mesh {
  std::vector<MeshCell> cells;
  std::vector<MeshEdge> edges;
  std::vector<MeshCorner> corners;
  /// The leading items of each list, which this process computes. Any after them are halo copies.
  MeshCounts owned;
  MeshCounts whole;          ///< On the whole sphere, of which this may be one rank's part.
  std::vector<int> builtAs;  ///< Each cell's number before they were ordered for locality.

  MeshCounts counts() const { return {std::ssize(cells), std::ssize(edges), std::ssize(corners)}; }
  /// +1 where the edge's normal points out of `cell`, and -1 where it points in.
  int outwardSign(int cell, int edge) const { return edges[edge].cells[0] == cell ? 1 : -1; }
  double shortestDistance() const;
};

/// The dual of a triangulation. Throws RunError if a cell has too many sides or an edge does not cross its dual.
Mesh voronoiMesh(const Triangulation& triangulation);

/// The same, with its cells ordered for locality.
Mesh orderedMesh(Triangulation triangulation);

/// Relaxed hexagons and twelve pentagons, ordered for locality.
Mesh icosahedralMesh(int nxp);

inline MeshCounts icosahedralCounts(std::int64_t nxp) { return {10 * nxp * nxp + 2, 30 * nxp * nxp, 20 * nxp * nxp}; }

}  // namespace isobar::engine
