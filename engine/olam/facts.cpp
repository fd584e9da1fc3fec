#include "engine/olam/facts.h"

#include <fmt/core.h>

#include "engine/mesh/mesh.h"
#include "engine/mesh/polygons.h"

namespace isobar::engine::olam {
namespace {

/// In the order of the Field enumeration.
std::vector<FieldInfo> fields() {
  const auto plain = [](const char* name, const char* label, const char* unit) {
    return FieldInfo{.name = name, .label = label, .unit = unit, .hasLevels = true};
  };
  const auto signedField = [](const char* name, const char* label, const char* unit, double span) {
    return FieldInfo{.name = name, .label = label, .unit = unit, .hasLevels = true, .isSigned = true, .span = span};
  };
  return {
      plain("temperature", "Temperature", "K"),
      {.name = "surface_pressure",
       .label = "Surface pressure",
       .unit = "hPa",
       .isSigned = true,
       .centre = 1000,
       .span = 5},
      plain("pressure", "Pressure", "hPa"),
      plain("potential_temperature", "Potential temperature", "K"),
      signedField("zonal_wind", "Eastward wind", "m/s", 5),
      signedField("meridional_wind", "Northward wind", "m/s", 2),
      signedField("vertical_wind", "Upward wind", "cm/s", 0.2),
      signedField("vorticity", "Relative vorticity", "10⁻⁵/s", 1),
  };
}

}  // namespace

WorkloadFacts describeModel(const ModelOptions& options, const Resolution& resolution,
                            const std::shared_ptr<const Mesh>& mesh, int realBytes) {
  const auto cells = static_cast<double>(mesh->owned.cells);
  WorkloadFacts facts{
      .title =
          fmt::format("{}, NXP {}, {} levels, fp{}", options.setup.name, options.nxp, options.levels, 8 * realBytes),
      .sizeKey = fmt::format("olam, NXP {}, {} levels, fp{}", options.nxp, options.levels, 8 * realBytes),
      .stepSeconds = resolution.stepSeconds,
      .usualSteps = std::llround(options.setup.usualDays * 86400 / resolution.stepSeconds),
      .workPerStep = cells * options.levels,
      .rateKey = "cell_level_steps_per_s",
      .rateUnit = "cell-level steps/s",
      .sizes = {{"cells", "Cells", "", cells},
                {"levels", "Levels", "", static_cast<double>(options.levels)},
                {"dt", "Time step", "s", resolution.stepSeconds}},
      .fields = fields(),
      .mesh = std::make_shared<Polygons>(polygonsOf(*mesh)),
      .planetRadius = options.setup.planet.radius,
      .settings = {{"case", options.setup.name},
                   {"nxp", std::to_string(options.nxp)},
                   {"levels", std::to_string(options.levels)},
                   {"precision", fmt::format("fp{}", 8 * realBytes)},
                   {"dt", fmt::format("{}", resolution.stepSeconds)}}};
  std::size_t offset = 0;
  for (const std::string name : {"density", "heat", "vertical_momentum", "normal_momentum"}) {
    const std::size_t items = name == "normal_momentum" ? mesh->edges.size() : mesh->cells.size();
    facts.stateArrays.push_back({name, offset, items, static_cast<std::size_t>(options.levels),
                                 static_cast<std::size_t>(resolution.stride),
                                 realBytes == 4 ? Elements::Float32 : Elements::Float64});
    offset += items * resolution.stride * realBytes;
  }
  facts.fields[4].standardName = "eastward_wind";
  facts.fields[5].standardName = "northward_wind";
  facts.fields[7].fileUnit = "1e-5 s-1";
  for (int level = 0; level < options.levels; ++level) facts.levelHeights.push_back(resolution.grid.centre(level));
  return facts;
}

}  // namespace isobar::engine::olam
