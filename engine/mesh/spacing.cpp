#include "engine/mesh/spacing.h"

#include <algorithm>

namespace isobar::engine {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kHexagonArea = std::numbers::sqrt3 / 2;  // At unit spacing.
// Fine rows beyond a region's radius. They keep the grading out of it, and give the smallest region some cells.
constexpr double kSpareRows = 1.5;

}  // namespace

Spacing::Spacing(int nxp, std::span<const RefinedRegion> regions, double growth)
    : base_(std::sqrt(4 * kPi / kHexagonArea / static_cast<double>(icosahedralCounts(nxp).cells))), growth_(growth) {
  for (const RefinedRegion& region : regions) {
    const double spacing = after(region.halvings);
    const double inner = std::min(region.radius * kDegree + kSpareRows * spacing, kPi);
    const double outer = std::min(inner + (base_ - spacing) / growth, kPi);
    caps_.push_back({normalized(region.centre), spacing, inner, outer, std::cos(outer)});
    mostHalvings_ = std::max(mostHalvings_, region.halvings);
  }
}

double Spacing::spacingOf(const Cap& cap, Vector3 point) const {
  const double cosine = std::clamp(dot(point, cap.centre), -1.0, 1.0);
  if (cosine < cap.outerCosine) return base_;
  return cap.spacing + growth_ * std::max(std::acos(cosine) - cap.inner, 0.0);
}

double Spacing::at(Vector3 point) const {
  double spacing = base_;
  for (const Cap& cap : caps_) spacing = std::min(spacing, spacingOf(cap, point));
  return spacing;
}

double Spacing::extraCells() const {
  double cells = 0;
  for (const Cap& cap : caps_) {
    cells += extraCellsBetween(cap, 0, cap.inner) + extraCellsBetween(cap, cap.inner, cap.outer);
  }
  return cells;
}

/// Samples the ring along a sunflower's spiral. A point counts for the first of the caps that are finest there.
double Spacing::extraCellsBetween(const Cap& cap, double from, double to) const {
  constexpr int kSamples = 1000;
  constexpr double kGoldenAngle = 2 * kPi * (2 - std::numbers::phi);
  const Vector3 east = eastAt(cap.centre);
  const Vector3 north = northAt(cap.centre);
  const double step = (to - from) / kSamples;
  double cells = 0;
  for (int sample = 0; sample < kSamples; ++sample) {
    const double angle = from + (sample + 0.5) * step;
    const Vector3 outwards = std::cos(sample * kGoldenAngle) * east + std::sin(sample * kGoldenAngle) * north;
    const Vector3 point = std::cos(angle) * cap.centre + std::sin(angle) * outwards;
    if (&*std::ranges::min_element(caps_, {}, [&](const Cap& any) { return spacingOf(any, point); }) != &cap) continue;
    const double spacing = spacingOf(cap, point);
    cells += 2 * kPi * std::sin(angle) * step / kHexagonArea * (1 / (spacing * spacing) - 1 / (base_ * base_));
  }
  return cells;
}

}  // namespace isobar::engine
