#pragma once

#include <map>

#include "engine/exec/executor.h"

namespace isobar::profiler {

/// Saved copies of a workload's state, on its own device: evenly spaced ones within a budget, and three that are
/// set aside on request. When the budget is spent, every other one goes and the spacing doubles.
class Checkpoints {
 public:
  /// At most `capacity` evenly spaced copies are kept; 1 keeps step 0 alone, and 0 none.
  Checkpoints(engine::Executor& executor, std::span<std::byte> state, std::size_t capacity)
      : executor_(executor), state_(state), capacity_(capacity) {}

  /// Told of each copy that is saved or restored, so that other ranks can do likewise.
  std::function<void(const void* copy, bool isSaving)> onCopy;

  /// As many as fit in a modest share of the device's free memory.
  static std::size_t affordable(const engine::Executor& executor, std::size_t stateBytes);

  /// The state is that after `step` steps; it is kept if one is due.
  void offer(std::int64_t step);
  /// Keeps it regardless, in place of the one parked before.
  void park(std::int64_t step);
  /// Likewise, in a place of its own. Returns false if there is no room for that.
  bool bookmark(std::int64_t step);
  /// Likewise, for a state that no recomputation would give.
  void pin(std::int64_t step) { setAside(pinned_, step); }
  /// Drops the copies of this step and of later ones.
  void forgetFrom(std::int64_t step);

  /// The latest step up to `step` that is kept, or -1.
  std::int64_t nearest(std::int64_t step) const;
  /// `step` is one that `nearest` gave.
  void restore(std::int64_t step);

  std::size_t size() const { return spaced_.size(); }
  std::int64_t spacing() const { return spacing_; }

 private:
  struct Aside {
    std::int64_t step = -1;
    engine::Buffer copy;
  };

  void save(engine::Buffer& copy);
  void setAside(Aside& place, std::int64_t step);

  engine::Executor& executor_;
  std::span<std::byte> state_;
  std::size_t capacity_;
  std::int64_t spacing_ = 8;
  std::map<std::int64_t, engine::Buffer> spaced_;
  std::vector<engine::Buffer> spare_;
  Aside parked_;
  Aside bookmark_;
  Aside pinned_;
};

}  // namespace isobar::profiler
