#pragma once

#include "views/field/geometry/tracings.h"
#include "views/field/scene.h"

namespace isobar::views {

struct Stroke {
  std::shared_ptr<const Lines> lines;
  QColor ink;
  double width = 1;
  bool isInPixels = false;
  double fadeBelow = 0;  ///< Segments of fewer pixels are fainter.
};

/// A scene laid out in one view: all that is left is to draw it.
struct Sheet {
  Scene scene;
  Projection projection;
  QColor background;
  QColor ground;  ///< Of the sphere, where the mesh does not cover it.
  std::vector<Stroke> strokes;
  std::vector<Graticule::Label> angleLabels;
  std::vector<ContourLabel> contourLabels;
};

/// The ink of what is drawn over the colours, which are the same in either theme.
inline constexpr QColor kMapInk(0x10, 0x12, 0x16);

/// Lays scenes out. It keeps what depends on the view alone, so a new frame from the same viewpoint is quick.
class SheetMaker {
 public:
  /// `density` is the device pixels to a pixel.
  Sheet layOut(const Scene& scene, const Projection& projection, double density, QColor background);

 private:
  const ScreenGrid& gridFor(const Scene& scene, bool isOnCorners);
  void addWind(Sheet& sheet);

  std::optional<Projection> projection_;
  std::weak_ptr<const wire::Mesh> mesh_;
  std::shared_ptr<const Graticule> graticule_;
  std::shared_ptr<const Lines> outline_;
  std::array<std::optional<ScreenGrid>, 2> grids_;
};

}  // namespace isobar::views
