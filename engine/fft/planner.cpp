#include "engine/fft/planner.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "engine/fft/block_plan.h"

namespace isobar::engine::fft {
namespace {

/// Up to this, a CPU's lanes hold a transform each. Beyond it they hold parts of one, which then stays in the cache.
constexpr int kLongestInLanes = 1024;

/// Transforms along one axis, of `lines` lines that each lie beside `width` - 1 others.
struct Axis {
  int length = 1;
  int width = 1;
  std::int64_t lines = 1;
  bool isInverse = false;
};

class Planner {
 public:
  Planner(const Problem& problem, const Target& target) : problem_(problem), target_(target) {}

  Steps plan() && {
    if (problem_.operation != Operation::Filter) {
      addTransform(problem_.operation == Operation::Inverse);
    } else if (auto line = oneTrip(problem_.length); line && problem_.rows == 1 && !line->core && line->length > 1) {
      line->core = kFilter;
      addPass(*line, 1, 1);
    } else {
      addTransform(false);
      add(kMultiply, problem_.points(), problem_.points(), {}).factors = Step::Factors::Filter;
      addTransform(true);
    }
    std::map<std::string, int> counts;
    for (const Step& step : steps_) ++counts[step.name];
    std::map<std::string, int> seen;
    for (Step& step : steps_) step.name += counts[step.name] > 1 ? std::to_string(++seen[step.name]) : "";
    return std::move(steps_);
  }

 private:
  void addTransform(bool isInverse) {
    const Axis rows{problem_.length, 1, problem_.rows, isInverse};
    const Axis columns{problem_.rows, problem_.frequencies(), 1, isInverse};
    if (problem_.rows == 1) return problem_.isReal ? addReal(rows) : addAxis(rows);
    const bool suitsLanes = target_.isGpu || (problem_.points() <= kLongestInLanes && problem_.batch >= target_.lanes);
    if (auto image = planImage(problem_.rows, problem_.length, target_); image && suitsLanes && !problem_.isReal) {
      image->isInverse = isInverse;
      return addPass(*image, 1, isInverse ? 1.0 / problem_.points() : 1);
    }
    if (isInverse) addAxis(columns);
    problem_.isReal ? addReal(rows) : addAxis(rows);
    if (!isInverse) addAxis(columns);
  }

  /// An even length is transformed as half as many complex numbers, and an odd one as if it were complex.
  void addReal(Axis axis) {
    const int frequencies = axis.length / 2 + 1;
    if (axis.length % 2 == 1) {
      add(axis.isInverse ? kMirror : kWiden, axis.isInverse ? frequencies : axis.length, axis.length, axis);
      addAxis(axis);
      add(axis.isInverse ? kRealPart : kMultiply, axis.length, axis.isInverse ? axis.length : frequencies, axis);
      return;
    }
    axis.length /= 2;
    if (auto line = oneTrip(axis.length, 2 * kLongestInLanes); line && line->block.cluster == 1) {
      line->isReal = 1;
      line->isInverse = axis.isInverse;
      (axis.isInverse ? line->fromLength : line->toLength) = frequencies;
      return addPass(*line, axis.lines, axis.isInverse ? 1.0 / axis.length : 1);
    }
    if (axis.isInverse) add(kRepack, frequencies, axis.length, axis);
    addAxis(axis);
    if (!axis.isInverse) add(kRepack, axis.length, frequencies, axis);
  }

  /// For lines that lie one after another.
  std::optional<StepPlan> oneTrip(int length, int longestInLanes = kLongestInLanes) const {
    const std::optional<StepPlan> line = planLine(length, target_);
    if (!line || target_.isGpu) return line;
    const int smooth = target_.smoothPart(length);
    const bool fillsLanes = problem_.batch * problem_.rows >= target_.lanes;
    const bool splitsBadly = (smooth < length ? smooth : length / target_.lanes) < target_.lanes;
    return splitsBadly || (fillsLanes && line->room <= longestInLanes) ? line : std::nullopt;
  }

  int longestColumn() const { return target_.isGpu ? target_.room / 9 : 2048; }

  /// As few factors as fit, as even as may be, and if possible multiples of the lanes.
  void splitSmooth(int length, int leastParts, std::vector<int>& factors) const {
    if (length == 1) return;
    const double parts = std::max<double>(leastParts, std::ceil(std::log(length) / std::log(longestColumn()) - 1e-9));
    int best = 1;
    double leastCost = INFINITY;
    for (int factor = 2; factor <= std::min(length, longestColumn()); ++factor) {
      if (length % factor != 0) continue;
      const auto waste = [&](int lines) { return std::ceil(1.0 * lines / target_.lanes) * target_.lanes / lines; };
      const double cost = std::abs(std::log(factor) - std::log(length) / parts)
                          + (parts > 1 ? 4 * (waste(factor) + waste(length / factor)) : 0);
      if (cost < leastCost) std::tie(leastCost, best) = std::pair(cost, factor);
    }
    factors.push_back(best);
    splitSmooth(length / best, 1, factors);
  }

  /// The lengths of an axis's passes; none if it has a prime that does not fit on chip.
  std::vector<int> split(const Axis& axis) const {
    const auto line = axis.width == 1 ? oneTrip(axis.length) : planLine(axis.length, target_);
    if (line && (axis.width == 1 || line->room * line->block.cluster <= longestColumn())) return {axis.length};
    const int smooth = target_.smoothPart(axis.length);
    const int rough = axis.length / smooth;
    std::vector<int> factors = rough > 1 && planLine(rough, target_) ? std::vector{rough} : primeFactors(rough);
    for (const int factor : factors) {
      const bool starvesLanes = !target_.isGpu && axis.length / factor * axis.width < target_.lanes;
      if (starvesLanes || !planLine(factor, target_)) return {};
    }
    splitSmooth(smooth, rough > 1 ? 1 : 2, factors);
    return factors;
  }

  /// Each pass is a stage of Stockham's algorithm, with a whole line as its butterfly.
  void addAxis(const Axis& axis) {
    const std::vector<int> factors = split(axis);
    if (factors.empty()) addBluestein(axis);
    int done = 1;
    for (const int factor : factors) {
      StepPlan plan = planLine(factor, target_).value();
      plan.across = axis.length / factor * axis.width;
      plan.run = done * axis.width;
      plan.width = axis.width;
      plan.isInverse = axis.isInverse;
      addPass(plan, axis.lines * plan.across, 1);
      done *= factor;
    }
    if (axis.isInverse) steps_.back().scale = 1.0 / axis.length;
  }

  void addBluestein(const Axis& axis) {
    int points = (2 * axis.length / 256 + 1) * 256;
    while (primeFactors(points).back() > 7) points += 256;
    const auto multiply = [&](int from, int to, Step::Factors factors) {
      Step& step = add(kMultiply, from, to, axis);
      step.factors = factors;
      step.chirpLength = axis.length;
    };
    multiply(axis.length, points, Step::Factors::Chirp);
    addAxis({points, axis.width, axis.lines, false});
    multiply(points, points, Step::Factors::ChirpSpectrum);
    addAxis({points, axis.width, axis.lines, true});
    multiply(points, axis.length, Step::Factors::Chirp);
  }

  void addPass(StepPlan plan, std::int64_t lines, double scale) {
    if (target_.isGpu) plan = inBlocks(plan, target_);
    steps_.push_back({plan.core == kFilter ? "filter" : "fft", plan, lines, scale});
  }

  Step& add(StepKind kind, int fromLength, int length, const Axis& axis) {
    Step& step = steps_.emplace_back(elementwiseStep(kind, fromLength, length));
    step.plan.width = axis.width;
    step.plan.isInverse = axis.isInverse;
    step.lines = axis.lines;
    return step;
  }

  const Problem& problem_;
  const Target& target_;
  Steps steps_;
};

}  // namespace

std::int64_t Step::inputReals() const {
  return lines * plan.fromLength * (plan.kind == kPass ? 1 : plan.width) * (plan.kind == kWiden ? 1 : 2);
}

std::int64_t Step::outputReals() const {
  return lines * plan.toLength * (plan.kind == kPass ? 1 : plan.width) * (plan.kind == kRealPart ? 1 : 2);
}

/// A transform counts as 5 N log2 N, by the usual convention.
double Step::flops() const {
  const double outer = std::log2(plan.outer.length);
  const double inner = std::log2(plan.inner.length) * (plan.core == kNoCore ? 1 : 2);
  const double perLine = plan.kind == kPass ? 5 * (plan.length * outer + plan.outer.length * inner * plan.inner.length)
                         : plan.kind == kPlainSum                            ? 8.0 * plan.length * plan.length
                         : plan.kind >= kRadix2Stage || plan.kind <= kRepack ? 5.0 * plan.length * plan.width
                                                                             : 0;
  return static_cast<double>(lines) * perLine;
}

Step elementwiseStep(StepKind kind, int fromLength, int length) {
  constexpr std::array kNames{"",       "multiply", "repack",      "widen",       "realPart",
                              "mirror", "plainSum", "bitReversal", "radix2Stage", "stockhamStage"};
  return {kNames[kind], {.kind = kind, .length = length, .fromLength = fromLength, .toLength = length}};
}

Steps planSteps(const Problem& problem, const Target& target) { return Planner(problem, target).plan(); }

}  // namespace isobar::engine::fft
