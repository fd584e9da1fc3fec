#include "engine/fft/fft.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/fft/display.h"
#include "engine/fft/options.h"
#include "engine/fft/peer.h"
#include "engine/fft/transform.h"

namespace isobar::engine::fft {
namespace {

/// Far above any rounding, even that of the plain sum.
constexpr double kPlainlyWrong = 1e-2;

/// Of one transform.
std::vector<Metric> traitsOf(const Approach& approach) {
  double operations = 0;
  double stages = 0;
  double sines = 0;
  for (const Step& step : approach.steps) {
    const StepPlan& plan = step.plan;
    operations += step.flops();
    stages += plan.kind == kPass ? plan.outer.count + plan.inner.count * (plan.core == kNoCore ? 1 : 2) : 1;
    // A chain's twiddles number its length less a butterfly's, in each stage but the last.
    for (int stage = 0; plan.computesTwiddles && stage + 1 < plan.inner.count; ++stage)
      sines += static_cast<double>(step.lines) * plan.outer.length * plan.inner.length
               * (1 - 1.0 / plan.inner.radices[stage]);
    if (plan.kind >= kRadix2Stage) sines += plan.itemsInLine();
  }
  return {{"operations", "Operations a transform", "", operations},
          {"trips", "Trips through memory", "", approach.isFused ? 1 : static_cast<double>(approach.steps.size())},
          {"stages", "Stages", "", stages},
          {"sines", "Sines a transform", "", sines}};
}

WorkloadFacts factsOf(const Device& device, const Options& options, int realBytes) {
  const Problem& problem = options.problem;
  const std::string name = options.settings.at("transform");
  const std::string sides =
      options.isImage ? fmt::format("{} by {}", problem.rows, problem.length) : std::to_string(problem.length);
  const bool isOwn =
      options.method == Method::Tuned || options.method == Method::Serial || options.method == Method::OpenMp;
  const std::string how = fmt::format("fp{}{}", 8 * realBytes, isOwn ? "" : ", " + options.settings.at(kVariant));
  WorkloadFacts facts{.title = fmt::format("{}, batch of {}, {}", problemText(problem), problem.batch, how),
                      .sizeKey = fmt::format("{}, {} x {}, {}", name, sides, problem.batch, how),
                      .usualSteps = options.input ? 1 : 20,
                      .workPerStep = static_cast<double>(problem.batch),
                      .rateKey = "transforms_per_s",
                      .rateUnit = "transforms/s",
                      .sizes = {{"size", "Length", "", static_cast<double>(problem.length)}},
                      .fields = fieldsOf(problem),
                      .settings = options.settings};
  if (options.isImage) facts.sizes.push_back({"rows", "Rows", "", static_cast<double>(problem.rows)});
  facts.sizes.push_back({"batch", "Batch", "", static_cast<double>(problem.batch)});
  if (!isPeer(options.method)) facts.traits = traitsOf(Approach(device, problem, realBytes, options.method));
  facts.traits.push_back({"points", "Points a step", "", static_cast<double>(problem.batch) * problem.points()});
  facts.inputBytes = realBytes * problem.inputReals() * problem.batch;
  return facts;
}

/// Each step transforms the same batch, so steps carry no state.
template <class Real>
class FftWorkload final : public Workload {
 public:
  FftWorkload(Executor& executor, const Options& options)
      : executor_(executor),
        facts_(factsOf(executor.device(), options, sizeof(Real))),
        outputShape_(options.outputShape),
        response_(options.response()),
        signals_(executor, options.problem, options.input ? &*options.input : nullptr) {
    if (isPeer(options.method)) {
      run_ = planPeer(executor, signals_, response_);
    } else {
      const auto transform = std::make_shared<Transform<Real>>(executor, options.problem, response_, options.method);
      run_ = [this, transform] { transform->run(signals_.input(), signals_.output()); };
    }
    run_();
  }

  const WorkloadFacts& facts() const override { return facts_; }
  void step(std::int64_t) override { run_(); }
  std::span<std::byte> state() override { return {}; }
  void check() override { executor_.synchronize(); }
  std::vector<Output> outputs() override {
    return {{"the output",
             {.actual = signals_.output(), .bytes = signals_.outputBytes()},
             sizeof(Real) * (isComplex() ? 2 : 1)}};
  }
  void clearOutputs() override { executor_.fill(signals_.output(), 0xff, signals_.outputBytes()); }
  std::vector<Metric> metrics() override { return {}; }
  std::vector<float> sample(int field, int) override { return sampleField(executor_, signals_, field); }

  std::vector<Metric> finalMetrics() override {
    const double error = signals_.relativeError(response_);
    if (std::isinf(error))
      throw RunError(fmt::format("The result is not finite in FP{}, though the input is.", 8 * sizeof(Real)));
    if (error > kPlainlyWrong)
      throw RunError(fmt::format("The transform is wrong: its relative error is {:.2g}.", error));
    return {{kRelativeError, "Relative L2 error", "", error}};
  }

  std::optional<DeviceArray> result() override {
    return DeviceArray{{outputShape_, &numberTypeOf<Real>(), isComplex()}, signals_.output()};
  }

 private:
  bool isComplex() const { return !signals_.problem().isReal || signals_.problem().operation != Operation::Inverse; }

  Executor& executor_;
  WorkloadFacts facts_;
  std::vector<std::int64_t> outputShape_;
  Response response_;
  SignalBatch<Real> signals_;
  std::function<void()> run_;
};

template <class Real>
std::unique_ptr<Workload> make(Executor& executor, const Options& options) {
  const Problem& problem = options.problem;
  const auto bytesFor = [&](std::int64_t batch) {
    Problem tried = problem;
    tried.batch = batch;
    // On a CPU the same memory holds the copies that are checked, and those of a file as it is read.
    const auto copies = static_cast<double>(batch + (executor.isGpu() ? 0 : options.input ? batch : 1));
    return sizeof(Real) * static_cast<double>(problem.inputReals() + problem.outputReals()) * copies
           + Transform<Real>::bytesFor(executor.device(), tried,
                                       isPeer(options.method) ? Method::Tuned : options.method);
  };
  const auto free = static_cast<double>(executor.freeBytes());
  if (bytesFor(problem.batch) <= free) return std::make_unique<FftWorkload<Real>>(executor, options);
  std::int64_t largest = 0;
  for (std::int64_t step = std::int64_t{1} << 31; step > 0; step /= 2)
    largest += largest + step < problem.batch && bytesFor(largest + step) <= free ? step : 0;
  throw MemoryError(
      fmt::format("A batch of {} of {} needs {} of {} memory and {} is free; {}.", problem.batch, problemText(problem),
                  bytesText(bytesFor(problem.batch)), executor.isGpu() ? "GPU" : "main", bytesText(free),
                  largest > 0 ? fmt::format("the largest that fits is {}", largest) : "no batch fits"),
      bytesFor(problem.batch) - free);
}

std::unique_ptr<Workload> create(Executor& executor, const Settings& settings) {
  const Options options(executor.device(), settings);
  return settings.text("precision") == "fp64" ? make<double>(executor, options) : make<float>(executor, options);
}

/// Every rung gets the batch that the plain sum can do, if it can do any.
Settings::Values forLadder(const Device& device, Settings::Values given) {
  Settings::Values foot = given;
  const bool canSum = foot["transform"].empty() || foot["transform"] == "fft";
  foot[kVariant] = "dft";
  const Problem problem = Options(device, Settings(parameters(), foot)).problem;
  if (!canSum || !isPlainSumBearable(device, problem.length, 1)) foot[kVariant] = "";
  given["batch"] = Options(device, Settings(parameters(), foot)).settings.at("batch");
  return given;
}

/// Powers of two, and between them smooth lengths, primes and their multiples.
std::vector<Settings::Values> survey(const Device& device, Settings::Values given) {
  const bool isImage = given["transform"].ends_with('2');
  const int longest = isImage ? 2048 : device.backend == Backend::Cuda ? 1 << 24 : 1 << 17;
  std::vector<Settings::Values> runs;
  for (const int length :
       {4,    8,    12,   16,   31,   60,   64,    100,   127,   256,   360,   509,     720,     1009,    1024,
        1234, 2039, 2880, 4093, 4096, 8191, 10000, 16384, 32768, 65536, 65537, 1 << 18, 1 << 20, 1 << 22, 1 << 24}) {
    if (length > longest) break;
    runs.push_back(
        {{"size", std::to_string(length)}, {"transform", given["transform"]}, {"precision", given["precision"]}});
  }
  return runs;
}

}  // namespace

std::string problemText(const Problem& problem) {
  const bool isImage = problem.rows > 1;
  const std::string name =
      problem.operation == Operation::Filter
          ? "filter"
          : fmt::format("{}{}fft", problem.operation == Operation::Inverse ? "i" : "", problem.isReal ? "r" : "");
  return isImage ? fmt::format("{}2 of {} × {}", name, problem.rows, problem.length)
                 : fmt::format("{} of length {}", name, problem.length);
}

WorkloadType workloadType() {
  return {.name = "fft",
          .summary = "A batch of Fourier transforms or filters, of any length",
          .example = "isobar run fft --size 1000 --batch 16384\n  isobar run fft --input x.npy --output y.npy",
          .parameters = parameters(),
          .variants = variants(),
          .create = create,
          .bench = bench,
          .infer = withFilePrecision,
          .forLadder = forLadder,
          .survey = survey};
}

}  // namespace isobar::engine::fft
