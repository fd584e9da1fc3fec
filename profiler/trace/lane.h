#pragma once

// Events that do not overlap, in order of time, with a summary index over them. An append costs amortised O(1), and the
// longest event of any run O(log n). An event takes 24 bytes, and 8 more for each of a step, a correlation and a size
// that any event of its lane has.

#include <cstdint>
#include <span>
#include <vector>

#include "profiler/trace/column.h"
#include "profiler/trace/event.h"

namespace isobar::profiler {

/// What one mark on the screen stands for: a single event, or several too close together to tell apart.
struct Slice {
  std::int64_t startNs = 0;
  std::int64_t endNs = 0;
  std::size_t longest = 0;  ///< The index of the longest of them, so that even a folded mark names a real event.
  std::size_t count = 0;
  std::uint32_t type = 0;  ///< The longest one's.
};

class Lane {
 public:
  explicit Lane(std::uint32_t track = 0) : track_(track) {}

  std::size_t size() const { return spans_.size(); }
  Event operator[](std::size_t index) const {
    return {track_,        types_[index],        spans_[index].startNs, spans_[index].endNs,
            steps_[index], correlations_[index], bytes_[index]};
  }
  std::span<const TimeSpan> spans() const { return spans_; }
  std::span<const std::uint32_t> types() const { return types_; }

  bool accepts(const Event& event) const { return size() == 0 || spans_[size() - 1].endNs <= event.startNs; }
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
  /// The events with any of some correlations, which are sorted and not 0. Since they mostly grow with time, it looks
  /// at few others.
  std::vector<std::size_t> correlated(std::span<const std::int64_t> correlations) const;

 private:
  /// It takes no room while all its values are 0.
  template <class Value>
  struct Sparse {
    Value operator[](std::size_t index) const { return index < values.size() ? values[index] : 0; }
    void set(std::size_t index, Value value) {
      if (value == 0) return;
      while (values.size() < index) values.append(0);
      values.append(value);
    }
    Column<Value> values;
  };

  struct Longest {
    std::int64_t durationNs = -1;
    std::size_t index = 0;

    void take(const Longest& other) {
      if (other.durationNs > durationNs || (other.durationNs == durationNs && other.index < index)) *this = other;
    }
  };

  static constexpr std::size_t kLeaf = 8;
  static constexpr std::size_t kZone = 512;

  Longest scan(std::size_t first, std::size_t last) const;
  void summarise(std::size_t index);

  std::uint32_t track_;
  Column<TimeSpan> spans_;
  Column<std::uint32_t> types_;
  Sparse<std::int64_t> steps_;
  Sparse<std::int64_t> correlations_;
  Sparse<std::uint64_t> bytes_;
  /// longest_[level][i] is of the aligned run [i, i + 1) * kLeaf * 2^level.
  std::vector<Column<Longest>> longest_;
  /// The least and the greatest correlation of each kZone events.
  std::vector<std::pair<std::int64_t, std::int64_t>> zones_;
};

}  // namespace isobar::profiler
