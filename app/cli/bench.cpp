#include <fmt/core.h>

#include "app/cli/command_bench.h"
#include "app/cli/commands.h"
#include "app/cli/model_bench.h"
#include "app/cli/report.h"
#include "app/cli/trace_bench.h"
#include "app/cli/tuning_bench.h"
#include "engine/core/text.h"
#include "engine/registry.h"
#include "profiler/session/describe.h"
#include "profiler/session/response_bench.h"

namespace isobar::app {

void benchCommand(const BenchOptions& bench, const DeviceOptions& options, bool json) {
  const engine::Device device = engine::chooseDevice(options.backend, options.gpu);
  std::vector<engine::BenchResult> results;
  const auto run = [&](const std::string& name, const auto& measure) {
    if (!bench.suite.empty() && bench.suite != name) return;
    fmt::print(stderr, "Timing {}...\n", name);
    for (engine::BenchResult& result : measure()) results.push_back(std::move(result));
  };
  for (const engine::WorkloadType& type : engine::workloadTypes()) {
    if (!type.bench) continue;
    run(type.name, [&] {
      std::vector<engine::BenchResult> own = type.bench(device, bench.seed);
      if (type.name == "olam") std::ranges::move(benchModelLimits(device), std::back_inserter(own));
      return own;
    });
  }
  run("tuning", [&] { return benchTuning(device); });
  run("profiler", [&] { return profiler::benchResponse(device, engine::workloadTypes().front()); });
  run("trace", [&] { return benchTraces(std::llround(bench.events), bench.seed); });
  run("commands", [&] { return benchCommands(std::string(backendName(device.backend))); });

  Report report;
  report.json = {{"device", device.name}, {"backend", backendName(device.backend)}};
  report.addLine("Live on " + deviceText(profiler::describe(device))
                 + "; a ratio above 1 means that Isobar is faster.");
  std::vector<std::vector<std::string>> rows{{"Benchmark", "Isobar", "Noise", "Peer", "", "Ratio"}};
  for (const engine::BenchResult& result : results) {
    Json entry{{"name", result.name}, {"unit", result.unit},  {"ours", result.ours}, {"noise", result.noise},
               {"peer", nullptr},     {"peer_name", nullptr}, {"ratio", nullptr}};
    rows.push_back({result.name, engine::numberText(result.ours) + " " + result.unit,
                    result.noise > 0 ? fmt::format("{:.1f}%", 100 * result.noise) : ""});
    if (result.peer > 0) {
      const double ratio = result.higherIsBetter ? result.ours / result.peer : result.peer / result.ours;
      entry.update({{"peer", result.peer}, {"peer_name", result.peerName}, {"ratio", ratio}});
      rows.back().insert(rows.back().end(),
                         {engine::numberText(result.peer), result.peerName, fmt::format("{:.2f}", ratio)});
    }
    report.json["results"].push_back(entry);
  }
  report.addTable(rows);
  report.print(json);
}

}  // namespace isobar::app
