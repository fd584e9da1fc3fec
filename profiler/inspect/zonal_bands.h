#pragma once

#include "profiler/inspect/interpolator.h"

namespace isobar::profiler {

/// Equal bands of latitude across a mesh, each about a cell wide, from south to north.
struct ZonalBands {
  std::vector<double> latitudes;  ///< Of their middles, in degrees.
  /// The area, in steradians, that each cell or corner has in each band. A cell that straddles bands is split.
  std::vector<Stencil> areas;
};

ZonalBands zonalBandsOf(const wire::Mesh& mesh, bool ofCorners);

}  // namespace isobar::profiler
