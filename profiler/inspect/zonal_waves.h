#pragma once

// Fourier analysis around circles of latitude.

#include "engine/fft/problem.h"
#include "profiler/inspect/interpolator.h"

namespace isobar::profiler {

/// Zonal wavenumbers, both ends included.
struct Band {
  int least = 0;
  int most = 0;

  engine::fft::Response response(int length) const;
  bool operator==(const Band&) const = default;
};

/// Does transforms on the calling thread. A live run does them on its own device instead.
class Transformer {
 public:
  virtual ~Transformer() = default;
  /// A filter keeps the band.
  virtual std::vector<float> transform(const engine::fft::Problem& problem, Band band, const std::vector<float>& input);
};

/// Evenly spaced points around some circles, eastward from longitude 0.
class Circles {
 public:
  /// There are more points than cells around the equator, unless that is over `mostPoints`.
  Circles(const wire::Mesh& mesh, const Interpolator& interpolator, bool ofCorners, std::vector<double> latitudes,
          int mostPoints);
  /// Evenly from pole to pole, for `filtered`.
  static Circles wholeGlobe(const wire::Mesh& mesh, const Interpolator& interpolator, bool ofCorners);

  /// How many lie wholly on the mesh.
  std::size_t wholeCount() const;
  /// The largest wavenumber that the mesh can hold at their mean distance from the equator.
  int resolvedWaves() const;
  /// The same at the equator.
  int mostWaves() const { return std::min(static_cast<int>(cellsAround_), points_) / 2; }

  /// The variance in each wavenumber from 1, averaged by area. A missing value counts as its circle's mean.
  std::vector<float> variances(const std::vector<float>& slice, Transformer& transformer) const;
  /// The slice with only those waves. What is missing stays so, as does a circle that leaves the mesh.
  std::vector<float> filtered(const std::vector<float>& slice, Band band, Transformer& transformer) const;

 private:
  struct Samples {
    std::vector<float> departures;  ///< From each circle's mean, which would only cost precision.
    std::vector<double> means;      ///< NaN for a circle that is not whole, or has no value.
  };
  /// A cell's or a corner's place among the points.
  struct Position {
    float circle;
    float point;
  };

  Samples sample(const std::vector<float>& slice, int spacing) const;
  bool isWhole(std::size_t circle) const;

  std::vector<double> latitudes_;
  double cellsAround_;
  int points_;
  std::vector<Stencil> stencils_;
  std::vector<Position> positions_;
};

}  // namespace isobar::profiler
