#pragma once

// What is traced over the colours, in pixels.

#include "views/field/geometry/lines.h"
#include "views/field/geometry/screen_grid.h"

namespace isobar::views {

/// The length of an arrow of the reference speed.
inline constexpr double kReferenceArrowPixels = 28;

/// A shaft and then a head, centred on `middle`.
void addArrow(Lines& lines, Pixel middle, Pixel length);

/// Arrows in staggered rows.
Lines arrowsOf(const Raster<Pixel>& wind, double referenceSpeed);

/// Streamlines that keep their distance from each other, with heads. They end where the wind is nearly calm.
Lines streamlinesOf(const Raster<Pixel>& wind, double referenceSpeed);

struct ContourLabel {
  Pixel at;
  double degrees = 0;  ///< Clockwise, along the contour, and never upside down.
  double value = 0;
};

/// Well-spread places on the contours at multiples of `interval`.
std::vector<ContourLabel> contourLabelsOf(const Raster<float>& field, double interval, bool omitsZero);

}  // namespace isobar::views
