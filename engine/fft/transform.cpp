#include "engine/fft/transform.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/fft/exact_roots.h"
#include "engine/fft/gpu_code.h"
#include "engine/fft/stockham.h"
#include "engine/fft/tables.h"

namespace isobar::engine::fft {
namespace {

constexpr int kOutput = -1;
constexpr int kPointsInATile = 16384;

/// Where each step writes: the output where that is free and large enough, and otherwise one of two buffers.
struct Route {
  std::vector<int> destinations;
  std::array<std::int64_t, 2> workReals{};

  explicit Route(const Steps& steps) : destinations(steps.size(), kOutput) {
    for (auto step = std::ssize(steps) - 2; step >= 0; --step) {
      const std::int64_t reals = steps[step].outputReals();
      if (destinations[step + 1] != kOutput && reals <= steps.back().outputReals()) continue;
      const int buffer = destinations[step] = destinations[step + 1] == 0 ? 1 : 0;
      workReals[buffer] = std::max(workReals[buffer], reals);
    }
  }
};

template <class Real>
StepView<Real> prebuiltView(int length, const Keep& keep) {
  const ExactRoots roots(length);
  std::vector<Complex<Real>> twiddles(length);
  for (int span = 1; span < length; span *= mainRadix(length)) {
    const int radix = radixAt(length, span);
    for (int j = 0; j < span; ++j) {
      for (int r = 1; r < radix; ++r) {
        const Wide root = roots(length / span / radix * r * j);
        twiddles[StockhamStage<1>{span}.twiddleIndex(r, j)] = {static_cast<Real>(root.real()),
                                                               static_cast<Real>(root.imag())};
      }
    }
  }
  const void* kept = keep(twiddles.data(), twiddles.size() * sizeof(Complex<Real>));
  return {.lines = 1, .twiddles = static_cast<const Complex<Real>*>(kept)};
}

/// "1234 points as 2 × 617 by Rader's algorithm in radices 7, 8, 11"
std::string passText(const StepPlan& plan) {
  const std::span radices(plan.inner.radices, plan.inner.count);
  const std::string sides = plan.outer.count > 0 ? fmt::format("{} × {}", plan.outer.length, plan.columns) : "";
  const char* core = plan.core == kRader       ? " by Rader's algorithm"
                     : plan.core == kBluestein ? " by Bluestein's algorithm"
                                               : "";
  const std::string blocks =
      plan.block.cluster > 1 ? fmt::format(", each shared by {} blocks", plan.block.cluster) : "";
  return fmt::format("{} points{}{}{}{}{}", plan.length, sides.empty() ? "" : " as " + sides, core,
                     radices.empty()       ? ""
                     : radices.size() == 1 ? " in radix "
                                           : " in radices ",
                     fmt::join(radices, ", "), blocks);
}

/// Tiles from `least` items, up to those that would leave a thread with none.
void offerTiles(KernelSpec& spec, int least, int usual, int threads) {
  const auto most = static_cast<int>(std::clamp<std::int64_t>(spec.items / threads, 1, 16384));
  std::set<int> tiles{spec.defaultShape.x = usual};
  for (int tile = least; tile <= most; tile *= 2) tiles.insert(tile);
  Axis& axis = spec.axes.emplace_back(Axis{"x", {}, std::to_string(usual)});
  for (const int tile : tiles) axis.values.push_back(std::to_string(tile));
}

std::string stepText(const Step& step) {
  constexpr std::array kTexts{"",
                              "each line cut or padded, and multiplied by a table",
                              "a real signal's spectrum repacked",
                              "real numbers made complex",
                              "the real parts",
                              "a real signal's spectrum made whole",
                              "each frequency summed over every sample",
                              "the samples put in bit-reversed order",
                              "one stage of Cooley and Tukey's algorithm",
                              "one stage of Stockham's algorithm"};
  return step.plan.kind == kPass ? (step.plan.core == kFilter ? "filters of " : "lines of ") + passText(step.plan)
                                 : kTexts[step.plan.kind];
}

}  // namespace

template <class Real>
Transform<Real>::Transform(Executor& executor, const Problem& problem, const Response& response, Method method,
                           bool isTunable)
    : executor_(executor), problem_(problem), approach_(executor.device(), problem, sizeof(Real), method) {
  setResponse(response);
  approach_.isFused ? addFusedKernel(isTunable) : addStepKernels(isTunable);
}

template <class Real>
void Transform<Real>::setResponse(const Response& response) {
  if (approach_.isFused) return void(fused_.emplace(problem_, response));
  executor_.synchronize();
  tables_.clear();
  views_.clear();
  const Keep keep = [this](const void* table, std::size_t bytes) {
    executor_.copy(tables_.emplace_back(executor_.allocate(bytes)).data(), table, bytes);
    return tables_.back().data();
  };
  for (const Step& step : approach_.steps) {
    views_.push_back(approach_.isPrebuilt ? prebuiltView<Real>(problem_.length, keep)
                                          : viewOf<Real>(step, approach_.target, response, keep));
    views_.back().lines *= problem_.batch;
  }
}

template <class Real>
KernelSpec Transform<Real>::describe(const Step& step) const {
  const auto batch = static_cast<double>(problem_.batch);
  const bool isPass = step.plan.kind == kPass;
  const bool isGpu = executor_.isGpu();
  KernelSpec spec{.name = step.name,
                  .summary = fmt::format("One trip through memory: {}.", stepText(step)),
                  .itemName = !isPass ? "elements"
                              : isGpu ? "lines"
                                      : "vectors of lines",
                  .items = step.lines * problem_.batch * (isPass ? 1 : step.plan.itemsInLine()),
                  .bytes = batch * sizeof(Real) * static_cast<double>(step.inputReals() + step.outputReals()),
                  .flops = batch * step.flops()};
  spec.sourceFile = !isPass ? "engine/fft/elementwise.h"
                    : isGpu ? "engine/fft/block_pass.h"
                            : "engine/fft/cpu_kernels.cpp";
  spec.sourceSymbol = !isPass ? "computeItem" : isGpu ? "innerStage" : "butterflies";
  return spec;
}

template <class Real>
void Transform<Real>::addFusedKernel(bool isTunable) {
  KernelSpec spec = describe({problem_.operation == Operation::Filter ? "filter" : "fft"});
  std::vector<std::string> texts;
  for (const Step& step : approach_.steps) {
    texts.push_back(stepText(step));
    spec.flops += static_cast<double>(problem_.batch) * step.flops();
  }
  spec.summary = fmt::format("Whole transforms, kept in the cache: {}.", fmt::join(texts, "; then "));
  spec.itemName = "transforms";
  spec.bytes = static_cast<double>(problem_.batch * sizeof(Real) * (problem_.inputReals() + problem_.outputReals()));
  spec.tunable = isTunable;
  const int together = fused_.value().leastTile();
  offerTiles(spec, together, std::max(1, kPointsInATile / problem_.points() / together) * together,
             executor_.device().units);
  spec.tile = fused_.value().tile();
  spec.scratchBytes = fused_.value().scratchBytes();
  kernels_.push_back(&executor_.addKernel(std::move(spec)));
}

template <class Real>
void Transform<Real>::addStepKernels(bool isTunable) {
  const Steps& steps = approach_.steps;
  const Route route(steps);
  destinations_ = route.destinations;
  for (const std::int64_t reals : route.workReals)
    work_.push_back(reals > 0 ? executor_.allocate(sizeof(Real) * reals * problem_.batch) : Buffer());

  // Steps of one name share a kernel.
  std::vector<KernelSpec> specs;
  std::vector<StepPlan> plans;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    if (step > 0 && steps[step].name == steps[step - 1].name) continue;
    const StepPlan& plan = plans.emplace_back(steps[step].plan);
    KernelSpec& spec = specs.emplace_back(describe(steps[step]));
    spec.tunable = isTunable;
    if (executor_.isGpu()) continue;
    const int lanes = approach_.target.lanes;
    spec.items = cpuItems(views_[step], lanes);
    offerTiles(spec, 1, std::max(1, kPointsInATile / (plan.kind == kPass ? lanes * plan.length : 4)),
               executor_.device().units);
    spec.tile = cpuCodeFor<Real>(cpuVectorBytes()).step;
    spec.scratchBytes = laneScratchBytes(steps, cpuVectorBytes());
  }
#if ISOBAR_HAS_CUDA
  if (approach_.isPrebuilt) describePrebuiltKernel<Real>(problem_.length, specs[0]);
  if (!approach_.isPrebuilt && executor_.isGpu()) describePlannedKernels(plans, approach_.target, specs);
#endif
  auto next = specs.begin();
  for (const Step& step : steps) {
    const bool isShared = !kernels_.empty() && kernels_.back()->spec.name == step.name;
    kernels_.push_back(isShared ? kernels_.back() : &executor_.addKernel(std::move(*next++)));
  }
}

template <class Real>
void Transform<Real>::run(const Real* input, Real* output) {
  if (fused_) {
    const FusedView<Real> view = fused_->view(input, output);
    return executor_.launch(*kernels_[0], &view);
  }
  for (std::size_t step = 0; step < views_.size(); ++step) {
    StepView<Real>& view = views_[step];
    view.from = step == 0 ? input : views_[step - 1].to;
    view.to = destinations_[step] == kOutput ? output : work_[destinations_[step]].template data<Real>();
    executor_.launch(*kernels_[step], &view);
  }
}

template <class Real>
double Transform<Real>::bytesFor(const Device& device, const Problem& problem, Method method) {
  const Approach approach(device, problem, sizeof(Real), method);
  const Route route(approach.steps);
  const auto work = static_cast<double>(route.workReals[0] + route.workReals[1]);
  // While a chirp's spectrum is made, the host holds a few more copies of it.
  const double tables =
      2.0 * static_cast<double>(longTableElements(approach.steps)) * (approach.target.isGpu ? 1 : 2.5);
  return sizeof(Real) * (tables + work * static_cast<double>(approach.isFused ? 2 * device.units : problem.batch));
}

template class Transform<float>;
template class Transform<double>;

}  // namespace isobar::engine::fft
