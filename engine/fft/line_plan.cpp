#include "engine/fft/line_plan.h"

#include <algorithm>
#include <cmath>

namespace isobar::engine::fft {
namespace {

/// In trips through the chip's own memory. A prime's arithmetic grows with it, and a CPU has few registers.
double stageCost(int radix, const Target& target) {
  const bool isPrime = splitOf(radix) == radix;
  return 1 + radix / (isPrime ? 12.0 : 64.0) + (!target.isGpu && radix > 10 ? 0.3 : 0);
}

struct CostedChain {
  Chain chain;
  double cost = 0;
};

/// The largest radix comes last, where there are no twiddles. The cost is infinite if the length is not smooth.
CostedChain cheapestChain(int length, const Target& target, int largest = 1 << 30) {
  if (length == 1) return {};
  CostedChain best{.cost = INFINITY};
  for (const int radix : target.radices) {
    if (radix > largest || length % radix != 0) continue;
    CostedChain tried = cheapestChain(length / radix, target, radix);
    tried.cost += stageCost(radix, target) + 1e-5 * radix * radix;  // Of equal costs, the most even.
    if (tried.cost >= best.cost || tried.chain.count == kMostStages) continue;
    for (int stage = 0; stage < tried.chain.count; ++stage) tried.chain.spans[stage] *= radix;
    tried.chain.spans[tried.chain.count] = 1;
    tried.chain.radices[tried.chain.count++] = radix;
    tried.chain.length = length;
    best = tried;
  }
  return best;
}

StepPlan passOf(const Chain& outer, int columns, const Target& target) {
  const int length = outer.length * columns;
  return {.length = length,
          .fromLength = length,
          .toLength = length,
          .columns = columns,
          .computesTwiddles = target.computesTwiddles,
          .outer = outer};
}

/// A pitch that is a multiple of 8 gets one more element. Radix 2 reads 16 neighbours in its last stages, and keeps
/// them together.
StepPlan withInner(StepPlan plan, Core core, const Chain& inner, const Target& target) {
  plan.core = core;
  plan.inner = inner;
  const int crowded = target.radices.back() == 2 ? 16 : 8;
  for (int stage = inner.count - 1, pitch = 1, pads = 0;
       target.isPadded && stage > 0 && pads < std::ssize(plan.padEvery); --stage) {
    pitch *= inner.radices[stage];
    if (pitch % crowded != 0) continue;
    plan.padEvery[pads++] = inner.spans[stage - 1];
    ++pitch;
  }
  plan.rowPitch = plan.placeOf(inner.length) + (core == kRader ? 1 : 0);
  plan.room = plan.outer.length * plan.rowPitch | (target.isPadded ? 1 : 0);
  return plan;
}

}  // namespace

Target Target::cpu(int realBytes, int vectorBytes) {
  return {.radices = CpuRadices::kAll, .lanes = vectorBytes / realBytes, .room = 4400};
}

Target Target::gpu(int realBytes, std::size_t sharedBytesPerBlock) {
  const std::span<const int> radices = GpuRadices::kAll;
  return {.isGpu = true,
          .radices = radices.first(radices.size() - (realBytes == 8 ? 3 : 0)),  // In FP64 the largest would spill.
          .lanes = 64 / realBytes,
          .room = static_cast<int>(sharedBytesPerBlock / 2 / realBytes),
          .isPadded = true};
}

int Target::smoothPart(int length) const {
  int rest = length;
  for (const int radix : radices) {
    while (rest % radix == 0) rest /= radix;
  }
  return length / rest;
}

std::vector<int> primeFactors(int number) {
  std::vector<int> primes;
  for (int prime = 2; prime <= number / prime; ++prime) {
    for (; number % prime == 0; number /= prime) primes.push_back(prime);
  }
  if (number > 1) primes.push_back(number);
  return primes;
}

std::optional<StepPlan> planLine(int length, const Target& target) {
  if (length > target.room) return std::nullopt;
  const int rough = length / target.smoothPart(length);
  if (rough == 1) return planImage(1, length, target);

  // The two parts are coprime, so they are the sides of an image with no twiddles between them.
  const StepPlan pass = passOf(cheapestChain(length / rough, target).chain, rough, target);
  std::optional<StepPlan> best;
  double leastCost = INFINITY;
  const auto consider = [&](Core core, int points) {
    if (target.smoothPart(points) != points) return;
    const auto [chain, cost] = cheapestChain(points, target);
    const StepPlan tried = withInner(pass, core, chain, target);
    if (cost * points >= leastCost || tried.room > target.room) return;
    leastCost = cost * points;
    best = tried;
  };
  if (primeFactors(rough).size() == 1) consider(kRader, rough - 1);
  for (int points = 2 * rough; points <= std::min(5 * rough / 2, target.room); points += 2)
    consider(kBluestein, points);
  return best;
}

std::optional<StepPlan> planImage(int rows, int length, const Target& target) {
  if (rows * length > target.room || target.smoothPart(rows * length) != rows * length) return std::nullopt;
  const StepPlan plan = withInner(passOf(cheapestChain(rows, target).chain, length, target), kNoCore,
                                  cheapestChain(length, target).chain, target);
  return plan.room <= target.room ? std::optional(plan) : std::nullopt;
}

}  // namespace isobar::engine::fft
