#include "views/field/sheet.h"
#include "engine/core/installation.h"

namespace isobar::views {
namespace {

/// Device pixels to a radian, beyond which the coarse coastlines look angular.
constexpr double kFineCoastScale = 800;

std::shared_ptr<const Lines> shared(Lines lines) { return std::make_shared<const Lines>(std::move(lines)); }

std::shared_ptr<const Lines> coastlines(bool isFine) {
  const auto read = [](const char* name) { return shared(readCoastlines(engine::installed("share/isobar") / name)); };
  if (isFine) {
    static const auto kFine = read("ne_50m_land.shp");
    return kFine;
  }
  static const auto kCoarse = read("ne_110m_land.shp");
  return kCoarse;
}

QColor faded(QColor colour, float opacity) {
  colour.setAlphaF(opacity);
  return colour;
}

}  // namespace

const ScreenGrid& SheetMaker::gridFor(const Scene& scene, bool isOnCorners) {
  std::optional<ScreenGrid>& grid = grids_[isOnCorners ? 1 : 0];
  if (!grid) grid.emplace(*projection_, scene.tables, *scene.interpolator, isOnCorners);
  return *grid;
}

void SheetMaker::addWind(Sheet& sheet) {
  const Scene& scene = sheet.scene;
  const Raster<Pixel> wind =
      gridFor(scene, scene.eastward.isOnCorners).sampleWind(scene.eastward.values, scene.northward.values);
  if (scene.hasStreamlines)
    sheet.strokes.push_back({shared(streamlinesOf(wind, scene.referenceSpeed)), faded(kMapInk, 0.6F), 1, true});
  if (!scene.hasArrows) return;
  const auto arrows = shared(arrowsOf(wind, scene.referenceSpeed));
  sheet.strokes.push_back({arrows, faded(Qt::white, 0.35F), 3, true});
  sheet.strokes.push_back({arrows, kMapInk, 1.15, true});
}

Sheet SheetMaker::layOut(const Scene& scene, const Projection& projection, double density, QColor background) {
  if (projection_ != projection || mesh_.lock() != scene.mesh) grids_ = {};
  if (projection_ != projection) {
    graticule_ = std::make_shared<const Graticule>(graticuleOf(projection));
    Lines outline;
    outline.addPath(projection.outline());
    outline_ = shared(std::move(outline));
  }
  projection_ = projection;
  mesh_ = scene.mesh;

  const bool isDark = background.lightness() < 128;
  Sheet sheet{scene, projection, background, isDark ? QColor(0x555d69) : QColor(0xe4e7eb)};
  // Coasts give way to other lines, so that the two are told apart.
  const bool isBusy = scene.contours || scene.eastward;
  if (scene.edges) sheet.strokes.push_back({scene.edges, faded(kMapInk, 0.5F), 0.8, false, 7});
  if (scene.hasGraticule) {
    sheet.strokes.push_back({{graticule_, &graticule_->lines}, faded(kMapInk, 0.16F)});
    sheet.angleLabels = graticule_->labels;
  }
  if (scene.hasCoastlines) {
    sheet.strokes.push_back(
        {coastlines(projection.scale() * density > kFineCoastScale), faded(kMapInk, isBusy ? 0.45F : 0.7F)});
  }
  if (scene.interpolator && scene.eastward) addWind(sheet);
  if (scene.interpolator && scene.contours.surface) {
    sheet.contourLabels = contourLabelsOf(gridFor(scene, scene.contours.isOnCorners).sample(scene.contours.values),
                                          scene.contourInterval, scene.omitsZeroContour);
  }
  sheet.strokes.push_back({outline_, isDark ? QColor(0x39404b) : QColor(0x8b929c), 1.3, true});
  return sheet;
}

}  // namespace isobar::views
