#include "views/field/geometry/screen_grid.h"

#include <algorithm>

#include "profiler/inspect/interpolator.h"
#include "views/field/geometry/surface.h"

namespace isobar::views {

ScreenGrid::ScreenGrid(const Projection& projection, const MeshView& mesh, const profiler::Interpolator& interpolator,
                       bool isOnCorners) {
  constexpr double kMostSamples = 9000;
  samples_.spacing = std::max(5.0, std::sqrt(projection.width() * projection.height() / kMostSamples));
  samples_.columns = static_cast<int>(projection.width() / samples_.spacing) + 1;
  samples_.rows = static_cast<int>(projection.height() / samples_.spacing) + 1;
  for (int row = 0; row < samples_.rows; ++row) {
    for (int column = 0; column < samples_.columns; ++column) {
      Sample& sample = samples_.values.emplace_back();
      const std::optional<Vector3> point = projection.pointAt(samples_.pixel(column, row));
      if (!point || projection.facing(*point) < 0.2) continue;
      const profiler::Stencil found = interpolator.stencilAt(*point, isOnCorners);
      double whole = 0;
      for (const profiler::Share& share : found) whole += share.weight;
      const Vector3 east = eastAt(*point);
      const Vector3 north = northAt(*point);
      sample = {static_cast<std::uint32_t>(terms_.size()), static_cast<std::uint32_t>(found.size()),
                projection.along(*point, east), projection.along(*point, north)};
      for (const profiler::Share& share : found) {
        const Vector3 theirs = eastAt(mesh.source(share.item, isOnCorners));
        const Pixel turn{dot(theirs, east), dot(theirs, north)};
        terms_.push_back({share.item, static_cast<float>(share.weight / whole),
                          static_cast<float>(turn.x / turn.length()), static_cast<float>(turn.y / turn.length())});
      }
    }
  }
}

template <class Value, class Sum>
Raster<Value> ScreenGrid::sampleWith(Sum sum) const {
  Raster<Value> raster{samples_.columns, samples_.rows, samples_.spacing};
  raster.values.reserve(samples_.values.size());
  for (const Sample& sample : samples_.values)
    raster.values.push_back(sum(sample, std::span(terms_).subspan(sample.firstTerm, sample.terms)));
  return raster;
}

Raster<float> ScreenGrid::sample(std::span<const float> values) const {
  return sampleWith<float>([&](const Sample&, std::span<const Term> terms) {
    Covered sum;
    for (const Term& term : terms) {
      const Covered value = Covered::of(values[term.source]);
      sum = {sum.weighted + term.weight * value.weighted, sum.cover + term.weight * value.cover};
    }
    return sum.value();
  });
}

Raster<Pixel> ScreenGrid::sampleWind(std::span<const float> eastward, std::span<const float> northward) const {
  return sampleWith<Pixel>([&](const Sample& sample, std::span<const Term> terms) {
    Pixel wind;
    double cover = 0;
    for (const Term& term : terms) {
      const double u = eastward[term.source];
      const double v = northward[term.source];
      if (!std::isfinite(u + v)) continue;
      wind = wind + Pixel{u * term.cosine - v * term.sine, u * term.sine + v * term.cosine} * term.weight;
      cover += term.weight;
    }
    if (cover < 0.5) return Pixel{NAN, NAN};
    const Pixel drawn = sample.east * wind.x + sample.north * wind.y;
    return drawn.length() > 0 ? drawn * (wind.length() / cover / drawn.length()) : Pixel{};
  });
}

}  // namespace isobar::views
