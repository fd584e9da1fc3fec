#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "engine/fields/netcdf_file.h"
#include "engine/mesh/polygons.h"
#include "engine/mesh/vector3.h"

namespace isobar::engine::fields {

/// How many places so many dimensions span.
std::size_t placesIn(std::span<const NetcdfDimension> dimensions);

/// Where the cells, or the corners, of a mesh lie among a variable's values.
struct Places {
  std::vector<NetcdfDimension> dimensions;  ///< One or two; none if no data can lie here.
  std::vector<std::uint32_t> sources;       ///< The index of each, with the last dimension running fastest.

  std::size_t inFile() const { return dimensions.empty() ? 0 : placesIn(dimensions); }
};

/// The vertical grid of the Fortran OLAM, whose history has none of its own. Each list starts with a dummy.
struct OlamColumns {
  std::vector<double> centreHeights;
  std::vector<double> topHeights;
  std::vector<double> lowestOpen;  ///< Of each column of the file, counting from 1 for the dummy level.
};

/// A mesh as a file gives it. Cells that have no area or no position are left out.
struct Grid {
  std::string format;
  std::filesystem::path path;
  Polygons polygons;
  Places cells;
  Places corners;
  std::set<std::string> structure;  ///< Variables and dimensions that describe the mesh, and so are not fields.
  double planetRadius = 0;
  bool hasOwnAxes = false;  ///< Its winds may lie along its rows rather than towards the east.
  std::optional<OlamColumns> olam;

  Vector3 centre(std::size_t cell) const;
  Vector3 corner(std::size_t number) const;
  /// The distance from a cell's centre to its furthest corner, on the unit sphere. It takes time linear in `cell`.
  double reach(std::size_t cell) const;
  /// Of each cell, in steradians.
  std::vector<double> areas() const;

  /// Gives it every corner of the file, in order, so that data may lie on them.
  void setCorners(const NetcdfDimension& dimension, std::span<const Vector3> points, std::size_t first = 0);
  std::uint32_t addCorner(Vector3 point);
  /// The corners may run either way round, and repeat. With no finite centre, their mean is taken.
  void addCell(std::size_t source, std::vector<std::uint32_t> ring, Vector3 middle = {NAN});
};

/// Gives corners that coincide one number, in constant time each.
class CornerWelder {
 public:
  CornerWelder(Grid& grid, std::size_t cells);

  void addCell(std::size_t source, std::span<const Vector3> points, Vector3 middle = {NAN});
  /// The corner within `tolerance` of a finite point, which is added if there is none.
  std::uint32_t cornerAt(Vector3 point, double tolerance);

 private:
  Grid& grid_;
  std::vector<std::uint32_t> newest_;  // Of each bucket.
  std::vector<std::uint32_t> older_;   // Of each corner: the one before it in its bucket.
};

inline bool isFinite(Vector3 point) { return std::isfinite(point.x + point.y + point.z); }

}  // namespace isobar::engine::fields
