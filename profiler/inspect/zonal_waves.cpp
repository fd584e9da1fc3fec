#include "profiler/inspect/zonal_waves.h"

#include <algorithm>

#include "engine/fft/host_transform.h"

namespace isobar::profiler {
namespace {

constexpr int kMostPointsOfAGlobe = 768;

double cellsAroundEquator(const wire::Mesh& mesh) { return std::sqrt(std::numbers::pi * mesh.cell_sides_size()); }

int pointsAround(const wire::Mesh& mesh, int most) {
  int points = 32;
  while (points < most && (points < 1.4 * cellsAroundEquator(mesh) || engine::fft::primeFactors(points).back() > 5))
    points += 32;
  return points;
}

}  // namespace

engine::fft::Response Band::response(int length) const {
  return [length, band = *this](int k) {
    const int cycles = engine::fft::cyclesAt(k, length);
    return cycles >= band.least && cycles <= band.most ? 1.0 : 0.0;
  };
}

std::vector<float> Transformer::transform(const engine::fft::Problem& problem, Band band,
                                          const std::vector<float>& input) {
  std::vector<float> output(problem.outputReals() * problem.batch);
  engine::fft::HostTransform<float>(problem, band.response(problem.length)).run(input.data(), output.data());
  return output;
}

Circles::Circles(const wire::Mesh& mesh, const Interpolator& interpolator, bool ofCorners,
                 std::vector<double> latitudes, int mostPoints)
    : latitudes_(std::move(latitudes)),
      cellsAround_(cellsAroundEquator(mesh)),
      points_(pointsAround(mesh, mostPoints)) {
  for (const double latitude : latitudes_) {
    for (int point = 0; point < points_; ++point)
      stencils_.push_back(interpolator.stencilAt(engine::pointAt(latitude, 360.0 * point / points_), ofCorners));
  }
}

Circles Circles::wholeGlobe(const wire::Mesh& mesh, const Interpolator& interpolator, bool ofCorners) {
  const int count = pointsAround(mesh, kMostPointsOfAGlobe) / 2;
  std::vector<double> latitudes(count);
  for (int circle = 0; circle < count; ++circle) latitudes[circle] = 180 * (circle + 0.5) / count - 90;
  Circles globe(mesh, interpolator, ofCorners, std::move(latitudes), kMostPointsOfAGlobe);
  const auto& places = ofCorners ? mesh.corners() : mesh.centres();
  for (int place = 0; place < places.size() / 3; ++place) {
    const engine::Vector3 point = pointOf(places, place);
    globe.positions_.push_back(
        {static_cast<float>(std::clamp((latitudeOf(point) + 90) / 180 * count - 0.5, 0.0, count - 1.0)),
         static_cast<float>((longitudeOf(point) + 360) / 360 * globe.points_)});
  }
  return globe;
}

bool Circles::isWhole(std::size_t circle) const {
  return std::ranges::none_of(std::span(stencils_).subspan(circle * points_, points_), &Stencil::empty);
}

std::size_t Circles::wholeCount() const {
  std::size_t count = 0;
  for (std::size_t circle = 0; circle < latitudes_.size(); ++circle) count += isWhole(circle) ? 1 : 0;
  return count;
}

int Circles::resolvedWaves() const {
  double latitude = 0;
  for (const double one : latitudes_) latitude += std::abs(one) / static_cast<double>(latitudes_.size());
  return std::clamp(static_cast<int>(cellsAround_ * std::cos(latitude * engine::kDegree) / 2), 2, points_ / 2 - 1);
}

Circles::Samples Circles::sample(const std::vector<float>& slice, int spacing) const {
  Samples samples{std::vector<float>(stencils_.size() * spacing), std::vector<double>(latitudes_.size(), NAN)};
  std::vector<float> values(points_);
  for (std::size_t circle = 0; circle < latitudes_.size(); ++circle) {
    double sum = 0;
    int present = 0;
    for (int point = 0; point < points_; ++point) {
      values[point] =
          weightedMean(stencils_[circle * points_ + point], 0, [&](std::uint32_t item) { return slice[item]; });
      if (std::isfinite(values[point])) sum += values[point], ++present;
    }
    if (present == 0 || !isWhole(circle)) continue;
    const double mean = samples.means[circle] = sum / present;
    for (int point = 0; point < points_; ++point) {
      if (std::isfinite(values[point]))
        samples.departures[(circle * points_ + point) * spacing] = static_cast<float>(values[point] - mean);
    }
  }
  return samples;
}

std::vector<float> Circles::variances(const std::vector<float>& slice, Transformer& transformer) const {
  const Samples samples = sample(slice, 1);
  const engine::fft::Problem problem{.length = points_, .batch = std::ssize(latitudes_), .isReal = true};
  const std::vector<float> spectra = transformer.transform(problem, {}, samples.departures);
  std::vector<float> variances(resolvedWaves());
  for (int wave = 1; wave <= resolvedWaves(); ++wave) {
    double sum = 0;
    double area = 0;
    for (std::size_t circle = 0; circle < latitudes_.size(); ++circle) {
      const float* bin = &spectra[2 * (circle * problem.frequencies() + wave)];
      const double weight = std::isnan(samples.means[circle]) ? 0 : std::cos(latitudes_[circle] * engine::kDegree);
      sum += weight * 2 * std::norm(std::complex<double>(bin[0], bin[1]) / static_cast<double>(points_));
      area += weight;
    }
    variances[wave - 1] = area > 0 ? static_cast<float>(sum / area) : NAN;
  }
  return variances;
}

std::vector<float> Circles::filtered(const std::vector<float>& slice, Band band, Transformer& transformer) const {
  const Samples samples = sample(slice, 2);
  const std::vector<float> waves = transformer.transform(
      {.length = points_, .batch = std::ssize(latitudes_), .operation = engine::fft::Operation::Filter}, band,
      samples.departures);
  std::vector<float> values(slice.size(), NAN);
  for (std::size_t place = 0; place < slice.size(); ++place) {
    if (!std::isfinite(slice[place])) continue;
    const auto [circle, point] = positions_[place];
    const auto along = [&, point = point](std::size_t row) {
      const auto at = [&](int column) -> double { return waves[2 * (row * points_ + column % points_)]; };
      const auto west = static_cast<int>(point);
      return (band.least == 0 ? 1 : 0) * samples.means[row] + std::lerp(at(west), at(west + 1), double{point} - west);
    };
    const auto south = static_cast<std::size_t>(circle);
    const double below = along(south);
    const double above = along(std::min(south + 1, latitudes_.size() - 1));
    const double northward = circle - static_cast<float>(south);
    values[place] = static_cast<float>(std::isnan(below)   ? above
                                       : std::isnan(above) ? below
                                                           : std::lerp(below, above, northward));
  }
  return values;
}

}  // namespace isobar::profiler
