#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct CUpti_Profiler_Host_Object;

namespace isobar::profiler {

/// The hardware counters that Isobar's metrics need on one chip, and how to turn readings into values. It needs no GPU.
class MetricPlan {
 public:
  /// Achieved occupancy in percent, bytes to and from device memory, and nanoseconds.
  static constexpr std::array kMetrics{"sm__warps_active.avg.pct_of_peak_sustained_active", "dram__bytes.sum",
                                       "gpu__time_duration.sum"};

  /// `chip` is CUPTI's name, such as "GH100". Throws RunError.
  explicit MetricPlan(const std::string& chip);

  std::span<const std::uint8_t> configImage() const { return configImage_; }
  /// How many times a kernel must run for all the counters to be read.
  std::size_t passes() const;
  std::array<double, kMetrics.size()> evaluate(std::span<const std::uint8_t> counterData, std::size_t range) const;

 private:
  std::shared_ptr<CUpti_Profiler_Host_Object> host_;
  std::vector<std::uint8_t> configImage_;
};

}  // namespace isobar::profiler
