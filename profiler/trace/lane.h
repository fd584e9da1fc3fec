#pragma once

// Events that do not overlap, in order of time, with a summary index over them. An append costs amortised O(1), the
// longest event of any run costs O(log n), and an event takes 48 bytes.

#include <cstdint>
#include <vector>

#include "profiler/trace/event.h"

namespace isobar::profiler {

/// What one mark on the screen stands for: a single event, or several too close together to tell apart.
struct Slice {
  std::int64_t startNs = 0;
  std::int64_t endNs = 0;
  std::size_t longest = 0;  ///< The index of the longest of them, so that even a folded mark names a real event.
  std::size_t count = 0;
};

class Lane {
 public:
  explicit Lane(std::uint32_t track = 0) : track_(track) {}

  std::size_t size() const { return starts_.size(); }
  Event operator[](std::size_t index) const;

  bool accepts(const Event& event) const { return ends_.empty() || ends_.back() <= event.startNs; }
  void append(const Event& event);
  /// Costs O(n), so drop many at a time. Returns how many went.
  std::size_t dropEndedBefore(std::int64_t ns);

  /// The indices [first, last) of the events that touch [fromNs, toNs].
  std::pair<std::size_t, std::size_t> touching(std::int64_t fromNs, std::int64_t toNs) const;
  /// Of a run that is not empty. Ties go to the earliest.
  std::size_t longest(std::size_t first, std::size_t last) const;
  /// The events that touch [fromNs, toNs], with those that lie within one pixel folded together. Pixels are counted
  /// from time 0, so marks hold still as a view pans. There are at most two slices a pixel.
  std::vector<Slice> slices(std::int64_t fromNs, std::int64_t toNs, std::int64_t pixelNs) const;

 private:
  std::uint32_t longer(std::uint32_t a, std::uint32_t b) const;
  void summarise(std::uint32_t index);

  std::uint32_t track_;
  std::vector<std::int64_t> starts_;
  std::vector<std::int64_t> ends_;
  std::vector<std::uint32_t> types_;
  std::vector<std::int64_t> steps_;
  std::vector<std::int64_t> correlations_;
  std::vector<std::uint64_t> bytes_;
  /// longest_[level][i] is the longest event of the aligned run [i, i + 1) * 2^(level + 1).
  std::vector<std::vector<std::uint32_t>> longest_;
};

}  // namespace isobar::profiler
