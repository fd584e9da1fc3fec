#include "engine/olam/profiles.h"

#include <algorithm>
#include <tuple>

#include "engine/olam/balance.h"
#include "engine/olam/view.h"

namespace isobar::engine::olam {
namespace {

constexpr double kSpongePerStep = 0.5;
constexpr double kLidMixingPerStep = 0.25;

/// How the value at `height` of level k's mean-preserving parabola departs from the level's mean, as multiples of
/// the differences to the level below and to the level above. The end levels have a straight line.
std::pair<double, double> parabolaWeights(const VerticalGrid& grid, int k, double height) {
  const double x = height - grid.centre(k);
  if (k == 0) return {0, x / grid.spacing(k)};
  if (k + 1 == grid.levels()) return {x / grid.spacing(k - 1), 0};
  // The parabola is a x + b (x^2 - its mean over level k). These are the neighbours' means of those two shapes.
  const auto variance = [&](int level) { return grid.thickness(level) * grid.thickness(level) / 12; };
  const double lineBelow = -grid.spacing(k - 1);
  const double lineAbove = grid.spacing(k);
  const double curveBelow = lineBelow * lineBelow + variance(k - 1) - variance(k);
  const double curveAbove = lineAbove * lineAbove + variance(k + 1) - variance(k);
  const double curve = x * x - variance(k);
  const double determinant = lineBelow * curveAbove - lineAbove * curveBelow;
  return {(lineAbove * curve - curveAbove * x) / determinant, (lineBelow * curve - curveBelow * x) / determinant};
}

class TableBuilder {
 public:
  TableBuilder(const Case& setup, const Resolution& resolution)
      : setup_(setup),
        grid_(resolution.grid),
        stride_(resolution.stride),
        stepSeconds_(resolution.stepSeconds),
        reference_(referenceColumn(setup, grid_)),
        tables_{std::vector<double>(kProfileCount * stride_), std::vector<double>(kCellShapeCount * stride_),
                std::vector<double>(stride_)} {}

  VerticalTables build() && {
    for (int k = 0; k < stride_; ++k) {
      // Where there is no air or no face, whatever is divided by is 1.
      for (const Profile divisor : {kDensity, kHeat, kFaceDensity, kFloorDensity, kThickness}) profile(divisor, k) = 1;
      shape(kVolume, k) = 1;
    }
    for (int level = 0; level < grid_.levels(); ++level) addLevel(level);
    for (int face = 0; face + 1 < grid_.levels(); ++face) addInnerFace(face);
    return std::move(tables_);
  }

 private:
  double& profile(Profile column, int level) { return tables_.profiles[column * stride_ + level]; }
  double& shape(CellShape column, int level) { return tables_.cellShapes[column * stride_ + level]; }
  double ramp(double height) const {
    return height > setup_.spongeBase ? (height - setup_.spongeBase) / (grid_.lid() - setup_.spongeBase) : 0;
  }

  void addLevel(int k) {
    const double scale = setup_.planet.scaleAt(grid_.centre(k));
    profile(kDensity, k) = reference_[k].density;
    profile(kHeat, k) = reference_[k].heat;
    profile(kPressure, k) = reference_[k].pressure;
    profile(kInverseScale, k) = 1 / scale;
    profile(kLevelNumber, k) = k + 1;
    profile(kHeight, k) = grid_.centre(k);
    profile(kThickness, k) = grid_.thickness(k);
    profile(kGeopotential, k) = setup_.planet.gravity * grid_.centre(k) / scale;
    profile(kLidRamp, k) = ramp(grid_.centre(k));
    shape(kVolume, k) = scale * scale * grid_.thickness(k);
    shape(kInverseVolume, k) = 1 / shape(kVolume, k);
    tables_.sideShapes[k] = scale * grid_.thickness(k);
  }

  void addInnerFace(int k) {
    const double height = grid_.top(k);
    const double lower = grid_.lowerShare(k);
    profile(kLowerShare, k) = profile(kFloorLowerShare, k + 1) = lower;
    profile(kUpperShare, k) = profile(kFloorUpperShare, k + 1) = 1 - lower;
    profile(kFaceDensity, k) = profile(kFloorDensity, k + 1) =
        lower * reference_[k].density + (1 - lower) * reference_[k + 1].density;
    profile(kInverseSpacing, k) = 1 / grid_.spacing(k);
    profile(kGravity, k) = setup_.planet.gravityAt(height);
    std::tie(profile(kRisingFromBelow, k), profile(kRisingFromAbove, k)) = parabolaWeights(grid_, k, height);
    std::tie(profile(kSinkingFromBelow, k), profile(kSinkingFromAbove, k)) = parabolaWeights(grid_, k + 1, height);
    profile(kSponge, k) = kSpongePerStep * ramp(height);
    shape(kTopArea, k) = std::pow(setup_.planet.scaleAt(height), 2);
    shape(kTopIsOpen, k) = 1;

    // Each step the two levels swap a share of the lighter one's mass, which conserves momentum and is stable.
    const double lighter =
        std::min(reference_[k].density * tables_.sideShapes[k], reference_[k + 1].density * tables_.sideShapes[k + 1]);
    const double exchange = kLidMixingPerStep * ramp(height) * lighter / stepSeconds_;
    profile(kMixingAbove, k) = exchange / tables_.sideShapes[k];
    profile(kMixingBelow, k + 1) = exchange / tables_.sideShapes[k + 1];
  }

  const Case& setup_;
  const VerticalGrid& grid_;
  int stride_;
  double stepSeconds_;
  std::vector<BalancedLevel> reference_;
  VerticalTables tables_;
};

}  // namespace

VerticalTables verticalTables(const Case& setup, const Resolution& resolution) {
  return TableBuilder(setup, resolution).build();
}

}  // namespace isobar::engine::olam
