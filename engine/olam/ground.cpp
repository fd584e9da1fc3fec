#include "engine/olam/ground.h"

#include <algorithm>

#include "engine/core/installation.h"
#include "engine/fields/netcdf_file.h"
#include "engine/olam/site.h"

namespace isobar::engine::olam {
namespace {

/// NOAA's ETOPO relief, in boxes of a third of a degree.
class Relief {
 public:
  Relief() {
    const NetcdfFile file(installed("share/isobar/etopo20.cdf"));
    const NetcdfVariable& relief = file.need("ROSE");
    heights_ = file.read<float>("ROSE");
    latitudes_ = file.read<double>(relief.dimensions.at(0).name);
    const std::vector<double> longitudes = file.read<double>(relief.dimensions.at(1).name);
    rowLength_ = longitudes.size();
    firstLongitude_ = longitudes.front();
    spacing_ = 180.0 / static_cast<double>(latitudes_.size());
    // The file repeats its first column at the end.
    for (std::size_t column = 0; column < 2 * latitudes_.size(); ++column)
      meridians_.push_back(pointAt(0, longitudes.at(column)));
  }

  /// With weights that fall smoothly to nothing at `degrees`.
  double meanAround(Vector3 point, double degrees) const {
    degrees = std::clamp(degrees, 1.5 * spacing_, 89.0);
    const double latitude = latitudeOf(point);
    const double rim = std::cos(degrees * kDegree);
    const bool holdsPole = std::abs(latitude) + degrees >= 90;
    const double halfWidth =
        holdsPole ? 180 : std::asin(std::sin(degrees * kDegree) / std::cos(latitude * kDegree)) / kDegree;
    const auto around = static_cast<int>(meridians_.size());
    const int columns = std::min(around, static_cast<int>(2 * halfWidth / spacing_) + 2);
    const int west = static_cast<int>((longitudeOf(point) - halfWidth - firstLongitude_ + 720) / spacing_);
    double sum = 0;
    double weights = 0;
    for (auto row = std::ranges::lower_bound(latitudes_, latitude - degrees);
         row != latitudes_.end() && *row < latitude + degrees; ++row) {
      const Vector3 parallel = pointAt(*row, 0);
      const float* heights = &heights_[(row - latitudes_.begin()) * rowLength_];
      for (int offset = 0; offset < columns; ++offset) {
        const int column = (west + offset) % around;
        const double inside = std::max(0.0, parallel.x * dot(meridians_[column], point) + parallel.z * point.z - rim);
        weights += parallel.x * inside * inside;
        sum += parallel.x * inside * inside * std::max(heights[column], 0.0F);
      }
    }
    return sum / weights;
  }

 private:
  std::vector<float> heights_;
  std::vector<double> latitudes_;
  std::vector<Vector3> meridians_;
  std::size_t rowLength_;
  double firstLongitude_;
  double spacing_;
};

}  // namespace

Ground groundOf(const Case& setup, const Mesh& mesh) {
  Ground ground{std::vector<double>(mesh.cells.size()), std::vector<double>(mesh.corners.size())};
  if (!setup.hasTerrain()) return ground;
  const std::optional<Relief> relief = setup.hasEarthsTerrain ? std::make_optional<Relief>() : std::nullopt;
  const auto heightAt = [&](Site& site, Vector3 point, double cellArea) {
    if (relief) return relief->meanAround(point, 2 * std::sqrt(cellArea) / kDegree);
    site.moveTo(point);
    return site(kGround);
  };
  forEachSite(setup, mesh.cells.size(), [&](Site& site, std::size_t cell) {
    ground.onCells[cell] = heightAt(site, mesh.cells[cell].centre, mesh.cells[cell].area);
  });
  forEachSite(setup, mesh.corners.size(), [&](Site& site, std::size_t corner) {
    ground.onCorners[corner] = heightAt(site, mesh.corners[corner].position, 2 * mesh.corners[corner].area);
  });
  return ground;
}

}  // namespace isobar::engine::olam
