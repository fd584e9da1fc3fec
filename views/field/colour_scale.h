#pragma once

#include <QColor>
#include <span>

namespace isobar::wire {
class FieldInfo;
}

namespace isobar::views {

/// Lightness changes steadily through each, or falls away from the centre, so the order survives colour blindness and
/// a grey print.
enum class Palette { Rising, Diverging, Blues, Greys };

/// The colour of a place with no value.
inline constexpr QColor kNoDataColour(0x8f, 0x8c, 0x86);

/// Of the finite values; least > most if there are none.
struct Extremes {
  double least = 1;
  double most = 0;

  static Extremes of(std::span<const float> values);
};

/// Equal bands of value, with round limits, and a colour for each.
struct ColourScale {
  double low = 0;
  double high = 1;
  int bands = 1;
  Palette palette = Palette::Rising;
  double centre = 0;  ///< Of a diverging palette.

  /// The scale that covers some values of a field.
  static ColourScale covering(const wire::FieldInfo& field, Extremes values);
  /// With the user's limits.
  static ColourScale between(const wire::FieldInfo& field, double low, double high);
  /// This same scale, unless values have passed it by more than a band; then one with ample room to spare.
  ColourScale widenedFor(const wire::FieldInfo& field, Extremes values) const;

  double boundary(int band) const { return low + (high - low) * band / bands; }
  QColor colourOfBand(int band) const;
  bool operator==(const ColourScale&) const = default;
};

}  // namespace isobar::views
