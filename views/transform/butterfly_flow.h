#pragma once

// A small radix-2 transform laid out stage by stage, by the same butterflies as the ladder's rungs.

#include <vector>

#include "engine/fft/elementwise.h"

namespace isobar::views {

class ButterflyFlow {
 public:
  using Value = engine::fft::Complex<double>;

  ButterflyFlow() = default;
  /// The signal's length is a power of two.
  ButterflyFlow(const std::vector<Value>& signal, bool isStockham) : isStockham_(isStockham), columns_{signal} {
    for (int stage = 1; spanAt(stage) < size(); ++stage) {
      std::vector<Value> next(size());
      for (int n = 0; isReversal(stage) && n < size(); ++n) next[n] = columns_.back()[reversed(n)];
      for (int j = 0; !isReversal(stage) && j < size() / 2; ++j)
        butterfly(stage, j).apply(columns_.back().data(), next.data());
      columns_.push_back(std::move(next));
    }
  }

  int size() const { return columns_.empty() ? 0 : static_cast<int>(columns_.front().size()); }
  /// Stage s, from 1, makes column s from the one before.
  int stages() const { return static_cast<int>(columns_.size()) - 1; }
  const Value& at(int column, int row) const { return columns_[column][row]; }

  bool isReversal(int stage) const { return !isStockham_ && stage == 1; }
  int reversed(int row) const { return engine::fft::bitReversed(row, size()); }
  /// The length of the transforms that a stage merges.
  int spanAt(int stage) const { return isReversal(stage) ? 0 : 1 << (stage - (isStockham_ ? 1 : 2)); }
  engine::fft::Radix2Butterfly butterfly(int stage, int j) const { return {isStockham_, size(), spanAt(stage), j}; }

 private:
  bool isStockham_ = false;
  std::vector<std::vector<Value>> columns_;
};

}  // namespace isobar::views
