#include "engine/olam/olam.h"

#include <algorithm>

#include "engine/exec/timing.h"
#include "engine/olam/model.h"
#include "engine/olam/vertical_grid.h"

namespace isobar::engine::olam {
namespace {

std::vector<Parameter> parameters() {
  Parameter cases{.name = "case", .label = "Case", .help = "Initial state", .kind = Parameter::Kind::Choice};
  for (const Case& setup : builtInCases()) cases.choices.push_back(setup.name);
  cases.fallback = cases.choices.front();
  return {cases,
          {.name = "nxp",
           .label = "NXP",
           .help = "Parts into which each edge of the icosahedron is split; cells are 7142 km / NXP across",
           .fallback = "33",
           .minimum = 2,
           .maximum = 4096},
          {.name = "levels",
           .label = "Levels",
           .help = "Levels up to the lid",
           .fallback = "30",
           .minimum = kFewestLevels,
           .maximum = kMaxLevels},
          precisionParameter(),
          {.name = "dt",
           .label = "Time step",
           .help = "Seconds a step; by default the longest that is stable",
           .kind = Parameter::Kind::Real,
           .minimum = 0.001,
           .maximum = 86400}};
}

std::unique_ptr<Workload> create(Executor& executor, const Settings& settings) {
  const std::vector<Case> cases = builtInCases();
  const ModelOptions options{.setup = *std::ranges::find(cases, settings.text("case"), &Case::name),
                             .nxp = static_cast<int>(settings.integer("nxp")),
                             .levels = static_cast<int>(settings.integer("levels")),
                             .stepSeconds = settings.has("dt") ? settings.real("dt") : 0};
  return settings.text("precision") == "fp64" ? makeModel<double>(executor, options)
                                              : makeModel<float>(executor, options);
}

std::vector<BenchResult> bench(const Device& device) {
  using Size = std::pair<const char*, const char*>;
  const std::vector<Size> sizes =
      device.backend == Backend::Cuda
          ? std::vector<Size>{{"33", "30"}, {"66", "30"}, {"132", "32"}, {"132", "60"}, {"251", "30"}}
          : std::vector<Size>{{"24", "30"}, {"33", "30"}, {"66", "30"}};
  std::vector<BenchResult> results;
  for (const char* precision : {"fp32", "fp64"}) {
    for (const auto& [nxp, levels] : sizes) {
      const auto executor = Executor::create(device);
      const Settings settings(parameters(), {{"nxp", nxp}, {"levels", levels}, {"precision", precision}});
      const auto model = create(*executor, settings);
      std::int64_t steps = 0;
      const Timing timing = timeInterleaved(*executor, {[&] { model->step(++steps); }}).front();
      model->check();
      results.push_back({.name = "olam " + model->facts().title,
                         .unit = model->facts().rateUnit,
                         .higherIsBetter = true,
                         .ours = model->facts().workPerStep / timing.seconds,
                         .noise = timing.noise});
    }
  }
  return results;
}

}  // namespace

WorkloadType workloadType() {
  return {.name = "olam",
          .summary = "A dry, nonhydrostatic global atmosphere on icosahedral hexagons, after OLAM's method",
          .example = "isobar run olam --case baroclinic-wave --nxp 33 --levels 30 --days 10 -o storm.isobar",
          .parameters = parameters(),
          .create = create,
          .bench = bench};
}

}  // namespace isobar::engine::olam
