#include "engine/fft/block_plan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <tuple>

#include "engine/fft/block_layout.h"
#include "engine/fft/prefetch.h"

namespace isobar::engine::fft {
namespace {

constexpr int kWarp = 32;
constexpr int kSchedulers = 4;
constexpr int kRegistersInALane = 512;
// On the smallest multiprocessor.
constexpr int kMostWarps = 32;
constexpr int kMostBlocks = 16;

// These were measured on Hopper.
constexpr int kUsualBlockBytes = 16 << 10;
constexpr int kSharedPercent = 45;  // Loads under way are held in the L1 cache, which is what shared memory leaves.

int ceilingOf(int count, int each) { return (count + each - 1) / each; }

int largestRadix(const StepPlan& plan) {
  return std::max({1, std::ranges::max(plan.outer.radices), std::ranges::max(plan.inner.radices)});
}

/// The warps for which a multiprocessor has registers, by a fit to what the compiler takes.
int mostWarps(const StepPlan& plan, const Target& target) {
  const int values = std::max(largestRadix(plan), plan.block.readsInFirstStage ? 1 : target.lanes);
  const int registers = target.realBytes == 8 ? 5 * values + 28 : 2 * values + (plan.core == kNoCore ? 28 : 36);
  return std::min(kMostWarps, kRegistersInALane / (ceilingOf(registers, 8) * 8) * kSchedulers);
}

/// Of a multiprocessor's memory, the driver keeps 1 KiB for each block.
int fittingBlocks(const StepPlan& plan, const Target& target) {
  const int reserved = 8 * target.lanes;
  return (target.room + reserved) / (plan.block.lines * plan.room + reserved);
}

/// A stage reads main memory if its threads take half a cache line in a run. Writes must be longer, or aligned.
void fuseEnds(StepPlan& plan, const Target& target) {
  const Chain& inner = plan.inner;
  const bool convolves = plan.core != kNoCore;
  int firstRun = 0;
  int lastRun = 0;
  if (inner.count > (convolves ? 1 : 0) && plan.core != kRader) {
    firstRun = inner.spans[0];
    lastRun = convolves ? inner.spans[0] * plan.outer.length : inner.length / inner.radices[inner.count - 1];
  }
  if (plan.outer.count > 0) firstRun = plan.outer.spans[0] * plan.columns;
  const bool must = plan.block.cluster > 1 || plan.core == kBluestein;
  const bool writesWell = plan.run > 1 ? lastRun > 0 : lastRun >= target.lanes || 2 * lastRun == target.lanes;
  const bool repacks = plan.isReal && !plan.isInverse;
  plan.block.readsInFirstStage = must || (plan.across > 1 ? firstRun > 0 : 2 * firstRun >= target.lanes);
  plan.block.writesInLastStage = !repacks && (must || writesWell);
}

int linesInBlock(const StepPlan& plan, const Target& target) {
  if (plan.block.cluster > 1) return 1;
  const int elements = std::max(kUsualBlockBytes / 2 / target.realBytes, 2 * kWarp * largestRadix(plan));
  const int filling = std::max(1, std::min(elements, target.room) / plan.room);
  if (plan.across == 1) return filling;
  // Two blocks should share a multiprocessor, but not by reading less than a sector at a time.
  const int fitting = target.room / plan.room;
  const int most = std::max(fitting / 2, std::min(fitting, target.lanes / 4));
  return static_cast<int>(std::bit_floor<unsigned>(std::min(std::max(2 * target.lanes, filling), most)));
}

/// A block lasts as long as its busiest thread, so the best size leaves few idle in each stage's last round.
int threadsInBlock(StepPlan plan, const Target& target) {
  const int leavingCache = std::max(2, target.room * kSharedPercent / 100 / plan.block.lines / plan.room);
  int best = kWarp;
  double leastTime = INFINITY;
  for (int warps = 1; warps <= mostWarps(plan, target); ++warps) {
    plan.block.threads = warps * kWarp;
    const auto timeOf = [&](int butterflies, int radix) {
      return ceilingOf(plan.block.lines * butterflies, plan.block.threads)
             * (butterflyOperations(radix) + kOperationsInATrip * radix);
    };
    double time = ceilingOf(plan.block.lines * plan.length, plan.block.threads);
    for (int stage = 0; stage < plan.outer.count; ++stage)
      time += timeOf(outerButterflies(plan, stage), plan.outer.radices[stage]);
    for (int stage = 0; stage < plan.inner.count; ++stage)
      time += timeOf(innerButterflies(plan, stage), plan.inner.radices[stage]) * (plan.core == kNoCore ? 1 : 2);
    time *= (1 + 0.005 * warps) / std::min(residentBlocks(plan, target), leavingCache);
    if (time < leastTime) std::tie(leastTime, best) = std::pair(time, plan.block.threads);
  }
  return best;
}

/// Some groups of neighbouring threads in one stage, and the first element that each takes.
class Accesses {
 public:
  template <class At>
  Accesses(const StepPlan& plan, const Target& target, int butterflies, double elements, const At& at)
      : banks_(target.lanes), elements_(elements) {
    constexpr int kGroups = 13;
    const int threads = plan.block.lines * butterflies;
    const int groups = ceilingOf(threads, banks_);
    for (int group = 0; group < std::min(groups, kGroups); ++group) {
      const int first =
          banks_ * (groups <= kGroups ? group : (group * (groups - 1) + group * group) / kGroups % groups);
      for (int thread = first; thread < first + banks_; ++thread) {
        const Butterfly own = at(thread);
        places_.push_back({own.line, own.row, own.column / plan.headLength(), own.column});
      }
    }
  }

  double elements() const { return elements_; }

  double turns(const StepPlan& plan) const {
    int turns = 0;
    for (auto place = places_.begin(); place < places_.end();) {
      std::array<std::uint8_t, 16> counts{};
      for (int thread = 0; thread < banks_; ++thread, ++place) {
        const auto& [line, row, head, column] = *place;
        ++counts[(line * plan.room + row * plan.rowPitch + head * plan.block.headPad + column) & (banks_ - 1)];
      }
      turns += std::ranges::max(counts);
    }
    return elements_ * turns * banks_ / static_cast<double>(places_.size());
  }

 private:
  int banks_;
  double elements_;
  std::vector<std::array<unsigned, 4>> places_;
};

/// Stages, each with the orders in which it may take its butterflies: a row at a time, or else across the rows.
class BankModel {
 public:
  BankModel(StepPlan plan, const Target& target) {
    const bool convolves = plan.core != kNoCore;
    for (int stage = 0; stage < plan.outer.count; ++stage) {
      const double elements = plan.length * (stage == 0 && plan.block.readsInFirstStage ? 1 : 2);
      add(-1).emplace_back(plan, target, outerButterflies(plan, stage), elements,
                           [&](int i) { return outerButterfly(plan, stage, i); });
    }
    for (int stage = 0; stage < plan.inner.count; ++stage) {
      for (const bool isBack : {false, true}) {
        if (isBack && !(convolves && stage + 1 < plan.inner.count)) continue;
        const int ends = readsSamples(plan, stage, isBack) + writesResults(plan, stage, isBack);
        std::vector<Accesses>& orders = add(stage);
        for (int order = 0; order < (plan.outer.count > 0 ? 2 : 1); ++order) {
          plan.block.rowsFirst = order << stage;
          orders.emplace_back(plan, target, innerButterflies(plan, stage),
                              plan.outer.length * plan.inner.length * (2 - ends),
                              [&](int i) { return innerButterfly(plan, stage, isBack, i, 0); });
        }
      }
    }
  }

  /// As a multiple of the fewest. Sets the orders that give it.
  double turns(StepPlan& plan) const {
    double turns = 1;
    double fewest = 1;
    plan.block.rowsFirst = 0;
    for (const auto& [stage, orders] : stages_) {
      const double along = orders.front().turns(plan);
      const double across = orders.size() > 1 ? orders.back().turns(plan) : INFINITY;
      if (across < along) plan.block.rowsFirst |= 1 << stage;
      turns += std::min(along, across);
      fewest += orders.front().elements();
    }
    return turns / fewest;
  }

 private:
  std::vector<Accesses>& add(int innerStage) {
    return stages_.emplace_back(innerStage, std::vector<Accesses>()).second;
  }

  std::vector<std::pair<int, std::vector<Accesses>>> stages_;
};

/// Tries each padding of heads and rows together, and then of lines.
StepPlan padded(const StepPlan& bare, const Target& target, double& leastCost) {
  const BankModel model(bare, target);
  const int blocks = residentBlocks(bare, target);
  StepPlan best = bare;
  const auto consider = [&](int headPad, int rowPad, int linePad) {
    StepPlan plan = bare;
    plan.block.headPad = headPad;
    plan.rowPitch += headPad * plan.block.heads / plan.block.cluster + rowPad;
    plan.room = plan.outer.length * plan.rowPitch + linePad;
    const double waste = 0.2 * plan.room / bare.room + 0.5 * blocks / residentBlocks(plan, target);
    if (fittingBlocks(plan, target) == 0 || 1 + waste >= leastCost) return;
    const double cost = model.turns(plan) + waste;
    if (cost < leastCost) std::tie(leastCost, best) = std::pair(cost, plan);
  };
  const bool takesLinesFirst = bare.across > 1 && bare.block.lines > 1;
  for (int headPad = 0; headPad < (bare.block.heads > 1 ? target.lanes : 1); ++headPad) {
    for (int rowPad = 0; rowPad < (bare.outer.count > 0 ? target.lanes : 1); ++rowPad) {
      const bool triesLines =
          bare.block.lines > 1 && (bare.outer.count == 0 || (takesLinesFirst && headPad + rowPad < 3));
      for (int linePad = 0; linePad < (triesLines ? target.lanes : 1); ++linePad) consider(headPad, rowPad, linePad);
    }
  }
  return best;
}

}  // namespace

StepPlan inBlocks(StepPlan plan, const Target& target) {
  fuseEnds(plan, target);
  BlockPlan& block = plan.block;
  block.lines = linesInBlock(plan, target);
  block.threads = threadsInBlock(plan, target);
  if (plan.across == 1 && block.cluster == 1) {
    block.prefetchAhead = std::min(target.multiprocessors * residentBlocks(plan, target) / 2,
                                   kPrefetchedBytes / (block.lines * plan.fromLength * 2 * target.realBytes));
  }
  if (!target.isPadded) return plan;

  StepPlan best = plan;
  double leastCost = INFINITY;
  for (int stage = 0; stage < std::max(1, plan.inner.count - 1) && block.heads < target.lanes; ++stage) {
    if (plan.inner.count > 1) block.heads *= plan.inner.radices[stage];
    const double before = leastCost;
    const StepPlan tried = padded(plan, target, leastCost);
    if (leastCost < before) best = tried;
    if (block.cluster > 1) break;
  }
  return best;
}

StepPlan withThreads(StepPlan plan, int threads, const Target& target) {
  BlockPlan& block = plan.block;
  if (plan.across == 1 && block.cluster == 1)
    block.lines = std::clamp(block.lines * threads / block.threads, 1, target.room / plan.room);
  block.threads = threads;
  return plan;
}

int residentBlocks(const StepPlan& plan, const Target& target) {
  return std::clamp(
      std::min(fittingBlocks(plan, target), mostWarps(plan, target) / ceilingOf(plan.block.threads, kWarp)), 1,
      kMostBlocks);
}

double bankTurns(const StepPlan& plan, const Target& target) {
  StepPlan tried = plan;
  return BankModel(plan, target).turns(tried);
}

}  // namespace isobar::engine::fft
