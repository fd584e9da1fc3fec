#include "profiler/ladder/evidence.h"

#include <algorithm>

#include "engine/exec/timing.h"
#include "profiler/advice/readings.h"
#include "profiler/trace/totals.h"

namespace isobar::profiler {
namespace {

using Figures = std::vector<engine::Metric>;
constexpr double kMega = 1e6;

/// Returns the names of the kernels launched, in order.
std::vector<std::string> addTraced(Session& session, Figures& figures) {
  session.startTracing();
  session.advance(1);
  const wire::Record record = session.takeActivity();
  session.stopTracing();
  std::map<wire::EventType::Kind, Tally> sums;
  std::vector<std::string> launches;
  double launchCalls = 0;
  for (const Event& event : unpackEvents(record.activity().events())) {
    if (event.step == 0) continue;
    const wire::EventType& type = record.activity().new_types(static_cast<int>(event.type));
    sums[type.kind()].add(
        {.count = 1, .totalNs = static_cast<std::uint64_t>(event.durationNs()), .bytes = event.bytes});
    if (type.kind() == wire::EventType::KERNEL) launches.push_back(type.name());
    if (type.kind() == wire::EventType::API_CALL && type.name().find("Launch") != std::string::npos) ++launchCalls;
  }
  const auto timeIn = [&](wire::EventType::Kind kind) { return static_cast<double>(sums[kind].totalNs); };
  const double kernelNs = timeIn(wire::EventType::KERNEL);
  if (kernelNs == 0) return {};
  double fewestBytes = 0;
  for (const std::string& kernel : launches) fewestBytes += session.executor().kernel(kernel).spec.bytes;
  figures.push_back({"fewest_bytes", "Calculated traffic", "MB", fewestBytes / kMega});
  if (!session.executor().isGpu()) {
    figures.push_back({"busy_threads", "Threads at work", "", timeIn(wire::EventType::THREAD_SPAN) / kernelNs});
    return launches;
  }
  const double copyNs = timeIn(wire::EventType::COPY);
  figures.push_back({"launch_calls", "Launch calls", "", launchCalls});
  figures.push_back({"copied", "Copied", "MB", static_cast<double>(sums[wire::EventType::COPY].bytes) / kMega});
  figures.push_back({"copying", "GPU time in copies", "%", 100 * copyNs / (copyNs + kernelNs)});
  return launches;
}

void addCounted(Session& session, std::size_t launches, Figures& figures) {
  const wire::Counters basic = session.countLaunches(MetricSet::Basic, launches);
  if (basic.kernels().empty()) return;
  double bytes = 0;
  double nanoseconds = 0;
  double occupied = 0;
  for (const wire::KernelCounters& launch : basic.kernels()) {
    bytes += launch.dram_bytes();
    nanoseconds += launch.duration_ns();
    occupied += launch.duration_ns() * launch.achieved_occupancy();
  }
  figures.push_back({"dram_traffic", "DRAM traffic", "MB", bytes / kMega});
  figures.push_back({"occupancy", "Achieved occupancy", "%", 100 * occupied / nanoseconds});
}

/// These take several passes, so only each kernel's first launch is read, and stands for its others.
void addReplayed(Session& session, const std::vector<std::string>& launches, Figures& figures) {
  std::ptrdiff_t needed = 0;
  for (const std::string& kernel : launches)
    needed = std::max(needed, std::ranges::find(launches, kernel) - launches.begin() + 1);
  const wire::Counters first = session.countLaunches(MetricSet::Traffic, needed);
  const auto total = [&](const char* metric) {
    double sum = 0;
    for (const std::string& kernel : launches) {
      const auto launch = std::ranges::find(first.kernels(), kernel, &wire::KernelCounters::kernel);
      if (launch != first.kernels().end() && launch->details().contains(metric)) sum += launch->details().at(metric);
    }
    return sum;
  };
  if (total(kLoadRequests) > 0)
    figures.push_back({"sectors_a_request", "Sectors a warp's load", "", total(kLoadSectors) / total(kLoadRequests)});
  if (total(kSectorsFromL2) > 0)
    figures.push_back({"l2_traffic", "L1 misses", "MB", 32 * total(kSectorsFromL2) / kMega});
  if (total(kWarpCycles) > 0)
    figures.push_back({"barrier_stalls", "Time at barriers", "%", 100 * total(kBarrierCycles) / total(kWarpCycles)});
}

}  // namespace

std::vector<engine::Metric> evidenceOf(Session& session, const std::vector<std::string>& wanted) {
  Figures figures = session.facts().traits;
  const auto reshaped = std::ranges::count_if(session.executor().kernels(), [](const engine::Kernel& kernel) {
    return kernel.shape != kernel.spec.defaultShape;
  });
  figures.push_back({"reshaped", "Kernels reshaped", "", static_cast<double>(reshaped)});
  const std::vector<std::string> launches = addTraced(session, figures);
  if (!session.executor().isGpu() || launches.empty()) return figures;
  const auto wants = [&](const char* key) { return std::ranges::count(wanted, key) > 0; };
  if (wants("dram_traffic") || wants("occupancy")) addCounted(session, launches.size(), figures);
  if (wants("sectors_a_request") || wants("l2_traffic") || wants("barrier_stalls"))
    addReplayed(session, launches, figures);
  if (wants("bank_conflicts")) {
    const wire::Counters first = session.countLaunches(MetricSet::Detailed, 1);
    if (const auto share = first.kernels().empty() ? std::nullopt : Readings(first.kernels(0)).bankConflicts)
      figures.push_back({"bank_conflicts", "Shared accesses repeated", "%", 100 * *share});
  }
  return figures;
}

engine::Timing timeWholeSteps(Session& session, double budgetSeconds) {
  const std::int64_t steps = session.stepsLasting(0.01);
  const auto clock = engine::Executor::create(engine::chooseDevice("serial"));
  engine::Timing timing = engine::timeInterleaved(*clock, {[&] { session.advance(steps); }},
                                                  {.budgetSeconds = budgetSeconds, .hopelessSeconds = 0.5})
                              .front();
  timing.seconds /= static_cast<double>(steps);
  return timing;
}

double timeTransfers(Session& session) {
  engine::Executor& executor = session.executor();
  const std::optional<engine::DeviceArray> result = session.workload().result();
  const std::size_t inputBytes = session.facts().inputBytes;
  if (!executor.isGpu() || !result || inputBytes > executor.freeBytes() / 2) return 0;
  const engine::Buffer input = executor.allocate(inputBytes);
  std::vector<std::byte> host(std::max(inputBytes, result->bytes()));
  const auto transfer = [&] {
    executor.copy(input.data(), host.data(), inputBytes);
    executor.copy(host.data(), result->data, result->bytes());
  };
  return engine::timeInterleaved(executor, {transfer}, {.budgetSeconds = 0.1}).front().seconds;
}

}  // namespace isobar::profiler
