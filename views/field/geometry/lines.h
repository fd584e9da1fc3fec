#pragma once

#include <string>
#include <vector>

#include "views/field/geometry/projection.h"

namespace isobar::views {

/// Short segments between points of the unit sphere, or between pixels.
struct Lines {
  std::vector<Point> points;
  std::vector<std::array<std::uint32_t, 2>> segments;

  void moveTo(Vector3 point) { points.push_back(narrowed(point)); }
  void lineTo(Vector3 point);
  /// Along the great circle.
  void arcTo(Vector3 point);
  void addPath(std::span<const Pixel> path);
};

/// Each side of each cell, once.
Lines edgesOf(const MeshView& mesh);

/// The outlines of a shapefile's land polygons; none if it cannot be read.
Lines readCoastlines(const std::string& shapefile);

/// Meridians and parallels at round angles, as close as the zoom allows, and a place in view to name each.
struct Graticule {
  struct Label {
    Pixel at;
    double degrees = 0;
    bool isLatitude = false;
  };
  Lines lines;
  std::vector<Label> labels;
};
Graticule graticuleOf(const Projection& projection);

}  // namespace isobar::views
