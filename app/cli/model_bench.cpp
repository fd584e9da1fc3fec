#include "app/cli/model_bench.h"

#include <algorithm>

#include "engine/registry.h"
#include "profiler/ladder/evidence.h"

namespace isobar::app {

std::vector<engine::BenchResult> benchModelLimits(const engine::Device& device) {
  std::vector<engine::BenchResult> results;
  if (device.backend != engine::Backend::Cuda) return results;
  const engine::WorkloadType& type = engine::workloadType("olam");
  for (const char* precision : {"fp32", "fp64"}) {
    const engine::Settings settings(type.parameters, {{"nxp", "132"}, {"levels", "32"}, {"precision", precision}});
    profiler::Session session(device, type, settings, {.trace = false, .keepHistory = false, .useTuned = false});
    const std::string& title = session.facts().title;
    session.advance(5);
    const engine::Timing plain = timeWholeSteps(session);
    const std::vector<engine::Metric> figures = evidenceOf(session, {"dram_traffic"});
    const auto moved = std::ranges::find(figures, "dram_traffic", &engine::Metric::key);
    if (moved != figures.end()) {
      results.push_back({"DRAM throughput of a step, " + title, "TB/s", true, 1e-6 * moved->value / plain.seconds,
                         plain.noise, 1e-12 * session.ceilings().ceilings().bytes(), "a device copy"});
      results.push_back({"DRAM traffic of a step, " + title, "MB", false, moved->value, 0,
                         std::ranges::find(figures, "fewest_bytes", &engine::Metric::key)->value, "the counted floor"});
    }
    session.startTracing();
    const engine::Timing traced = timeWholeSteps(session);
    results.push_back(
        {"a traced step, " + title, "µs", false, 1e6 * traced.seconds, traced.noise, 1e6 * plain.seconds, "untraced"});
  }
  return results;
}

}  // namespace isobar::app
