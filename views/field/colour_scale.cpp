#include "views/field/colour_scale.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "profiler/capture/stream.pb.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

using Stops = std::array<QRgb, 9>;
constexpr Stops kRising{0x2f55a4, 0x5a5cba, 0x8661bd, 0xb066ad, 0xd46f92, 0xee8375, 0xf9a367, 0xf9c673, 0xf3e59c};
constexpr Stops kDiverging{0x1f5a9e, 0x3f86c2, 0x6fadd3, 0xbcdaea, 0xf4f3f1, 0xf9cdb3, 0xe8896a, 0xcb4a3e, 0xa3202c};

}  // namespace

ColourScale ColourScale::covering(const wire::FieldInfo& field, double least, double most) {
  if (!(least <= most)) least = most = 0;
  if (field.is_signed() && std::isfinite(field.centre()) && std::isfinite(field.span())) {
    const double reach = std::max({field.centre() - least, most - field.centre(), field.span(), 1e-30});
    const double band = niceCeiling(reach / 12.5);
    // An odd number of bands puts the centre in the middle of one, so that noise around it draws no contour.
    const int side = static_cast<int>(std::min(std::ceil(reach / band - 0.5), 12.0));
    return {field.centre() - (side + 0.5) * band, field.centre() + (side + 0.5) * band, 2 * side + 1, true};
  }
  // Bands are kept wide enough for FP32 to resolve, so that a uniform field is not drawn as speckle.
  const double band = niceCeiling(std::max({(most - least) / 24, 1e-4 * std::abs(most), 1e-30}));
  const double first = std::floor(least / band + 0.25);
  const double last = std::max(first + 1, std::ceil(most / band - 0.25));
  return {first * band, last * band, static_cast<int>(last - first), false};
}

QColor ColourScale::colourOfBand(int band) const {
  const Stops& stops = diverges ? kDiverging : kRising;
  const double along = (bands > 1 ? static_cast<double>(band) / (bands - 1) : 0.5) * (stops.size() - 1);
  const int below = std::min(static_cast<int>(along), static_cast<int>(stops.size()) - 2);
  const auto mix = [&](int (*channel)(QRgb)) {
    return qRound(std::lerp(channel(stops[below]), channel(stops[below + 1]), along - below));
  };
  return {mix(qRed), mix(qGreen), mix(qBlue)};
}

}  // namespace isobar::views
