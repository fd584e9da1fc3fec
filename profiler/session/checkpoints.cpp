#include "profiler/session/checkpoints.h"

#include <algorithm>

#include "engine/exec/ranks.h"

namespace isobar::profiler {

std::size_t Checkpoints::affordable(const engine::Executor& executor, std::size_t stateBytes) {
  const std::size_t ceiling = std::size_t{executor.isGpu() ? 4096U : 512U} << 20;
  const int sharers = executor.ranks() ? executor.ranks()->localCount() : 1;
  const std::size_t budget = std::min(executor.freeBytes() / 4, ceiling) / sharers;
  return std::clamp<std::size_t>(budget / std::max<std::size_t>(stateBytes, 1), 1, 64);
}

void Checkpoints::save(engine::Buffer& copy) {
  if (copy.bytes() != state_.size()) copy = executor_.allocate(state_.size());
  executor_.copy(copy.data(), state_.data(), state_.size());
  if (onCopy) onCopy(copy.data(), true);
}

void Checkpoints::offer(std::int64_t step) {
  if (capacity_ == 0 || state_.empty()) return;
  while (step % spacing_ == 0 && !spaced_.contains(step)) {
    if (spaced_.size() < capacity_) {
      engine::Buffer copy;
      if (!spare_.empty()) {
        copy = std::move(spare_.back());
        spare_.pop_back();
      }
      save(copy);
      spaced_[step] = std::move(copy);
      return;
    }
    spacing_ *= 2;
    for (auto entry = spaced_.begin(); entry != spaced_.end();) {
      const auto kept = entry++;
      if (kept->first % spacing_ != 0) spare_.push_back(std::move(spaced_.extract(kept).mapped()));
    }
  }
}

void Checkpoints::setAside(Aside& place, std::int64_t step) {
  if (state_.empty() || place.step == step || spaced_.contains(step)) return;
  save(place.copy);
  place.step = step;
}

void Checkpoints::park(std::int64_t step) { setAside(parked_, step); }

bool Checkpoints::bookmark(std::int64_t step) {
  if (bookmark_.step < 0 && executor_.freeBytes() / 2 < state_.size()) return false;
  setAside(bookmark_, step);
  return true;
}

void Checkpoints::forgetFrom(std::int64_t step) {
  spaced_.erase(spaced_.lower_bound(step), spaced_.end());
  for (Aside* aside : {&parked_, &bookmark_, &pinned_}) {
    if (aside->step >= step) *aside = {};
  }
}

std::int64_t Checkpoints::nearest(std::int64_t step) const {
  if (state_.empty()) return step;  // With no state, every step is as good as kept.
  const auto after = spaced_.upper_bound(step);
  std::int64_t latest = after == spaced_.begin() ? -1 : std::prev(after)->first;
  for (const std::int64_t aside : {parked_.step, bookmark_.step, pinned_.step})
    latest = aside <= step ? std::max(latest, aside) : latest;
  return latest;
}

void Checkpoints::restore(std::int64_t step) {
  if (state_.empty()) return;
  const engine::Buffer& copy = step == parked_.step     ? parked_.copy
                               : step == bookmark_.step ? bookmark_.copy
                               : step == pinned_.step   ? pinned_.copy
                                                        : spaced_.at(step);
  executor_.copy(state_.data(), copy.data(), state_.size());
  if (onCopy) onCopy(copy.data(), false);
}

}  // namespace isobar::profiler
