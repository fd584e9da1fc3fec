#include "app/cli/tuning_bench.h"

#include <fmt/core.h>

#include <set>

#include "engine/exec/timing.h"
#include "engine/registry.h"
#include "profiler/session/session.h"
#include "profiler/tuner/results.h"

namespace isobar::app {

std::vector<engine::BenchResult> benchTuning(const engine::Device& device) {
  const bool isGpu = device.backend == engine::Backend::Cuda;
  const engine::WorkloadType& type = engine::workloadType("olam");
  const std::string nxp = isGpu ? "66" : "16";
  profiler::Session session(device, type, engine::Settings(type.parameters, {{"nxp", nxp}}),
                            {.trace = false, .keepHistory = false, .useTuned = false});
  std::set<std::string> trials;  // A trial is sent again when it gains a better time or its occupancy.
  const auto tune = [&](const wire::Tune& request) {
    wire::Tuned tuned;
    trials.clear();
    session.tune(
        request,
        [&](const wire::Record& record) {
          if (record.has_trial()) trials.insert(profiler::launchText(record.trial().kernel(), record.trial().shape()));
          if (record.has_tuned()) tuned = record.tuned();
        },
        [] { return false; });
    return tuned;
  };

  std::vector<engine::BenchResult> results;
  wire::Tune sweep;
  sweep.add_kernels("columnSolve");
  for (int size = 1; size <= 32; ++size) *sweep.add_shapes() = profiler::toWire({16 * size, 1});
  results.push_back({.name = "32 sizes of columnSolve at NXP " + nxp + ", checked and timed",
                     .unit = "s",
                     .ours = tune(sweep).seconds()});
  if (isGpu
      && session.measure("winds").counters().kernels_size()
             > 0) {  // That also starts the profiler, as the window has by then.
    sweep.set_with_counters(true);
    results.push_back({.name = "the same, with achieved occupancy", .unit = "s", .ours = tune(sweep).seconds()});
  }

  wire::Tune search;
  search.set_discards_winners(true);
  search.set_budget_seconds(profiler::kUsualBudgetSeconds);
  const wire::Tuned quick = tune(search);
  const std::size_t quickTrials = trials.size();
  search.set_budget_seconds(0);
  const wire::Tuned exhaustive = tune(search);
  results.push_back({.name = fmt::format("the whole model, {} trials", quickTrials),
                     .unit = "s",
                     .ours = quick.seconds(),
                     .peer = exhaustive.seconds(),
                     .peerName = fmt::format("exhaustive, {} trials", trials.size())});

  const auto stepsWith = [&](const wire::Tuned& tuned) {
    return [&] {
      for (const wire::Winner& winner : tuned.winners())
        session.executor().setShape(session.executor().kernel(winner.kernel()), profiler::fromWire(winner.shape()));
      session.advance(40);
    };
  };
  const auto clock = engine::Executor::create(engine::chooseDevice("serial"));
  const auto steps = engine::timeInterleaved(*clock, {stepsWith(quick), stepsWith(exhaustive)});
  results.push_back({.name = "a step with its winners",
                     .unit = "µs",
                     .ours = 1e6 * steps[0].seconds / 40,
                     .noise = steps[0].noise,
                     .peer = 1e6 * steps[1].seconds / 40,
                     .peerName = "the exhaustive winners"});
  return results;
}

}  // namespace isobar::app
