#pragma once

#include <numeric>
#include <vector>

#include "views/field/geometry/mesh_view.h"

namespace isobar::views {

/// Which cells meet at each corner of a mesh, and across each side.
class Neighbours {
 public:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  explicit Neighbours(const MeshView& mesh) : starts_(mesh.cornerCount() + 2) {
    mesh.forEachSide([&](std::uint32_t, std::uint32_t from, std::uint32_t) { ++starts_[from + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    cells_.resize(starts_.back());
    ends_.resize(starts_.back());
    mesh.forEachSide([&](std::uint32_t cell, std::uint32_t from, std::uint32_t to) {
      const std::uint32_t slot = starts_[from + 1]++;
      cells_[slot] = cell;
      ends_[slot] = to;
    });
  }

  std::span<const std::uint32_t> cellsAt(std::uint32_t corner) const {
    return std::span(cells_).subspan(starts_[corner], starts_[corner + 1] - starts_[corner]);
  }

  /// The cell to the right of a side, or kNone at the edge of the mesh.
  std::uint32_t across(std::uint32_t from, std::uint32_t to) const {
    for (std::uint32_t slot = starts_[to]; slot < starts_[to + 1]; ++slot) {
      if (ends_[slot] == from) return cells_[slot];
    }
    return kNone;
  }

 private:
  std::vector<std::uint32_t> starts_;  ///< Of the sides that leave each corner.
  std::vector<std::uint32_t> cells_;
  std::vector<std::uint32_t> ends_;
};

}  // namespace isobar::views
