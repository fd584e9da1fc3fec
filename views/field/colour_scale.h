#pragma once

#include <QColor>

namespace isobar::wire {
class FieldInfo;
}

namespace isobar::views {

/// Equal bands of value, with round limits, and a colour for each. Lightness rises steadily through the bands, or
/// falls away from the centre for a signed field, so the order survives colour blindness and a grey print.
struct ColourScale {
  double low = 0;
  double high = 1;
  int bands = 1;
  bool diverges = false;

  /// The scale that covers [least, most] of a field.
  static ColourScale covering(const wire::FieldInfo& field, double least, double most);

  double boundary(int band) const { return low + (high - low) * band / bands; }
  QColor colourOfBand(int band) const;
  bool operator==(const ColourScale&) const = default;
};

}  // namespace isobar::views
