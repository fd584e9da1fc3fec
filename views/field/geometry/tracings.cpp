#include "views/field/geometry/tracings.h"

#include <algorithm>

namespace isobar::views {
namespace {

void addHead(Lines& lines, Pixel tip, Pixel direction, double size) {
  const Pixel back = direction * (-size / direction.length());
  const Pixel side = Pixel{-back.y, back.x} * 0.45;
  lines.addPath(std::array{tip + back + side, tip, tip + back - side});
}

/// Follows the wind through a coarse grid of squares, each of which takes one line only.
class StreamTracer {
 public:
  static constexpr double kSquare = 11;
  static constexpr double kStep = 3;

  StreamTracer(const Raster<Pixel>& wind, double calm)
      : wind_(wind),
        calm_(calm),
        columns_(static_cast<int>(wind.columns * wind.spacing / kSquare) + 1),
        isTaken_(columns_ * (static_cast<int>(wind.rows * wind.spacing / kSquare) + 1)) {}

  /// Empty if there is no room for a line worth drawing.
  std::vector<Pixel> traceThrough(Pixel seed) {
    if (!directionAt(seed) || isTaken_[squareOf(seed)]) return {};
    taken_.clear();
    take(squareOf(seed));
    std::vector<Pixel> path{seed};
    extend(path, -kStep);
    std::ranges::reverse(path);
    extend(path, kStep);
    if (path.size() * kStep >= 4 * kSquare) return path;
    for (const int square : taken_) isTaken_[square] = false;
    return {};
  }

 private:
  int squareOf(Pixel at) const {
    return static_cast<int>(at.y / kSquare) * columns_ + static_cast<int>(at.x / kSquare);
  }

  void take(int square) {
    isTaken_[square] = true;
    taken_.push_back(square);
  }

  std::optional<Pixel> directionAt(Pixel at) const {
    const double x = at.x / wind_.spacing - 0.5;
    const double y = at.y / wind_.spacing - 0.5;
    if (!(x >= 0 && y >= 0 && x < wind_.columns - 1 && y < wind_.rows - 1)) return std::nullopt;
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const auto across = [&](int inRow) {
      return wind_.at(column, inRow) * (column + 1 - x) + wind_.at(column + 1, inRow) * (x - column);
    };
    const Pixel wind = across(row) * (row + 1 - y) + across(row + 1) * (y - row);
    return wind.length() > calm_ ? std::optional(wind * (1 / wind.length())) : std::nullopt;
  }

  /// By the midpoint rule. A line that lingers in one square is circling a point.
  void extend(std::vector<Pixel>& path, double step) {
    std::optional<Pixel> heading = directionAt(path.back());
    for (int stepsInSquare = 0; heading && stepsInSquare < 8; ++stepsInSquare) {
      const std::optional<Pixel> midway = directionAt(path.back() + *heading * (step / 2));
      if (!midway || (*midway - *heading).length() > 1) return;
      const Pixel next = path.back() + *midway * step;
      heading = directionAt(next);
      if (!heading) return;
      if (squareOf(next) != squareOf(path.back())) {
        if (isTaken_[squareOf(next)]) return;
        take(squareOf(next));
        stepsInSquare = 0;
      }
      path.push_back(next);
    }
  }

  const Raster<Pixel>& wind_;
  double calm_;
  int columns_;
  std::vector<bool> isTaken_;
  std::vector<int> taken_;  ///< By the present line.
};

/// Where a contour passes close to a sample, if it is straight enough there and clear of its neighbours.
std::optional<ContourLabel> labelNear(const Raster<float>& field, int column, int row, double interval) {
  const double value = field.at(column, row);
  const double left = field.at(column - 1, row);
  const double right = field.at(column + 1, row);
  const double above = field.at(column, row - 1);
  const double below = field.at(column, row + 1);
  const Pixel slope = Pixel{right - left, below - above} * (0.5 / field.spacing);
  const double level = interval * std::round(value / interval);
  const double distance = (level - value) / slope.length();
  const double bend = std::abs(left + right - 2 * value) + std::abs(above + below - 2 * value);
  if (!(std::abs(distance) < field.spacing / 2 && interval > 7 * slope.length() && interval < 400 * slope.length()
        && bend < 0.6 * field.spacing * slope.length())) {
    return std::nullopt;
  }
  return ContourLabel{field.pixel(column, row) + slope * (distance / slope.length()),
                      std::remainder(std::atan2(slope.y, slope.x) / engine::kDegree + 90, 180), level + 0.0};
}

}  // namespace

void addArrow(Lines& lines, Pixel middle, Pixel length) {
  lines.addPath(std::array{middle - length * 0.5, middle + length * 0.5});
  addHead(lines, middle + length * 0.5, length, std::min(5.5, 0.5 * length.length()));
}

Lines arrowsOf(const Raster<Pixel>& wind, double referenceSpeed) {
  const int stride = 2 * std::max(1, static_cast<int>(std::lround(kReferenceArrowPixels / 2 / wind.spacing)));
  const int rowStride = stride - stride / 4;
  Lines lines;
  for (int row = rowStride / 2; row < wind.rows; row += rowStride) {
    for (int column = row / rowStride % 2 * stride / 2; column < wind.columns; column += stride) {
      const Pixel length = wind.at(column, row) * (kReferenceArrowPixels / referenceSpeed);
      if (length.length() >= 2.5) addArrow(lines, wind.pixel(column, row), length);
    }
  }
  return lines;
}

Lines streamlinesOf(const Raster<Pixel>& wind, double referenceSpeed) {
  constexpr std::size_t kStepsPerHead = 40;
  StreamTracer tracer(wind, 0.01 * referenceSpeed);
  Lines lines;
  // Sparse seeds go first, so that long lines are laid before the gaps are filled.
  for (const int stride : {16, 8, 3}) {
    for (int row = stride / 2; row < wind.rows; row += stride) {
      for (int column = stride / 2; column < wind.columns; column += stride) {
        const std::vector<Pixel> path = tracer.traceThrough(wind.pixel(column, row));
        lines.addPath(path);
        for (std::size_t at = path.size() / 2 % kStepsPerHead + 1; at < path.size(); at += kStepsPerHead)
          addHead(lines, path[at], path[at] - path[at - 1], 5);
      }
    }
  }
  return lines;
}

std::vector<ContourLabel> contourLabelsOf(const Raster<float>& field, double interval, bool omitsZero) {
  constexpr double kApart = 44;
  constexpr double kApartOnOneLevel = 170;
  const int border = static_cast<int>(12 / field.spacing) + 1;
  std::vector<ContourLabel> candidates;
  for (int row = border; row + border < field.rows; ++row) {
    for (int column = border; column + border < field.columns; ++column) {
      const std::optional<ContourLabel> label = labelNear(field, column, row, interval);
      if (label && !(omitsZero && label->value == 0)) candidates.push_back(*label);
    }
  }
  // Places near a fixed lattice are preferred, so that labels move with their contours from frame to frame.
  const auto offLattice = [](const ContourLabel& label) {
    return Pixel{std::remainder(label.at.x - 55, 110), std::remainder(label.at.y - 55, 110)}.length();
  };
  std::ranges::sort(candidates, {}, offLattice);
  std::vector<ContourLabel> labels;
  for (const ContourLabel& label : candidates) {
    const auto crowds = [&](const ContourLabel& placed) {
      return (placed.at - label.at).length() < (placed.value == label.value ? kApartOnOneLevel : kApart);
    };
    if (std::ranges::none_of(labels, crowds)) labels.push_back(label);
  }
  return labels;
}

}  // namespace isobar::views
