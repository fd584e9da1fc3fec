#include "engine/fft/line_plan.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_map>

namespace isobar::engine::fft {
namespace {

/// In trips through the chip's own memory. A prime's arithmetic grows with it, and a CPU has few registers.
double stageCost(int radix, const Target& target) {
  const double unevenness = 1e-5 * radix * radix;  // Decides between equal costs.
  if (target.isGpu) return 1 + 1.0 * butterflyOperations(radix) / radix / kOperationsInATrip + unevenness;
  return 1 + radix / (splitOf(radix) == radix ? 12.0 : 64.0) + (radix > 10 ? 0.3 : 0) + unevenness;
}

/// Larger primes are too dear for a length that is free to choose.
bool hasOnlySmallPrimes(int length) {
  for (const int prime : {2, 3, 5, 7, 11, 13}) {
    while (length % prime == 0) length /= prime;
  }
  return length == 1;
}

/// Remembers the best first radix of each length, since the lengths that a convolution tries share most of their
/// factors.
class ChainFinder {
 public:
  explicit ChainFinder(const Target& target) : target_(target) {
    for (const int radix : target.radices) stageCosts_.push_back(stageCost(radix, target));
  }

  /// Infinite if the length is not smooth.
  double costOf(int length) { return length == 1 ? 0 : bestFor(length).first; }

  /// A CPU's largest radix comes last, where there are no twiddles. A GPU's first is its number of heads, which should
  /// fill the banks.
  Chain chainOf(int length, int first = 1) {
    Chain chain{length, first > 1 ? 1 : 0, {first > 1 ? first : 0}};
    for (int rest = length / first; rest > 1; rest /= chain.radices[chain.count++])
      chain.radices[chain.count] = bestFor(rest).second;
    const std::span radices(chain.radices, chain.count);
    std::ranges::sort(radices.subspan(first > 1 ? 1 : 0), {}, [&](int radix) {
      return !target_.isGpu ? radix : -radix - (radix % target_.lanes == 0 ? 100 : 0);
    });
    for (int stage = 0, span = length; stage < chain.count; ++stage) chain.spans[stage] = span /= radices[stage];
    return chain;
  }

  /// A cluster's blocks take equal shares of the first stage's butterflies, and of its results. The more of those each
  /// has, the longer the runs that it writes. 0 if no radix will do.
  int firstRadixIn(int cluster, int length) {
    std::pair<double, int> best{INFINITY, 0};
    for (const int radix : target_.radices) {
      if (radix % cluster != 0 || length % (radix * cluster) != 0) continue;
      const double shortness = std::max(1.0, 1.0 * target_.lanes * cluster / radix);
      best = std::min(best, {stageCost(radix, target_) + costOf(length / radix) + 0.3 * shortness, radix});
    }
    return best.second;
  }

 private:
  std::pair<double, int> bestFor(int length) {
    if (const auto known = best_.find(length); known != best_.end()) return known->second;
    std::pair<double, int> best{INFINITY, length};
    for (std::size_t index = 0; index < stageCosts_.size(); ++index) {
      const int radix = target_.radices[index];
      if (length % radix == 0) best = std::min(best, {stageCosts_[index] + costOf(length / radix), radix});
    }
    return best_[length] = best;
  }

  const Target& target_;
  std::vector<double> stageCosts_;
  std::unordered_map<int, std::pair<double, int>> best_;
};

StepPlan passOf(const Chain& outer, int columns, const Target& target) {
  const int length = outer.length * columns;
  return {.length = length,
          .fromLength = length,
          .toLength = length,
          .columns = columns,
          .computesTwiddles = target.computesTwiddles,
          .outer = outer};
}

/// In the fewest blocks that hold it; none if it does not fit.
std::optional<StepPlan> withInner(StepPlan plan, Core core, int points, ChainFinder& chains, const Target& target) {
  plan.core = core;
  const int most = plan.outer.count == 0 && core != kRader ? target.largestCluster : 1;
  for (int& cluster = plan.block.cluster; cluster <= most; cluster *= 2) {
    plan.rowPitch = points / cluster + (core == kRader ? 1 : 0);
    plan.room = plan.outer.length * plan.rowPitch;
    const int first = plan.room > target.room ? 0 : cluster > 1 ? chains.firstRadixIn(cluster, points) : 1;
    if (first == 0) continue;
    plan.inner = chains.chainOf(points, first);
    return plan;
  }
  return std::nullopt;
}

}  // namespace

Target Target::cpu(int realBytes, int vectorBytes) {
  return {.radices = CpuRadices::kAll, .lanes = vectorBytes / realBytes, .room = 4400};
}

Target Target::gpu(int realBytes, std::size_t sharedBytesPerBlock, int architecture, int multiprocessors) {
  constexpr int kHopper = 90;
  const std::span<const int> radices = GpuRadices::kAll;
  return {.isGpu = true,
          .radices = radices.first(radices.size() - (realBytes == 8 ? 2 : 0)),
          .lanes = 64 / realBytes,
          .room = static_cast<int>(sharedBytesPerBlock / 2 / realBytes),
          .realBytes = realBytes,
          .architecture = architecture,
          .largestCluster = architecture >= kHopper ? 8 : 1,
          .multiprocessors = architecture >= kHopper ? multiprocessors : 0,
          .isPadded = true};
}

int butterflyOperations(int radix) {
  const int parts = splitOf(radix);
  const int each = radix / parts;
  if (each == 1) return radix == 2 ? 4 : (radix - 1) * (radix + 4);
  const int twiddles = each % parts == 0 ? (parts - 1) * (each - 1) - (radix % 4 == 0 ? 1 : 0) : 0;
  return parts * butterflyOperations(each) + each * butterflyOperations(parts) + 3 * twiddles;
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
  const int mostPoints = target.room * target.largestCluster;
  if (length > mostPoints) return std::nullopt;
  const int rough = length / target.smoothPart(length);
  if (rough == 1) return planImage(1, length, target);

  ChainFinder chains(target);
  const StepPlan pass = passOf(chains.chainOf(length / rough), rough, target);
  std::optional<StepPlan> best;
  double leastCost = INFINITY;
  const auto consider = [&](Core core, int points) {
    const double cost = chains.costOf(points) * points;
    const std::optional<StepPlan> tried =
        cost < leastCost ? withInner(pass, core, points, chains, target) : std::nullopt;
    const double whole = tried ? cost * (tried->block.cluster > 1 ? 1.2 : 1) : INFINITY;
    if (whole < leastCost) std::tie(leastCost, best) = std::pair(whole, tried);
  };
  if (primeFactors(rough).size() == 1 && target.smoothPart(rough - 1) == rough - 1) consider(kRader, rough - 1);
  for (int points = 2 * rough - 1; points <= std::min(5 * rough / 2, mostPoints); ++points) {
    if (hasOnlySmallPrimes(points)) consider(kBluestein, points);
  }
  return best;
}

std::optional<StepPlan> planImage(int rows, int length, const Target& target) {
  if (rows * length > target.room * target.largestCluster || target.smoothPart(rows * length) != rows * length)
    return std::nullopt;
  ChainFinder chains(target);
  return withInner(passOf(chains.chainOf(rows), length, target), kNoCore, length, chains, target);
}

}  // namespace isobar::engine::fft
