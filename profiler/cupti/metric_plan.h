#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct CUpti_Profiler_Host_Object;

namespace isobar::profiler {

/// Each set begins with occupancy in percent and bytes to and from device memory; all but Sampled go on with
/// nanoseconds.
enum class MetricSet { Basic, Traffic, Detailed, Sampled };

/// The hardware counters that a set of metrics needs on one chip, and how to turn readings into values. It needs no
/// GPU.
class MetricPlan {
 public:
  /// `chip` is CUPTI's name, such as "GH100". Details that the chip lacks are left out. Throws RunError.
  MetricPlan(const std::string& chip, MetricSet set);

  /// The plan for a GPU, made once and in the background; the first call of all also initialises the profiler.
  static std::shared_future<MetricPlan> of(int device, MetricSet set);

  std::vector<const char*> names() const;
  std::span<const std::uint8_t> configImage() const { return configImage_; }
  /// How many times a kernel must run for all the counters to be read.
  std::size_t passes() const;
  std::vector<double> evaluate(std::span<const std::uint8_t> counterData, std::size_t range) const;

 private:
  std::shared_ptr<CUpti_Profiler_Host_Object> host_;
  std::vector<std::string> names_;
  std::vector<std::uint8_t> configImage_;
};

}  // namespace isobar::profiler
