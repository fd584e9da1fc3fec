#include "profiler/advice/advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/text.h"
#include "profiler/advice/readings.h"
#include "profiler/trace/names.h"
#include "profiler/trace/statistics.h"

namespace isobar::profiler {
namespace {

constexpr int kWarp = 32;

double threadsOf(const wire::ShapeOption& option) {
  return static_cast<double>(option.shape().x()) * option.shape().y();
}
double idleLanes(const wire::ShapeOption& option) {
  return 1 - threadsOf(option) / (kWarp * std::ceil(threadsOf(option) / kWarp));
}

class KernelAdviser {
 public:
  KernelAdviser(const Recording& recording, const wire::KernelInfo& kernel)
      : kernel_(kernel),
        now_(kernel.current()),
        isOurs_(!isProgramTrace(recording.run())),
        units_(std::max(1, recording.run().device().units())),
        counters_(recording.findings().counters(kernel.name(), now_.shape())),
        readings_(counters_ ? *counters_ : wire::KernelCounters()) {}

  std::vector<Advice> advise() && {
    partialWarps();
    occupancy();
    tailWave();
    uncoalesced();
    bankConflicts();
    spills();
    return std::move(advice_);
  }

 private:
  /// The legal slider stop with the lowest cost, nearest in size among equals, if it is clearly below the present one.
  template <class Cost>
  std::optional<wire::Shape> bestStop(Cost cost) const {
    const wire::ShapeOption* best = &now_;
    const auto score = [&](const wire::ShapeOption& option) {
      return cost(option) + idleLanes(option) + 0.01 * std::abs(std::log2(threadsOf(option) / threadsOf(now_)));
    };
    for (const auto* stops : {&kernel_.along_x(), &kernel_.along_y()}) {
      for (const wire::ShapeOption& option : *stops)
        best = option.refusal().empty() && score(option) < score(*best) ? &option : best;
    }
    return score(*best) < score(now_) - 0.05 ? std::optional(best->shape()) : std::nullopt;
  }

  double waves(const wire::ShapeOption& option) const {
    return static_cast<double>(option.blocks()) / (std::max(1.0, 1.0 * option.blocks_per_sm()) * units_);
  }

  /// The share of the GPU that stands empty. One wave that reaches every multiprocessor has no tail.
  double emptyShare(const wire::ShapeOption& option) const {
    if (option.blocks() < units_) return 1 - static_cast<double>(option.blocks()) / units_;
    return waves(option) <= 1 ? 0 : 1 - waves(option) / std::ceil(waves(option));
  }

  void partialWarps() {
    if (idleLanes(now_) < 0.1) return;
    advice_.push_back({"partial_warps", "The block is not a whole number of warps",
                       fmt::format("{} threads leave {:.0f}% of the lanes of their warps idle. Use a multiple of 32.",
                                   threadsOf(now_), 100 * idleLanes(now_)),
                       idleLanes(now_), bestStop([](const wire::ShapeOption&) { return 0; })});
  }

  void occupancy() {
    const double busiest = std::max(readings_.dramThroughput.value_or(0), readings_.smThroughput.value_or(0));
    if (now_.occupancy() > 0.5 || busiest >= 0.6) return;
    std::string limiter = now_.limited_by();
    std::ranges::replace(limiter, '_', ' ');
    const auto toTry = limiter == "registers" ? capRegisters(-1) : std::nullopt;
    advice_.push_back(
        {"occupancy", "Occupancy is limited by " + limiter,
         fmt::format(
             "{} blocks of {} threads, {} registers each and {} shared, fill {:.0f}% of a multiprocessor{}. More warps "
             "would hide more latency.",
             now_.blocks_per_sm(), threadsOf(now_), kernel_.registers(), engine::bytesText(now_.shared_bytes()),
             100 * now_.occupancy(),
             busiest > 0 ? fmt::format(", and neither memory nor arithmetic is over {:.0f}% busy", 100 * busiest) : ""),
         0.5 * (1 - now_.occupancy()) * (1 - busiest),
         toTry ? toTry : bestStop([](const wire::ShapeOption& option) { return -option.occupancy(); })});
  }

  void tailWave() {
    if (emptyShare(now_) < 0.25) return;
    const bool isTooFew = now_.blocks() < units_;
    advice_.push_back(
        {"tail_wave", isTooFew ? "There are too few blocks to fill the GPU" : "The last wave of blocks is mostly empty",
         isTooFew
             ? fmt::format("{} blocks leave {} of {} multiprocessors idle.", now_.blocks(), units_ - now_.blocks(),
                           units_)
             : fmt::format("{} blocks, {} at a time on each of {} multiprocessors, make {:.2f} waves.{}", now_.blocks(),
                           now_.blocks_per_sm(), units_, waves(now_), isOurs_ ? " The SM map shows the tail." : ""),
         emptyShare(now_), bestStop([this](const wire::ShapeOption& option) { return emptyShare(option); })});
  }

  void uncoalesced() {
    for (const auto& [kind, access] : {std::pair{"loads", readings_.loads}, {"stores", readings_.stores}}) {
      const double used = access.bytesUsed.value_or(1);
      const double sectors = access.sectorsPerRequest.value_or(0);
      if (used > 0.55 || sectors < 7.5) continue;  // A broadcast uses little of its sector too, but touches only one.
      advice_.push_back({"uncoalesced", fmt::format("Global {} are not coalesced", kind),
                         fmt::format("A warp's request touches {:.1f} sectors and uses {:.0f}% of their bytes. Let "
                                     "neighbouring threads use neighbouring addresses.",
                                     sectors, 100 * used),
                         1 - used,
                         bestStop([](const wire::ShapeOption& option) { return option.shape().x() < kWarp ? 1 : 0; })});
    }
  }

  void bankConflicts() {
    const double share = readings_.bankConflicts.value_or(0);
    if (share < 0.4) return;
    advice_.push_back({"bank_conflicts", "Shared memory has bank conflicts",
                       fmt::format("{:.0f}% of its passes repeat an access, so each takes {:.1f}. Pad the rows of the "
                                   "tile, or change the stride.",
                                   100 * share, 1 / (1 - share)),
                       0.7 * share});
  }

  void spills() {
    if (kernel_.local_bytes() == 0) return;
    advice_.push_back({"spills", "Registers spill to local memory",
                       fmt::format("Each thread keeps {} in memory beside its {} registers. Raise the cap on "
                                   "registers, or index arrays only by constants.",
                                   engine::bytesText(kernel_.local_bytes()), kernel_.registers()),
                       std::min(0.6, 0.5 * kernel_.local_bytes() / (4.0 * std::max(1, kernel_.registers()))),
                       capRegisters(1)});
  }

  /// The present shape with the next higher (+1) or lower (-1) cap on registers, if there is one.
  std::optional<wire::Shape> capRegisters(int direction) const {
    const auto declared = std::ranges::find(kernel_.axes(), "max_registers", &wire::Axis::name);
    if (declared == kernel_.axes().end()) return std::nullopt;
    const engine::Axis axis = fromWire(*declared);
    const engine::BlockShape shape = fromWire(now_.shape());
    const auto index = std::ranges::find(axis.values, shape.valueOf(axis)) - axis.values.begin() + direction;
    return index >= 0 && index < std::ssize(axis.values) ? std::optional(toWire(shape.with(axis, axis.values[index])))
                                                         : std::nullopt;
  }

  const wire::KernelInfo& kernel_;
  const wire::ShapeOption& now_;
  bool isOurs_;
  int units_;
  const wire::KernelCounters* counters_;
  Readings readings_;
  std::vector<Advice> advice_;
};

}  // namespace

std::vector<Advice> adviseOnKernel(const Recording& recording, const wire::KernelInfo& kernel) {
  // The rules count in NVIDIA's warps.
  return kernel.current().has_occupancy() && recording.run().device().backend() != "hip"
             ? KernelAdviser(recording, kernel).advise()
             : std::vector<Advice>();
}

std::vector<Advice> adviseOnRange(const Recording& recording, TimeSpan range, const std::stop_token& stop) {
  if (!isGpu(recording.run().device())) return {};
  double kernelNs = 0;
  double spanNs = 0;  // Within steps alone: the waiting between them is the pace's.
  for (const StepRun& run : recording.steps().runs()) {
    if (run.count != 1 || run.span.endNs < range.startNs || run.span.startNs > range.endNs) continue;
    kernelNs += static_cast<double>(run.kernelNs);
    spanNs += static_cast<double>(run.span.endNs - run.span.startNs);
  }
  // Another program has no steps. Its launch gaps are the short ones; in the long ones its host does other work.
  const bool hasSteps = !isProgramTrace(recording.run());
  Tally pageable;
  for (const DeviceUse& use : deviceUse(recording, range, stop)) {
    pageable.addOne(use.pageableNs, use.pageableBytes);
    kernelNs += hasSteps ? 0 : static_cast<double>(use.kernelNs);
    spanNs += hasSteps ? 0 : static_cast<double>(use.kernelNs + use.shortGapsNs);
  }

  std::vector<Advice> advice;
  if (const double idle = spanNs > 0 ? 1 - kernelNs / spanNs : 0; idle >= 0.25) {
    advice.push_back({"launch_gaps", "The GPU waits between launches",
                      fmt::format("{} it is idle {:.0f}% of the time: the kernels are shorter than a launch. Use a "
                                  "larger problem, {}or fewer kernels.",
                                  hasSteps ? "Within these steps" : "Counting only gaps of under 100 µs,", 100 * idle,
                                  hasSteps ? "" : "a CUDA graph "),
                      idle});
  }
  const auto copyNs = static_cast<double>(pageable.totalNs);
  if (copyNs > 0.1 * (kernelNs + copyNs)) {
    advice.push_back(
        {"pageable_copies", "Copies use pageable host memory",
         fmt::format("{} took {}, beside {} of kernels. Pinned memory (cudaMallocHost) is faster, and lets copies "
                     "overlap kernels.",
                     engine::bytesText(pageable.bytes), engine::durationText(copyNs), engine::durationText(kernelNs)),
         copyNs / (kernelNs + copyNs)});
  }
  return advice;
}

void rank(std::vector<Advice>& advice) { std::ranges::stable_sort(advice, std::greater(), &Advice::weight); }

}  // namespace isobar::profiler
