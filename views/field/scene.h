#pragma once

#include <QStringList>
#include <memory>

#include "views/field/colour_scale.h"
#include "views/field/geometry/isosurface.h"
#include "views/field/geometry/lines.h"

namespace isobar::wire {
class Mesh;
}
namespace isobar::profiler {
class Interpolator;
}

namespace isobar::views {

/// One slice of a field, and the surface that draws it.
struct Layer {
  std::shared_ptr<const void> owner;  ///< Of `values`. Another owner means other values.
  std::span<const float> values;
  bool isOnCorners = false;
  QString name;
  QString unit;
  std::shared_ptr<const Surface> surface;  ///< Null where none is needed, or until it is made.

  explicit operator bool() const { return owner != nullptr; }
};

/// What the colour bar says.
struct ColourKey {
  ColourScale scale;
  QString unit;
  bool hasLower = false;  ///< Some values lie beyond that end of the scale.
  bool hasHigher = false;
  bool hasMissing = false;

  bool operator==(const ColourKey&) const = default;
};

/// Everything that one picture shows, all of one step, from whatever viewpoint. It is cheap to copy.
struct Scene {
  std::shared_ptr<const wire::Mesh> mesh;
  MeshView tables;
  std::shared_ptr<const profiler::Interpolator> interpolator;
  std::int64_t step = 0;
  double seconds = 0;
  QString title;   ///< "Temperature at 500 hPa"
  QString moment;  ///< "Day 9, 00:00"
  QString source;  ///< The run's title.

  Layer colours;
  ColourKey key;
  bool isFlat = false;
  bool isMean = false;

  Layer contours;
  double contourInterval = 1;
  bool omitsZeroContour = false;

  Layer eastward;
  Layer northward;
  double referenceSpeed = 1;
  bool hasArrows = false;
  bool hasStreamlines = false;

  Layer terrain;
  Layer relief;
  std::shared_ptr<const Lines> edges;
  bool hasCoastlines = true;
  bool hasGraticule = true;

  std::shared_ptr<const Isosurface> isosurface;
  double lift = 0;  ///< The height at which its top level is drawn, in radii.
  double exaggeration = 0;
  double isoRuling = 1;  ///< The height between the lines on it, as a part of the top level's.
  double isoValue = 0;
  Extremes volumeValues;

  std::vector<Vector3> places;
  QStringList legend;    ///< What the overlays are.
  QStringList warnings;  ///< What is lacking, or still awaited.

  /// Then it needs multisampling. The shaders smooth lines and bands themselves.
  bool hasHardEdges() const { return isFlat || isosurface || (colours.surface && !colours.surface->isClosed); }
};

}  // namespace isobar::views
