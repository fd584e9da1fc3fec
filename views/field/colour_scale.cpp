#include "views/field/colour_scale.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "profiler/capture/stream.pb.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

using Stops = std::array<QRgb, 9>;
constexpr std::array<Stops, 4> kPalettes{{
    {0x2f55a4, 0x5a5cba, 0x8661bd, 0xb066ad, 0xd46f92, 0xee8375, 0xf9a367, 0xf9c673, 0xf3e59c},
    {0x1f5a9e, 0x3f86c2, 0x6fadd3, 0xbcdaea, 0xf4f3f1, 0xf9cdb3, 0xe8896a, 0xcb4a3e, 0xa3202c},
    {0xf7f6f0, 0xcfe6ee, 0xa3d2e8, 0x76b8e0, 0x529ad5, 0x3f7ac5, 0x425bb0, 0x4c3f98, 0x542778},
    {0x505050, 0x646464, 0x787878, 0x8d8d8d, 0xa2a2a2, 0xb8b8b8, 0xcecece, 0xe4e4e4, 0xfafafa},
}};

bool diverges(const wire::FieldInfo& field) { return field.is_signed() && std::isfinite(field.centre()); }

}  // namespace

Extremes Extremes::of(std::span<const float> values) {
  float least = HUGE_VALF;
  float most = -HUGE_VALF;
  for (const float value : values) {
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  return {least, most};
}

ColourScale ColourScale::covering(const wire::FieldInfo& field, Extremes values) {
  const double centre = diverges(field) ? field.centre() : 0;
  auto [least, most] = values.least <= values.most ? values : Extremes{centre, centre};
  if (field.is_of_ranks() && field.unit().empty() && most - least < 24)
    return {least - 0.5, most + 0.5, static_cast<int>(most - least) + 1, Palette::Rising, (least + most) / 2};
  const double span = std::abs(field.span()) < 1e30 ? field.span() : 0;
  // Bands are kept wide enough for FP32 to resolve, so that a uniform field is not drawn as speckle.
  const double finest = least == 0 && most == 0 && span <= 0 ? 0.1 : std::max(1e-5 * std::abs(most), 1e-30);
  if (diverges(field)) {
    const double reach = std::max({centre - least, most - centre, span, finest});
    const double band = niceCeiling(std::max(reach / 12.5, finest));
    // An odd number of bands puts the centre in the middle of one, so that noise around it draws no contour.
    const int side = static_cast<int>(std::clamp(std::ceil(reach / band - 0.5), 1.0, 12.0));
    return {centre - (side + 0.5) * band, centre + (side + 0.5) * band, 2 * side + 1, Palette::Diverging, centre};
  }
  most = std::max(most, least + 2 * span);
  const double band = niceCeiling(std::max((most - least) / 24, 10 * finest));
  const double first = std::floor(least / band + 0.25);
  const double last = std::max(first + 1, std::ceil(most / band - 0.25));
  return {first * band, last * band, static_cast<int>(last - first), Palette::Rising, (first + last) / 2 * band};
}

ColourScale ColourScale::between(const wire::FieldInfo& field, double low, double high) {
  const double round = (high - low) / niceCeiling((high - low) / 25);
  const int bands = std::abs(round - std::round(round)) < 1e-4 ? static_cast<int>(std::lround(round)) : 20;
  return diverges(field) ? ColourScale{low, high, bands, Palette::Diverging, field.centre()}
                         : ColourScale{low, high, bands, Palette::Rising, (low + high) / 2};
}

ColourScale ColourScale::widenedFor(const wire::FieldInfo& field, Extremes values) const {
  const double band = (high - low) / bands;
  const bool isTooLow = values.least < low - band;
  const bool isTooHigh = values.most > high + band;
  if (!isTooLow && !isTooHigh) return *this;
  const double least = std::min(values.least, low);
  const double most = std::max(values.most, high);
  const double room = (most - least) / 4;
  const double floor = least >= 0 && !diverges(field) ? 0 : -HUGE_VAL;
  return covering(field, {isTooLow ? std::max(least - room, floor) : low, isTooHigh ? most + room : high});
}

QColor ColourScale::colourOfBand(int band) const {
  const Stops& stops = kPalettes[static_cast<int>(palette)];
  const auto middleOf = [this](int index) { return (boundary(index) + boundary(index + 1)) / 2; };
  const double middle = palette == Palette::Diverging ? centre : (low + high) / 2;
  const double reach = std::max(middleOf(bands - 1) - middle, middle - middleOf(0));
  const double alone = palette == Palette::Blues ? 0 : 0.5;  // No rain at all looks like none.
  const double along = std::clamp(bands > 1 ? 0.5 + 0.5 * (middleOf(band) - middle) / reach : alone, 0.0, 1.0) * 8;
  const int below = std::min(static_cast<int>(along), 7);
  const auto mix = [&](int (*channel)(QRgb)) {
    return qRound(std::lerp(channel(stops[below]), channel(stops[below + 1]), along - below));
  };
  return {mix(qRed), mix(qGreen), mix(qBlue)};
}

}  // namespace isobar::views
