#pragma once

#include <cmath>
#include <vector>

namespace isobar::engine::olam {

/// With fewer, the highest levels are too thick for the discrete balance to be a stable one.
inline constexpr int kFewestLevels = 10;
inline constexpr int kMaxLevels = 256;

/// Flat levels, in metres. Face k is the top of level k; sea level is the bottom of level 0.
class VerticalGrid {
 public:
  /// The stretching is DCMIP's, which makes the lowest levels the thinnest.
  VerticalGrid(int levels, double lid, bool isStretched = true) {
    for (int n = 0; n <= levels; ++n) {
      interfaces_.push_back(isStretched ? lid * (std::sqrt(1 + 15.0 * n * n / (levels * levels)) - 1) / 3
                                        : lid * n / levels);
    }
  }

  int levels() const { return static_cast<int>(interfaces_.size()) - 1; }
  double lid() const { return interfaces_.back(); }
  double bottom(int level) const { return interfaces_[level]; }
  double top(int level) const { return interfaces_[level + 1]; }
  double centre(int level) const { return (bottom(level) + top(level)) / 2; }
  double thickness(int level) const { return top(level) - bottom(level); }

  /// Between the centres on either side of an inner face.
  double spacing(int face) const { return centre(face + 1) - centre(face); }
  /// The part of that distance that lies below the face, which is the lower level's weight in the face's density.
  double lowerShare(int face) const { return (top(face) - centre(face)) / spacing(face); }

 private:
  std::vector<double> interfaces_;
};

}  // namespace isobar::engine::olam
