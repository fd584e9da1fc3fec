#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

/// NVIDIA's names for the metrics behind Readings.
std::vector<std::string> detailedMetrics();

// Counts that can be summed over the launches of a step.
inline constexpr const char* kLoadRequests = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum";
inline constexpr const char* kLoadSectors = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum";
inline constexpr const char* kSectorsFromL2 = "l1tex__m_xbar2l1tex_read_sectors.sum";
inline constexpr const char* kWarpCycles = "smsp__warps_active.sum";
inline constexpr const char* kBarrierCycles = "smsp__warps_issue_stalled_barrier.sum";
inline std::vector<std::string> trafficMetrics() {
  return {kLoadRequests, kLoadSectors, kSectorsFromL2, kWarpCycles, kBarrierCycles};
}

/// What the detailed counters of one launch say. Shares run from 0 to 1. A figure is absent where the chip lacks
/// its counter, or the kernel does nothing of the kind.
struct Readings {
  struct Access {
    std::optional<double> sectorsPerRequest;  ///< 32-byte sectors that a warp's instruction touches.
    std::optional<double> bytesUsed;          ///< The share of each sector that the threads asked for.
  };

  explicit Readings(const wire::KernelCounters& counters);

  std::optional<double> dramThroughput;  ///< Of the hardware's peak.
  std::optional<double> smThroughput;
  std::optional<double> l1HitRate;
  std::optional<double> l2HitRate;
  Access loads;
  Access stores;
  std::optional<double> bankConflicts;  ///< The share of shared memory's passes that are repeats.
  double fp32Flops = 0;
  double fp64Flops = 0;
  /// Why warps waited, as shares of all their waiting, largest first.
  std::vector<std::pair<std::string, double>> stalls;
};

/// What it means for a warp to stall for this reason.
std::string explainStall(const std::string& reason);

}  // namespace isobar::profiler
