#include "views/inspect/section_grid.h"

#include <algorithm>
#include <cmath>

namespace isobar::views {
namespace {

/// A position between two neighbours in a list.
struct Between {
  std::size_t first = 0;
  std::size_t second = 0;
  float part = 0;
};

Between locate(const std::vector<double>& list, double position) {
  const auto next = list.back() < list.front() ? std::ranges::lower_bound(list, position, std::greater())
                                               : std::ranges::lower_bound(list, position);
  const std::size_t second = next - list.begin();
  if (second == 0) return {};
  if (second == list.size()) return {second - 1, second - 1};
  return {second - 1, second, static_cast<float>((position - list[second - 1]) / (list[second] - list[second - 1]))};
}

float blend(const SectionGrid& grid, Between column, Between row) {
  float sum = 0;
  float present = 0;
  for (const auto& [k, ofRow] : {std::pair{row.first, 1 - row.part}, {row.second, row.part}}) {
    for (const auto& [i, ofColumn] : {std::pair{column.first, 1 - column.part}, {column.second, column.part}}) {
      const float value = grid.values[k * grid.columns.size() + i];
      if (!std::isfinite(value)) continue;
      sum += ofRow * ofColumn * value;
      present += ofRow * ofColumn;
    }
  }
  return present > grid.leastPart ? sum / present : NAN;
}

}  // namespace

float SectionGrid::at(double x, double y) const { return blend(*this, locate(columns, x), locate(rows, y)); }

QImage SectionGrid::paint(QPointF topLeft, QPointF bottomRight, QSize size, const ColourScale& scale) const {
  std::vector<QRgb> fills;
  std::vector<QRgb> lines;
  for (int band = 0; band < scale.bands; ++band) {
    fills.push_back(scale.colourOfBand(band).rgb());
    lines.push_back(scale.colourOfBand(band).darker(135).rgb());
  }
  std::vector<Between> across(size.width());
  for (int x = 0; x < size.width(); ++x)
    across[x] = locate(columns, std::lerp(topLeft.x(), bottomRight.x(), (x + 0.5) / size.width()));

  QImage image(size, QImage::Format_ARGB32_Premultiplied);
  const double bandsPerUnit = scale.bands / (scale.high - scale.low);
  std::vector<int> above(size.width(), -1);
  for (int y = 0; y < size.height(); ++y) {
    const Between row = locate(rows, std::lerp(topLeft.y(), bottomRight.y(), (y + 0.5) / size.height()));
    auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(y));
    for (int x = 0, left = -1; x < size.width(); ++x) {
      const float value = blend(*this, across[x], row);
      const int band = std::isfinite(value)
                           ? static_cast<int>(std::clamp((value - scale.low) * bandsPerUnit, 0.0, scale.bands - 1.0))
                           : -1;
      const bool isEdge = (left >= 0 && left != band) || (above[x] >= 0 && above[x] != band);
      pixels[x] = band < 0 ? 0 : (isEdge ? lines : fills)[band];
      left = above[x] = band;
    }
  }
  return image;
}

}  // namespace isobar::views
