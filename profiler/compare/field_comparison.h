#pragma once

#include <span>

#include "profiler/trace/recording.h"

namespace isobar::profiler {

/// How far a run's fields are from a baseline's at the times that they share, beside how far a twin of the baseline is.
/// It lists what can be compared, and is then given the run's slices one by one.
class FieldComparison {
 public:
  struct Point {
    std::shared_ptr<const wire::FieldFrame> baseline;
    std::optional<wire::Norms> difference;
    std::optional<wire::Norms> twin;
    double variation = 0;       ///< The baseline's own, over the mesh.
    bool hasOtherGaps = false;  ///< Somewhere, only one of the two has a finite value.
  };
  /// By the run's step.
  using Series = std::map<std::int64_t, Point>;
  enum class Verdict { Unknown, Identical, SameWeather, Close, Different };

  /// A live run can give any slice at any step, and another only the frames that it holds. Of each slice, at most
  /// `mostTimes` are taken, evenly.
  FieldComparison(const Recording& baseline, const Recording& run, bool isLive, std::size_t mostTimes);

  /// A sentence if nothing can be compared.
  const std::string& whyNot() const { return whyNot_; }
  /// By the run's slice.
  const std::map<SliceId, Series>& series() const { return series_; }

  /// The earliest that has not been given.
  std::optional<std::pair<SliceId, std::int64_t>> nextWanted() const;
  /// Returns the frame of the difference.
  wire::Record add(SliceId slice, std::int64_t step, std::span<const float> values);
  void drop(SliceId slice, std::int64_t step) { series_.at(slice).erase(step); }
  /// The records that begin a recording of those frames.
  std::vector<wire::Record> opening() const;

  /// Null unless the baseline is a model's run and something differs.
  std::optional<wire::Twin> twinRequest() const;
  void addSpread(const wire::Spread& spread);

  /// The latest point that has a difference, or null.
  const Series::value_type* latest(SliceId slice) const;
  /// Of that point.
  Verdict verdict(SliceId slice) const;
  std::string verdictText(SliceId slice) const;

 private:
  void pair(const FrameStore::Series& frames, SliceId slice, const Recording& run, bool isLive, std::size_t mostTimes);

  wire::RunInfo baseline_;
  wire::RunInfo run_;
  std::shared_ptr<const wire::Mesh> mesh_;
  std::vector<float> areas_;
  std::map<SliceId, Series> series_;
  std::string whyNot_;
};

}  // namespace isobar::profiler
