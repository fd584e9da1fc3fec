#include "profiler/advice/readings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace isobar::profiler {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 16> kStalls{{
    {"long_scoreboard", "waiting for global or local memory"},
    {"short_scoreboard", "waiting for shared memory or a special function"},
    {"barrier", "waiting at __syncthreads"},
    {"wait", "waiting out an instruction's fixed latency"},
    {"not_selected", "ready, but another warp was chosen"},
    {"math_pipe_throttle", "its arithmetic unit was busy"},
    {"lg_throttle", "the queue for global and local memory was full"},
    {"mio_throttle", "the queue for shared memory was full"},
    {"tex_throttle", "the texture queue was full"},
    {"no_instruction", "waiting for its next instruction to be fetched"},
    {"branch_resolving", "waiting for a branch's target"},
    {"dispatch_stall", "the dispatcher was busy"},
    {"drain", "finishing its stores before it could exit"},
    {"imc_miss", "waiting for a constant"},
    {"membar", "waiting at a memory fence"},
    {"sleeping", "asleep"},
}};

std::string stallMetric(std::string_view reason) {
  return fmt::format("smsp__average_warps_issue_stalled_{}_per_issue_active.ratio", reason);
}

/// Reads every figure through `get`, so that one description serves to list the metrics and to interpret them.
template <class Get>
void interpret(Readings& readings, Get get) {
  const auto percent = [&](const std::string& name) {
    const std::optional<double> value = get(name);
    return value ? std::optional(*value / 100) : std::nullopt;
  };
  const auto count = [&](const std::string& name) { return get(name + ".sum").value_or(0); };
  readings.dramThroughput = percent("dram__throughput.avg.pct_of_peak_sustained_elapsed");
  readings.smThroughput = percent("sm__throughput.avg.pct_of_peak_sustained_elapsed");
  readings.l1HitRate = percent("l1tex__t_sector_hit_rate.pct");
  readings.l2HitRate = percent("lts__t_sector_hit_rate.pct");
  for (const auto& [operation, access] : {std::pair{"ld", &readings.loads}, {"st", &readings.stores}}) {
    const double sectors = count(fmt::format("l1tex__t_sectors_pipe_lsu_mem_global_op_{}", operation));
    const double requests = count(fmt::format("l1tex__t_requests_pipe_lsu_mem_global_op_{}", operation));
    const auto used = percent(fmt::format("smsp__sass_average_data_bytes_per_sector_mem_global_op_{}.pct", operation));
    if (requests > 0) *access = {sectors / requests, used};
  }
  const double conflicts = count("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld")
                           + count("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st");
  const double passes = count("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld")
                        + count("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st");
  if (passes > 0) readings.bankConflicts = conflicts / passes;
  for (const auto& [letter, flops] : {std::pair{'f', &readings.fp32Flops}, {'d', &readings.fp64Flops}}) {
    for (const auto& [operation, each] : {std::pair{"fma", 2}, {"add", 1}, {"mul", 1}}) {
      *flops += each * count(fmt::format("smsp__sass_thread_inst_executed_op_{}{}_pred_on", letter, operation));
    }
  }
  double waiting = 0;
  for (const auto& [reason, meaning] : kStalls) {
    if (const double warps = get(stallMetric(reason)).value_or(0); warps > 0)
      waiting += readings.stalls.emplace_back(reason, warps).second;
  }
  for (auto& stall : readings.stalls) stall.second /= waiting;
  std::ranges::sort(readings.stalls, std::greater(), &std::pair<std::string, double>::second);
}

}  // namespace

Readings::Readings(const wire::KernelCounters& counters) {
  interpret(*this, [&](const std::string& name) {
    const auto found = counters.details().find(name);
    return found != counters.details().end() && std::isfinite(found->second) ? std::optional(found->second)
                                                                             : std::nullopt;
  });
}

std::vector<std::string> detailedMetrics() {
  std::vector<std::string> names;
  Readings unused{wire::KernelCounters()};
  interpret(unused, [&](const std::string& name) {
    names.push_back(name);
    return std::optional<double>();
  });
  return names;
}

std::string explainStall(const std::string& reason) {
  const auto* found = std::ranges::find(kStalls, reason, &std::pair<std::string_view, std::string_view>::first);
  return found == kStalls.end() ? reason : std::string(found->second);
}

}  // namespace isobar::profiler
