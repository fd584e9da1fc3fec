#pragma once

#include <QImage>
#include <QRectF>
#include <vector>

#include "views/field/colour_scale.h"

namespace isobar::views {

/// Values on unevenly spaced rows and columns, read at any point or painted as filled contours.
struct SectionGrid {
  std::vector<double> columns;  ///< Rising.
  std::vector<double> rows;     ///< Rising or falling.
  std::vector<float> values;    ///< Each row in turn.
  /// A point is missing unless the values around it that are present hold more than this part of the weight.
  float leastPart = 0.5;

  /// Bilinear; the outer rows and columns hold beyond themselves.
  float at(double x, double y) const;
  /// Of the area between two corners, with a line between bands. What is missing is transparent.
  QImage paint(QPointF topLeft, QPointF bottomRight, QSize size, const ColourScale& scale) const;
};

}  // namespace isobar::views
