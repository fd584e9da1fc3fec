#include "engine/olam/olam.h"

#include <fmt/core.h>

#include <filesystem>

#include "engine/core/error.h"
#include "engine/core/suffix.h"
#include "engine/exec/timing.h"
#include "engine/mesh/mesh.h"
#include "engine/olam/model.h"
#include "engine/olam/variants.h"
#include "engine/olam/vertical_grid.h"

namespace isobar::engine::olam {
namespace {

std::vector<Parameter> parameters() {
  const std::vector<std::string> cases = builtInCaseNames();
  return {{.name = "case",
           .label = "Case",
           .help = "The planet, its initial state and its physics: a built-in case, or a .toml file",
           .kind = Parameter::Kind::Choice,
           .fallback = cases.front(),
           .choices = cases,
           .takesToml = true},
          {.name = "nxp",
           .label = "NXP",
           .help = "Parts into which each edge of the icosahedron is split; cells are 7142 km / NXP across. The case "
                   "has a default",
           .minimum = 2,
           .maximum = 4096},
          {.name = "levels",
           .label = "Levels",
           .help = "Levels up to the lid, 10 or more; shallow water has 1. The case has a default",
           .minimum = 1,
           .maximum = kMaxLevels},
          precisionParameter(),
          {.name = "dt",
           .label = "Time step",
           .help = "Seconds a step; by default the longest that is stable",
           .kind = Parameter::Kind::Real,
           .minimum = 0.001,
           .maximum = 86400},
          {.name = "terrain",
           .label = "Terrain",
           .help = "The case's own, none, or the Earth's",
           .kind = Parameter::Kind::Choice,
           .fallback = "case",
           .choices = {"case", "flat", "earth"}},
          {.name = "refine",
           .label = "Refine",
           .help = "Regions of finer cells, as LAT,LON,RADIUS_KM,HALVINGS, with semicolons between them",
           .kind = Parameter::Kind::Text},
          variantParameter(variants()),
          {.name = "case_text",
           .label = "Case",
           .help = "The case's file itself",
           .kind = Parameter::Kind::Text,
           .isHidden = true}};
}

Case caseFor(const Settings& settings) {
  const std::string& name = settings.text("case");
  Case setup = settings.has("case_text") ? parseCase(settings.text("case_text"), name) : loadCase(name);
  if (const std::string& terrain = settings.text("terrain"); terrain != "case") {
    setup.formulas[kGround].reset();
    setup.hasEarthsTerrain = terrain == "earth";
    setup.isSteady = setup.isSteady && (terrain == "flat" || !(setup.has(kEastwardWind) || setup.isShallowWater()));
  }
  if (settings.has("refine")) {
    for (const RefinedRegion& region : parseRegions(settings.text("refine"), setup.planet))
      setup.regions.push_back(region);
  }
  return setup;
}

void chooseVariant(const std::string& name, ModelOptions& options) {
  options.method = methodOf(name);
  if (name != variants().back().name) options.variant = name;
  const Features features = options.setup.features();
  if (options.method.solve < Solve::InSharedMemory && (features.isShaved || features.isMoist || features.isForced)) {
    throw InputError(fmt::format("The variant {} covers only dry, unforced air over flat ground, and this run has {}.",
                                 name,
                                 features.isShaved  ? "terrain"
                                 : features.isMoist ? "water"
                                                    : "forcing"));
  }
}

std::unique_ptr<Workload> create(Executor& executor, const Settings& settings) {
  ModelOptions options{.setup = caseFor(settings), .settings = settings.values()};
  if (settings.has("nxp")) options.nxp = static_cast<int>(settings.integer("nxp"));
  if (settings.has("levels")) options.levels = static_cast<int>(settings.integer("levels"));
  if (settings.has("dt")) options.stepSeconds = settings.real("dt");
  if (options.setup.isShallowWater() && options.levels != 1)
    throw InputError(
        fmt::format("The case {} is shallow water, which has one level, not {}.", options.setup.name, options.levels));
  if (!options.setup.isShallowWater() && options.levels < kFewestLevels)
    throw InputError(fmt::format("The setting levels must be a whole number from {} to {}, not '{}'.", kFewestLevels,
                                 kMaxLevels, options.levels));
  chooseVariant(settings.text(kVariant), options);
  if (executor.ranks() && !options.method.isOrdered)
    throw InputError(
        fmt::format("The variant {} runs on one rank; those from ordered-mesh up take several.", options.variant));
  if (namesToml(settings.text("case"))) {
    options.settings["case"] = std::filesystem::path(settings.text("case")).filename();
    options.settings["case_text"] = options.setup.text;
  }
  return settings.text("precision") == "fp64" ? makeModel<double>(executor, options)
                                              : makeModel<float>(executor, options);
}

Settings::Values enlarged(const Settings& settings, double times) {
  const ModelOptions usual{.setup = caseFor(settings)};
  const auto nxp = static_cast<double>(settings.has("nxp") ? settings.integer("nxp") : usual.nxp);
  Settings::Values values = settings.values();
  values["nxp"] = std::to_string(std::lround(nxp * std::sqrt(times)));
  values.erase("dt");
  return values;
}

std::vector<BenchResult> bench(const Device& device, unsigned /*seed*/) {
  std::vector<Settings::Values> runs;
  const bool isGpu = device.backend == Backend::Cuda;
  using Sizes = std::vector<std::pair<const char*, const char*>>;
  for (const char* precision : {"fp32", "fp64"}) {
    for (const auto& [nxp, levels] : isGpu ? Sizes{{"16", "30"},
                                                   {"33", "30"},
                                                   {"66", "30"},
                                                   {"132", "30"},
                                                   {"132", "32"},
                                                   {"132", "60"},
                                                   {"251", "30"}}
                                           : Sizes{{"24", "30"}, {"33", "30"}, {"66", "30"}})
      runs.push_back({{"nxp", nxp}, {"levels", levels}, {"precision", precision}});
  }
  const std::string nxp = isGpu ? "132" : "24";
  for (const char* name : {"moist-baroclinic-wave", "held-suarez", "earth"})
    runs.push_back({{"case", name}, {"nxp", nxp}, {"levels", "32"}});
  runs.push_back({{"nxp", nxp}, {"levels", "32"}, {"terrain", "earth"}});
  runs.push_back({{"nxp", nxp}, {"levels", "32"}, {"refine", "50,130,1500,1"}});
  for (const char* levels : {"41", "72"}) runs.push_back({{"nxp", isGpu ? "131" : "23"}, {"levels", levels}});

  std::vector<BenchResult> results;
  for (const Settings::Values& run : runs) {
    const auto executor = Executor::create(device);
    const Settings settings(parameters(), run);
    const auto model = create(*executor, settings);
    std::int64_t steps = 0;
    const Timing timing = timeInterleaved(*executor, {[&] { model->step(++steps); }}, {.budgetSeconds = 0.25}).front();
    model->check();
    results.push_back({.name = "olam " + model->facts().title + (run.contains("terrain") ? ", over the Earth" : ""),
                       .unit = model->facts().rateUnit,
                       .higherIsBetter = true,
                       .ours = model->facts().workPerStep / timing.seconds,
                       .noise = timing.noise});
  }
  const auto clock = Executor::create(chooseDevice("serial"));
  const Timing meshing = timeInterleaved(*clock, {[] { icosahedralMesh(251); }}, {.hopelessSeconds = 0.1}).front();
  results.push_back(
      {.name = "building the mesh of NXP 251", .unit = "s", .ours = meshing.seconds, .noise = meshing.noise});
  return results;
}

}  // namespace

WorkloadType workloadType() {
  return {.name = "olam",
          .summary = "A nonhydrostatic global atmosphere on icosahedral hexagons, after OLAM's method",
          .example = "isobar run olam --case baroclinic-wave --nxp 33 --levels 30 --days 10 -o storm.isobar",
          .parameters = parameters(),
          .variants = variants(),
          .create = create,
          .bench = bench,
          .takesRanks = true,
          .enlarged = enlarged};
}

}  // namespace isobar::engine::olam
