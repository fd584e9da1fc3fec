#pragma once

#include <span>
#include <vector>

#include "engine/mesh/refinement.h"

namespace isobar::engine {

/// The distance wanted between cell centres at each point of the unit sphere. It is constant in a region, and outside
/// it grows by a fixed part of itself with each row of cells, until it is the base mesh's.
class Spacing {
 public:
  /// `growth` is that part.
  Spacing(int nxp, std::span<const RefinedRegion> regions, double growth);

  double at(Vector3 point) const;
  /// The base mesh's, halved so many times.
  double after(int halvings) const { return base_ / (1 << halvings); }
  /// Whether a value of at() is that of a region or of the base mesh, and not of a slope between them.
  bool isLevel(double spacing) const { return spacing == after(std::ilogb(base_) - std::ilogb(spacing)); }
  int mostHalvings() const { return mostHalvings_; }
  /// How many more cells of this spacing than of the base spacing cover the sphere, to a few percent.
  double extraCells() const;

 private:
  /// Angles are in radians from the centre.
  struct Cap {
    Vector3 centre;
    double spacing;
    double inner;  ///< Where the spacing starts to grow.
    double outer;  ///< Where it stops.
    double outerCosine;
  };

  double spacingOf(const Cap& cap, Vector3 point) const;
  double extraCellsBetween(const Cap& cap, double from, double to) const;

  double base_;
  double growth_;
  int mostHalvings_ = 0;
  std::vector<Cap> caps_;
};

}  // namespace isobar::engine
