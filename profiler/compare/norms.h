#pragma once

#include <span>
#include <vector>

#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

/// Of each cell, on the unit sphere.
std::vector<float> cellAreas(const wire::Mesh& mesh);

/// Of `values` minus `baseline`, over the places where both have a value. Without an area for each place, all weigh
/// the same.
wire::Norms normsOf(std::span<const float> baseline, std::span<const float> values, std::span<const float> areas);

/// The standard deviation of a slice over its places, weighted likewise.
double variationOf(std::span<const float> values, std::span<const float> areas);

}  // namespace isobar::profiler
