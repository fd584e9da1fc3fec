#include "engine/olam/facts.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/mesh/polygons.h"
#include "engine/olam/balance.h"
#include "engine/olam/state_layout.h"

namespace isobar::engine::olam {
namespace {

enum class Needs { Nothing, Air, Moisture, Terrain, AirOverTerrain, ShallowWater };

struct Row {
  Field field;
  Needs needs;
  const char* name;
  const char* label;
  const char* unit;
  const char* standardName;
  double span = 0;    ///< Given for a field whose colours diverge,
  double centre = 0;  ///< from this.
  int tracer = 0;
};

constexpr Row kRows[] = {
    {Field::SurfaceHeight, Needs::ShallowWater, "surface_height", "Surface height", "m", ""},
    {Field::Depth, Needs::ShallowWater, "depth", "Depth", "m", ""},
    // Over terrain the lowest level is mostly under the ground, so this is shown first.
    {Field::SurfaceTemperature, Needs::AirOverTerrain, "surface_temperature", "Temperature at the ground", "K", ""},
    {Field::Temperature, Needs::Air, "temperature", "Temperature", "K", "air_temperature"},
    {Field::SurfacePressure, Needs::Air, "surface_pressure", "Surface pressure", "hPa", "surface_air_pressure", 5,
     1000},
    {Field::Pressure, Needs::Air, "pressure", "Pressure", "hPa", "air_pressure"},
    {Field::PotentialTemperature, Needs::Air, "potential_temperature", "Potential temperature", "K",
     "air_potential_temperature"},
    {Field::ZonalWind, Needs::Nothing, "zonal_wind", "Eastward wind", "m/s", "eastward_wind", 5},
    {Field::MeridionalWind, Needs::Nothing, "meridional_wind", "Northward wind", "m/s", "northward_wind", 2},
    {Field::VerticalWind, Needs::Air, "vertical_wind", "Upward wind", "cm/s", "upward_air_velocity", 0.2},
    {Field::Vorticity, Needs::Nothing, "vorticity", "Relative vorticity", "10⁻⁵/s",
     "atmosphere_upward_relative_vorticity", 1},
    {Field::Divergence, Needs::Nothing, "divergence", "Divergence", "10⁻⁵/s", "divergence_of_wind", 0.1},
    {Field::WindSpeed, Needs::Nothing, "wind_speed", "Wind speed", "m/s", "wind_speed"},
    {Field::SeaLevelPressure, Needs::Air, "sea_level_pressure", "Sea-level pressure", "hPa",
     "air_pressure_at_mean_sea_level", 5, 1000},
    {Field::Height, Needs::Air, "height", "Height", "m", ""},
    {Field::Terrain, Needs::Terrain, "terrain", "Terrain", "m", "surface_altitude"},
    {Field::Water, Needs::Moisture, "vapour", "Water vapour", "g/kg", "humidity_mixing_ratio", 0, 0, kVapour},
    {Field::Water, Needs::Moisture, "cloud", "Cloud water", "g/kg", "cloud_liquid_water_mixing_ratio", 0, 0, kCloud},
    {Field::Water, Needs::Moisture, "rain", "Rain water", "g/kg", "", 0, 0, kRain},
    {Field::RelativeHumidity, Needs::Moisture, "relative_humidity", "Relative humidity", "%", "relative_humidity"},
    {Field::RainRate, Needs::Moisture, "rain_rate", "Rainfall rate", "mm/day", "rainfall_rate"},
    {Field::FallenRain, Needs::Moisture, "fallen_rain", "Fallen rain", "mm", "thickness_of_rainfall_amount"},
};

constexpr std::array kDynamicNames{"density", "heat", "vertical_momentum", "normal_momentum"};
// What a degree of warming, a wind of 1 m/s and 1 g/kg of water amount to near the ground.
constexpr std::array kDynamicScales{0.004, 1.0, 1.0, 1.0};
constexpr double kTracerScale = 1e-3;

bool isMet(Needs needs, const Case& setup) {
  return needs == Needs::Nothing || (needs == Needs::Air && !setup.isShallowWater())
         || (needs == Needs::Moisture && setup.has(kHumidity))
         || (needs == Needs::AirOverTerrain && setup.features().isShaved)
         || (needs == Needs::Terrain && setup.hasTerrain()) || (needs == Needs::ShallowWater && setup.isShallowWater());
}

std::vector<StateArray> stateArrays(const Case& setup, const Resolution& resolution, const Mesh& mesh, int realBytes) {
  std::vector<StateArray> arrays;
  std::size_t offset = 0;
  const auto add = [&](const std::string& name, std::size_t items, std::size_t levels, std::size_t stride) {
    const double scale = arrays.size() < kDynamicScales.size() ? kDynamicScales[arrays.size()] : kTracerScale;
    arrays.push_back(
        {name, offset, items, levels, stride, realBytes == 4 ? Elements::Float32 : Elements::Float64, scale});
    offset += items * stride * realBytes;
  };
  std::vector<std::string> names(kDynamicNames.begin(), kDynamicNames.end());
  if (setup.has(kHumidity)) names.insert(names.end(), {"vapour", "cloud", "rain"});
  names.insert(names.end(), setup.tracerNames.begin(), setup.tracerNames.end());
  for (const std::string& name : names)
    add(name, name == kDynamicNames.back() ? mesh.edges.size() : mesh.cells.size(), resolution.grid.levels(),
        resolution.stride);
  for (const char* name : {"fallen_rain", "rain_rate"}) {
    if (setup.has(kHumidity)) add(name, mesh.cells.size(), 1, 1);
  }
  return arrays;
}

/// What sets a run's kernels apart from the plain core's, whose tuned shapes it must not share.
std::string kernelsKey(const Case& setup, const Mesh& mesh) {
  const Features features = setup.features();
  return std::string(features.isShaved || features.hasBed ? ", terrain" : "") + (features.isForced ? ", forced" : "")
         + (features.isMoist ? ", moist" : "") + (setup.tracerNames.empty() ? "" : ", tracers")
         + (setup.regions.empty() ? "" : fmt::format(", {} cells", mesh.cells.size()));
}

}  // namespace

std::vector<ShownField> fieldsOf(const Case& setup) {
  std::vector<ShownField> fields;
  for (const Row& row : kRows) {
    if (!isMet(row.needs, setup)) continue;
    const bool followsGround = row.field == Field::SurfacePressure && setup.hasTerrain();
    fields.push_back({row.field,
                      {.name = row.name,
                       .label = row.label,
                       .unit = row.unit,
                       .hasLevels = hasLevels(row.field) && !setup.isShallowWater(),
                       .isSigned = row.span > 0 && !followsGround,
                       .centre = row.centre,
                       .span = row.span,
                       .standardName = row.standardName,
                       .fileUnit = std::string_view(row.unit).starts_with("10") ? "1e-5 s-1" : "",
                       .isConstant = row.field == Field::Terrain},
                      row.tracer});
  }
  int tracer = setup.has(kHumidity) ? kWaterKinds : 0;
  for (const std::string& name : setup.tracerNames)
    fields.push_back({Field::Tracer,
                      {.name = name, .label = "Tracer " + name, .hasLevels = !setup.isShallowWater(), .fileUnit = "1"},
                      tracer++});
  std::stable_partition(fields.begin(), fields.end(),
                        [&](const ShownField& field) { return field.info.name == setup.shownField; });
  return fields;
}

bool isNameOfTheModel(const std::string& name) {
  return std::ranges::count(kRows, name, &Row::name) + std::ranges::count(kDynamicNames, name) > 0;
}

WorkloadFacts describeModel(const ModelOptions& options, const Resolution& resolution, const Mesh& mesh,
                            int realBytes) {
  const Case& setup = options.setup;
  const auto cells = static_cast<double>(mesh.owned.cells);
  const int levels = resolution.grid.levels();
  const std::string size = fmt::format(
      "{}, fp{}", setup.isShallowWater() ? "shallow water" : fmt::format("{} levels", levels), 8 * realBytes);
  const std::string variant = options.variant.empty() ? "" : ", variant " + options.variant;
  WorkloadFacts facts{
      .title = fmt::format("{}, NXP {}{}, {}{}", setup.name, options.nxp, setup.regions.empty() ? "" : " refined", size,
                           variant),
      .sizeKey = fmt::format("olam, NXP {}, {}{}{}", options.nxp, size, kernelsKey(setup, mesh), variant),
      .stepSeconds = resolution.stepSeconds,
      .usualSteps = std::llround(setup.usualSeconds / resolution.stepSeconds),
      .workPerStep = cells * levels,
      .rateKey = "cell_level_steps_per_s",
      .rateUnit = "cell-level steps/s",
      .sizes = {{"cells", "Cells", "", cells},
                {"levels", "Levels", "", static_cast<double>(levels)},
                {"dt", "Time step", "s", resolution.stepSeconds}},
      .mesh = std::make_shared<Polygons>(polygonsOf(mesh)),
      .planetRadius = setup.planet.radius,
      .stateArrays = stateArrays(setup, resolution, mesh, realBytes),
      .settings = options.settings};
  facts.settings["nxp"] = std::to_string(options.nxp);
  facts.settings["levels"] = std::to_string(levels);
  facts.settings["dt"] = fmt::format("{}", resolution.stepSeconds);
  for (const ShownField& field : fieldsOf(setup)) facts.fields.push_back(field.info);
  if (setup.isShallowWater()) return facts;
  for (int level = 0; level < levels; ++level) facts.levelHeights.push_back(resolution.grid.centre(level));
  const std::vector<BalancedLevel> reference = referenceColumn(setup, resolution.grid);
  for (const double hectopascals : {925, 850, 700, 600, 500, 400, 300, 250, 200, 150, 100, 50, 10}) {
    if (100 * hectopascals < reference.front().pressure * 1.1 && 100 * hectopascals > reference.back().pressure)
      facts.pressureLevels.push_back(hectopascals);
  }
  return facts;
}

void notePlaces(WorkloadFacts& facts, const Mesh& mesh, const MeshPart& part) {
  const auto cells = std::make_shared<const std::vector<int>>(part.cells.places(mesh.whole.cells));
  const auto edges = std::make_shared<const std::vector<int>>(part.edges.places(mesh.whole.edges));
  std::size_t offset = 0;
  for (StateArray& array : facts.stateArrays) {
    const bool isOnEdges = array.name == kDynamicNames.back();
    array.places = isOnEdges ? edges : cells;
    array.ownedItems = isOnEdges ? mesh.owned.edges : mesh.owned.cells;
    array.offsetBytes = offset;
    offset += (isOnEdges ? mesh.edges.size() : mesh.cells.size()) * array.stride
              * (array.elements == Elements::Float32 ? 4 : 8);
  }
}

Metric nearNeighbours(const Mesh& mesh) {
  const auto near = std::ranges::count_if(
      mesh.edges, [](const MeshEdge& edge) { return std::abs(edge.cells[0] - edge.cells[1]) <= 8; });
  return {"near_neighbours", "Neighbours near in memory", "%",
          100.0 * static_cast<double>(near) / static_cast<double>(mesh.edges.size())};
}

}  // namespace isobar::engine::olam
