#include "profiler/tuner/search.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace isobar::profiler {

Search::Search(const engine::BlockShape& start, std::vector<engine::Axis> axes,
               const std::function<bool(const engine::BlockShape&)>& isInSpace)
    : axes_(std::move(axes)), space_(shapesAlong(start, axes_)), best_(start), bestTime_(INFINITY) {
  std::erase_if(space_, std::not_fn(isInSpace));
  std::ranges::shuffle(space_, std::mt19937(1));
  for (const engine::BlockShape& shape : space_) untried_.insert(shapeText(shape));
}

std::vector<engine::BlockShape> Search::next(std::size_t most) {
  std::vector<engine::BlockShape> chosen;
  const auto offer = [&](const engine::BlockShape& shape) {
    if (chosen.size() < most && untried_.erase(shapeText(shape)) > 0) chosen.push_back(shape);
  };
  offer(best_);
  for (std::size_t spent = 0; chosen.size() < most && spent <= axes_.size(); ++spent) {
    std::ranges::for_each(line_, offer);
    if (!chosen.empty()) return chosen;  // The next line goes through the best of this one, so its results are awaited.
    // Knobs come first: there are few of them, and they change which block sizes are good.
    line_ = shapesAlong(best_, {axes_[axes_.size() - 1 - turns_++ % axes_.size()]});
  }
  for (; chosen.size() < most && drawn_ < space_.size(); ++drawn_) offer(space_[drawn_]);
  return chosen;
}

void Search::report(const engine::BlockShape& shape, double time) {
  untried_.erase(shapeText(shape));
  if (time >= bestTime_) return;
  best_ = shape;
  bestTime_ = time;
}

}  // namespace isobar::profiler
