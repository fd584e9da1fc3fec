#pragma once

#include <functional>
#include <set>

#include "engine/core/block_shape.h"

namespace isobar::profiler {

/// Chooses which shapes of a space to try next. It tries everything along each axis through the best so far, which
/// moves as results come in, and when those lines are spent it draws from the rest in a fixed shuffled order.
/// Left to run, it therefore tries every shape once.
class Search {
 public:
  Search(const engine::BlockShape& start, std::vector<engine::Axis> axes,
         const std::function<bool(const engine::BlockShape&)>& isInSpace);

  std::size_t size() const { return space_.size(); }
  std::size_t tried() const { return space_.size() - untried_.size(); }
  /// Up to `most` shapes that have not been tried; none at the end.
  std::vector<engine::BlockShape> next(std::size_t most);
  /// A failed trial takes infinitely long.
  void report(const engine::BlockShape& shape, double time);

 private:
  std::vector<engine::Axis> axes_;
  std::vector<engine::BlockShape> space_;
  std::set<std::string> untried_;
  std::vector<engine::BlockShape> line_;
  std::size_t turns_ = 0;
  std::size_t drawn_ = 0;
  engine::BlockShape best_;
  double bestTime_;
};

}  // namespace isobar::profiler
