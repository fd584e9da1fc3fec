#include "profiler/tuner/tuner.h"

#include <algorithm>
#include <numeric>
#include <thread>
#include <utility>

#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "profiler/tuner/search.h"
#include "profiler/tuner/trial_bench.h"

namespace isobar::profiler {
namespace {

using engine::BlockShape;
using Shapes = std::vector<BlockShape>;

constexpr std::size_t kInterleaved = 8;  // Shapes timed together, which is also how results stream.
constexpr std::size_t kSmallSpace = 64;  // One this small is always tried whole, whatever the budget.
constexpr std::size_t kFinalists = 6;
constexpr std::size_t kCountedTogether = 64;

void announceReference(const TuningJob& job) {
  wire::Record reference;
  reference.mutable_trying()->add_shapes();
  job.sink(reference);
}

class Tuner {
 public:
  explicit Tuner(const TuningJob& job)
      : job_(job), request_(job.request), bench_(job.executor, job.workload, [&job] { announceReference(job); }) {
    result_.set_is_search(request_.shapes().empty());
    if (keepsJournal()) {
      for (const wire::Trial& trial : job.store.readJournal()) remember(trial);
      result_.set_resumed(std::max<std::ptrdiff_t>(0, std::ssize(trials_) - request_.known_size()));
    }
    for (const wire::Trial& trial : request_.known()) {
      if (!find(trial.kernel(), fromWire(trial.shape())) && keepsJournal()) job.store.appendToJournal(trial);
      remember(trial);
    }
  }

  void run() {
    announce({}, {});
    for (const auto& [key, trial] : trials_) send(trial);
    std::vector<std::string> kernels(request_.kernels().begin(), request_.kernels().end());
    for (const engine::Kernel& kernel : job_.executor.kernels()) {
      if (request_.kernels().empty() && kernel.spec.tunable) kernels.push_back(kernel.spec.name);
    }
    if (result_.is_search()) {
      searchAll(kernels);
    } else {
      sweep(kernels.front());
    }
    result_.set_was_cancelled(job_.isCancelled());
    result_.set_seconds(engine::secondsSince(startNs_));
    wire::Record last;
    *last.mutable_tuned() = result_;
    job_.sink(last);
  }

 private:
  bool keepsJournal() const { return result_.is_search() && !request_.discards_winners(); }
  const engine::Kernel& kernelNamed(const std::string& name) const { return job_.executor.kernel(name); }

  wire::Trial* find(const std::string& kernel, const BlockShape& shape) {
    const auto found = trials_.find({kernel, shapeText(shape)});
    return found == trials_.end() ? nullptr : &found->second;
  }
  void remember(const wire::Trial& trial) { trials_[{trial.kernel(), shapeText(trial.shape())}] = trial; }
  void send(const wire::Trial& trial) const {
    wire::Record message;
    *message.mutable_trial() = trial;
    job_.sink(message);
  }
  void record(const wire::Trial& trial) {
    remember(trial);
    if (keepsJournal()) job_.store.appendToJournal(trial);
    send(trial);
  }
  void announce(const std::string& kernel, const Shapes& shapes, bool isTiming = false) const {
    wire::Record message;
    message.mutable_trying()->set_is_timing(isTiming);
    message.mutable_trying()->set_kernel(kernel);
    for (const BlockShape& shape : shapes) *message.mutable_trying()->add_shapes() = toWire(shape);
    job_.sink(message);
  }

  /// The trials of a kernel that passed, fastest first.
  std::vector<const wire::Trial*> passed(const std::string& kernel) const {
    std::vector<const wire::Trial*> good;
    for (auto entry = trials_.lower_bound({kernel, ""}); entry != trials_.end() && entry->first.first == kernel;
         ++entry) {
      if (entry->second.outcome() == wire::Trial::OK) good.push_back(&entry->second);
    }
    std::ranges::sort(good, {}, &wire::Trial::time_ns);
    return good;
  }

  /// Checks and times the shapes that have no trial yet. Returns false if it was cancelled.
  bool attempt(const std::string& kernel, Shapes shapes) {
    std::erase_if(shapes, [&](const BlockShape& shape) { return find(kernel, shape) != nullptr; });
    if (const engine::Kernel& own = kernelNamed(kernel); own.spec.precompile) {
      Shapes legal;
      std::ranges::copy_if(shapes, std::back_inserter(legal),
                           [&, bare = engine::Kernel{own.spec}](const BlockShape& shape) {
                             return job_.executor.plan(bare, shape).refusal.empty();
                           });
      announce(kernel, {});
      own.spec.precompile(legal);
    }
    const std::size_t together = request_.one_by_one() ? 1 : kInterleaved;
    for (std::size_t first = 0; first < shapes.size() && !job_.isCancelled(); first += together) {
      attemptTogether(kernel, std::span(shapes).subspan(first, std::min(together, shapes.size() - first)));
    }
    return !job_.isCancelled();
  }

  void attemptTogether(const std::string& kernel, std::span<const BlockShape> shapes) {
    Shapes good;
    std::vector<wire::Trial> untimed;
    for (const BlockShape& shape : shapes) {
      announce(kernel, {shape});
      const wire::Trial trial = bench_.check(kernel, shape, [&] { announce(kernel, {shape}); });
      if (trial.outcome() == wire::Trial::OK) {
        good.push_back(shape);
        untimed.push_back(trial);
        continue;
      }
      record(trial);
      if (trial.outcome() == wire::Trial::CRASHED) job_.executor.synchronize();  // Throws if the device is spoilt.
    }
    if (good.empty()) return;
    engine::TimingPlan plan{.sampleSeconds = 100e-6, .budgetSeconds = 0.01, .quietEnough = 0.01};
    if (const auto best = passed(kernel); result_.is_search() && !best.empty())
      plan.hopelessSeconds = 1.3e-9 * best.front()->time_ns();
    announce(kernel, good, true);
    const std::vector<engine::Timing> timings = bench_.time(kernel, good, plan);
    for (std::size_t i = 0; i < good.size(); ++i) recordTimed(untimed[i], timings[i]);
  }

  void recordTimed(wire::Trial trial, const engine::Timing& timing) {
    trial.set_time_ns(1e9 * timing.seconds);
    trial.set_noise(timing.noise);
    record(trial);
  }

  /// The fastest few were the luckiest too, so they run again, for longer, beside the baseline. Those times
  /// replace their first ones, so that the verdict agrees with the chart.
  void chooseWinner(const std::string& kernel, const BlockShape& baseline, std::size_t space, std::size_t tried) {
    const wire::Trial* usual = find(kernel, baseline);
    const bool baselineRuns = usual && usual->outcome() == wire::Trial::OK;
    Shapes finalists = baselineRuns ? Shapes{baseline} : Shapes{};
    for (const wire::Trial* trial : passed(kernel)) {
      if (finalists.size() < kFinalists && trial != usual) finalists.push_back(fromWire(trial->shape()));
    }
    if (finalists.empty()) return;
    announce(kernel, {});
    const auto timings = bench_.time(kernel, finalists, {.sampleSeconds = 400e-6, .budgetSeconds = 0.04});
    for (std::size_t i = 0; i < finalists.size(); ++i) recordTimed(*find(kernel, finalists[i]), timings[i]);
    std::size_t best = std::ranges::min_element(timings, {}, &engine::Timing::seconds) - timings.begin();
    if (baselineRuns && isTie(timings[0], timings[best])) best = 0;
    wire::Winner& winner = *result_.add_winners();
    winner.set_kernel(kernel);
    *winner.mutable_shape() = toWire(finalists[best]);
    winner.set_time_ns(1e9 * timings[best].seconds);
    *winner.mutable_baseline() = toWire(baseline);
    winner.set_baseline_ns(baselineRuns ? 1e9 * timings[0].seconds : 0);
    winner.set_space(space);
    winner.set_tried(tried);
  }

  void sweep(const std::string& kernel) {
    const BlockShape baseline = fromWire(request_.baseline());
    Shapes shapes;
    for (const wire::Shape& shape : request_.shapes()) shapes.push_back(fromWire(shape));
    if (!attempt(kernel, shapes) || !attempt(kernel, {baseline})) return;
    chooseWinner(kernel, baseline, shapes.size(), shapes.size());
    std::erase_if(shapes, [&](const BlockShape& shape) { return find(kernel, shape)->outcome() != wire::Trial::OK; });
    if (request_.with_counters() && job_.executor.isGpu()) addCounters(kernel, shapes);
  }

  void addCounters(const std::string& kernel, const Shapes& shapes) {
    try {
      for (auto first = shapes.begin(); first != shapes.end() && !job_.isCancelled();) {
        const auto last = first + std::min<std::ptrdiff_t>(kCountedTogether, shapes.end() - first);
        wire::Record message;
        *message.mutable_counters() = bench_.count(kernel, {std::exchange(first, last), last});
        // Launches back to back find their data in L2, so their traffic is not that of a step.
        for (wire::KernelCounters& warm : *message.mutable_counters()->mutable_kernels()) warm.clear_dram_bytes();
        job_.sink(message);
        for (const wire::KernelCounters& measured : message.counters().kernels()) {
          wire::Trial& trial = *find(kernel, fromWire(measured.shape()));
          trial.set_achieved_occupancy(measured.achieved_occupancy());
          send(trial);
        }
      }
    } catch (const engine::RunError& error) {
      result_.set_remark(error.what());
    }
  }

  void search(const std::string& kernel, double seconds) {
    const engine::Kernel& own = kernelNamed(kernel);
    const engine::Kernel bare{own.spec};
    // A built-in kernel's space is whatever can run. The user's is what they declared, so its limits are reported.
    Search search(own.spec.defaultShape, own.spec.axes, [&](const BlockShape& shape) {
      const engine::LaunchPlan plan = job_.executor.plan(bare, shape);
      return own.spec.precompile ? !plan.isExcluded : plan.refusal.empty();
    });
    const auto report = [&](const wire::Trial& trial) {
      search.report(fromWire(trial.shape()), trial.outcome() == wire::Trial::OK ? trial.time_ns() : INFINITY);
    };
    for (const auto& [key, trial] : trials_) {
      if (key.first == kernel) report(trial);
    }
    const std::int64_t startNs = engine::nowNs();
    const std::size_t batch =
        own.spec.precompile ? 6 * std::max(2U, std::thread::hardware_concurrency()) : kInterleaved;
    do {
      Shapes shapes = search.next(batch);
      // A compiler runs on every core, so a short line is topped up to keep them all busy.
      while (own.spec.precompile && shapes.size() < batch && search.tried() < search.size()) {
        std::ranges::copy(search.next(batch - shapes.size()), std::back_inserter(shapes));
      }
      if (shapes.empty()) break;
      if (!attempt(kernel, shapes)) return;
      for (const BlockShape& shape : shapes) report(*find(kernel, shape));
    } while (search.size() <= kSmallSpace || engine::secondsSince(startNs) < seconds);
    chooseWinner(kernel, own.spec.defaultShape, search.size(), search.tried());
  }

  /// A check takes a whole step, so the sizes along x of all the built-in kernels are checked side by side.
  void checkSizesTogether(const std::vector<std::string>& kernels) {
    std::vector<TunedShapes> rounds;
    for (const std::string& name : kernels) {
      const engine::Kernel bare{kernelNamed(name).spec};
      if (bare.spec.precompile || kernels.size() == 1) continue;
      std::size_t round = 0;
      for (const BlockShape& shape : shapesAlong(bare.spec.defaultShape, {bare.spec.axes.front()})) {
        if (find(name, shape) || !job_.executor.plan(bare, shape).refusal.empty()) continue;
        rounds.resize(std::max(rounds.size(), ++round));
        rounds[round - 1][name] = shape;
      }
    }
    for (const TunedShapes& round : rounds) {
      if (!job_.isCancelled()) bench_.checkTogether(round);
    }
  }

  void searchAll(const std::vector<std::string>& kernels) {
    checkSizesTogether(kernels);
    // Each kernel's part of the budget follows its part of a step's time, since that is where there is most to gain.
    std::vector<double> weights;
    for (const std::string& kernel : kernels) {
      if (!attempt(kernel, {kernelNamed(kernel).spec.defaultShape})) return;
      weights.push_back(std::max(find(kernel, kernelNamed(kernel).spec.defaultShape)->time_ns(), 1.0));
    }
    for (std::size_t i = 0; i < kernels.size() && !job_.isCancelled(); ++i) {
      const double share =
          weights[i] / std::accumulate(weights.begin() + static_cast<std::ptrdiff_t>(i), weights.end(), 0.0);
      const double left = request_.budget_seconds() - engine::secondsSince(startNs_);
      search(kernels[i], request_.budget_seconds() > 0 ? share * left : INFINITY);
    }
    if (job_.isCancelled()) return;
    confirm();
    if (keepsJournal()) job_.store.clearJournal();
  }

  void confirm() {
    TunedShapes winners;
    bool defaultsRun = result_.winners_size() > 0;
    for (const wire::Winner& winner : result_.winners()) {
      if (!sameShape(winner.shape(), winner.baseline())) winners[winner.kernel()] = fromWire(winner.shape());
      defaultsRun = defaultsRun && winner.baseline_ns() > 0;
    }
    if (defaultsRun) {
      const std::vector<engine::Timing> steps = bench_.timeSteps(winners);
      result_.set_default_step_ns(1e9 * steps[0].seconds);
      result_.set_tuned_step_ns(1e9 * steps[winners.empty() ? 0 : 1].seconds);
      if (isTie(steps[0], steps[1]) || steps[1].seconds > steps[0].seconds) winners.clear();
    }
    result_.set_is_confirmed(!winners.empty());
    if (request_.discards_winners()) return;
    TunedShapes stored = job_.store.load();
    for (const wire::Winner& winner : result_.winners()) stored.erase(winner.kernel());
    stored.insert(winners.begin(), winners.end());
    try {
      job_.store.save(stored);
      result_.set_is_stored(!winners.empty());
    } catch (const std::runtime_error& error) {
      result_.set_remark(error.what());
    }
  }

  const std::int64_t startNs_ = engine::nowNs();
  const TuningJob& job_;
  const wire::Tune& request_;
  TrialBench bench_;
  std::map<std::pair<std::string, std::string>, wire::Trial> trials_;
  wire::Tuned result_;
};

}  // namespace

void runTuner(const TuningJob& job) {
  announceReference(job);
  Tuner(job).run();
}

}  // namespace isobar::profiler
