#pragma once

#include <map>
#include <optional>
#include <vector>

#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

/// What has been measured of a run's kernels on request: counters, trials, block maps, ceilings, samples, the ladder
/// and studies.
/// A later finding for the same kernel and shape replaces the earlier.
class Findings {
 public:
  /// Ignores other records. Throws InputError, with a predicate, for one that contradicts itself.
  void apply(const wire::Record& record);
  /// Records from which `apply` rebuilds this.
  std::vector<wire::Record> records() const;

  // Each is null where there is none.
  const wire::KernelCounters* counters(const std::string& kernel, const wire::Shape& shape) const;
  const wire::Trial* trial(const std::string& kernel, const wire::Shape& shape) const;
  const wire::BlockMap* blockMap(const std::string& kernel) const;

  const std::string& whyNoCounters() const { return whyNoCounters_; }
  /// In the order first tried.
  const std::vector<wire::Trial>& trials() const { return trials_; }
  const std::optional<wire::Tuned>& tuned() const { return tuned_; }
  const std::optional<wire::Ceilings>& ceilings() const { return ceilings_; }
  const std::vector<wire::Rung>& ladder() const { return ladder_; }
  const std::vector<wire::Rung>& survey() const { return survey_; }
  const std::vector<wire::Curve>& curves() const { return curves_; }
  /// The latest few bursts, oldest first.
  const std::vector<wire::Samples>& samples() const { return samples_; }

 private:
  using Key = std::pair<std::string, std::string>;

  void addCurve(const wire::Curve& curve);

  std::map<Key, wire::KernelCounters> counters_;
  std::string whyNoCounters_;
  std::vector<wire::Trial> trials_;
  std::map<Key, std::size_t> trialIndex_;
  std::optional<wire::Tuned> tuned_;
  std::map<std::string, wire::BlockMap> blockMaps_;
  std::optional<wire::Ceilings> ceilings_;
  std::vector<wire::Samples> samples_;
  std::vector<wire::Rung> ladder_;
  std::vector<wire::Rung> survey_;
  std::vector<wire::Curve> curves_;
};

}  // namespace isobar::profiler
