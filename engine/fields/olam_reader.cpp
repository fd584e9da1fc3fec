// The Fortran OLAM's HDF5 files. Dimensions have no names, indices count from 1, and row 1 and level 1 are dummies.

#include "engine/fields/olam_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/fields/calendar.h"
#include "engine/fields/connectivity.h"
#include "engine/fields/readers.h"

namespace isobar::engine::fields {
namespace {

constexpr OlamVariable kVariables[]{
    {"TAIR", "Temperature", "K", "air_temperature"},
    {"THETA", "Potential temperature", "K", "air_potential_temperature"},
    {"THIL", "Ice-liquid potential temperature", "K"},
    {"PRESS", "Pressure", "Pa", "air_pressure"},
    {"RHO", "Density of dry air", "kg m-3"},
    {"UE", "Eastward wind", "m s-1", "eastward_wind"},
    {"VE", "Northward wind", "m s-1", "northward_wind"},
    {"WC", "Upward wind", "m s-1", "upward_air_velocity", true},
    {"WMC", "Upward momentum", "kg m-2 s-1", "", true},
    {"VXE", "Wind along the Earth's x axis", "m s-1"},
    {"VYE", "Wind along the Earth's y axis", "m s-1"},
    {"VZE", "Wind along the Earth's z axis", "m s-1"},
    {"RR_W", "Total water mixing ratio", "kg kg-1"},
    {"RR_V", "Water vapour mixing ratio", "kg kg-1", "humidity_mixing_ratio"},
    {"RR_C", "Cloud water mixing ratio", "kg kg-1"},
    {"RR_R", "Rain mixing ratio", "kg kg-1"},
    {"SH_W", "Specific total water", "kg kg-1"},
    {"SH_V", "Specific humidity", "kg kg-1", "specific_humidity"},
    {"CLOUD_FRAC", "Cloud fraction", "1"},
    {"ACCPR", "Accumulated rain", "kg m-2"},
    {"PCPRR", "Rain rate", "kg m-2 s-1"},
    {"PBLH", "Depth of the boundary layer", "m"},
    {"USTAR", "Friction speed", "m s-1"},
    {"WSTAR", "Convective speed scale", "m s-1"},
    {"TOPW", "Terrain height", "m", "surface_altitude"},
    {"ARW0", "Cell area", "m2"},
    {"ARW", "Open top area", "m2", "", true},
    {"VOLT", "Open volume", "m3"},
};

double scalar(const NetcdfFile& file, const char* name) {
  const std::vector<double> values = file.find(name) ? file.read<double>(name) : std::vector<double>();
  return values.empty() ? NAN : values[0];
}

double instantFrom(double year, double month, double day, double seconds) {
  if (!(std::abs(year) + std::abs(month) + std::abs(day) < 1e6 && std::abs(seconds) < 1e13)) return NAN;
  return instantOf(Calendar::Gregorian, {static_cast<int>(year), static_cast<int>(month), static_cast<int>(day)})
         + seconds;
}

}  // namespace

bool isOlamHistory(const NetcdfFile& file) { return file.find("time8") && file.find("nl%nxp"); }

double olamInstant(const NetcdfFile& file) {
  const double stated = instantFrom(scalar(file, "cur%year"), scalar(file, "cur%month"), scalar(file, "cur%date"),
                                    scalar(file, "cur%time"));
  if (!std::isnan(stated)) return stated;
  const double hhmm = scalar(file, "nl%itime1");
  return instantFrom(scalar(file, "nl%iyear1"), scalar(file, "nl%imonth1"), scalar(file, "nl%idate1"),
                     3600 * std::floor(hhmm / 100) + 60 * std::fmod(hhmm, 100) + scalar(file, "time8"));
}

const OlamVariable* olamVariable(std::string_view name) {
  const auto* found = std::ranges::find_if(kVariables, [&](const OlamVariable& known) { return known.name == name; });
  return found == std::end(kVariables) ? nullptr : found;
}

std::optional<Grid> readOlamGrid(const NetcdfFile& file) {
  const NetcdfVariable* table = file.find("itab_w%im");
  if (!table || !file.find("XEM")) return std::nullopt;
  if (const double domain = scalar(file, "MDOMAIN"); domain > 1)
    throw InputError(fmt::format("The mesh in {} is on a plane: MDOMAIN is {}.", file.path().string(), domain));

  Grid grid{.format = "OLAM", .planetRadius = 6371220};
  const std::vector<Vector3> corners = readCartesian(file, "XEM", "YEM", "ZEM");
  grid.setCorners({"", corners.size()}, corners, 1);
  addCells(grid, file,
           {.table = *table,
            .firstIndex = 2,
            .sideCounts = file.read<double>("itab_w%npoly"),
            .centres = file.find("XEW") ? readCartesian(file, "XEW", "YEW", "ZEW") : std::vector<Vector3>(),
            .firstCell = 1});
  // The library's made-up names for dimensions mean something else in the next file.
  grid.cells.dimensions[0].name.clear();
  grid.structure.clear();
  for (const NetcdfVariable& variable : file.variables()) {
    if (!olamVariable(variable.name)) grid.structure.insert(variable.name);
  }
  grid.olam = {file.read<double>("ZT"), file.read<double>(file.find("ZM") ? "ZM" : "ZT"), file.read<double>("LPW")};
  if (grid.olam->lowestOpen.size() != grid.cells.inFile()
      || grid.olam->topHeights.size() != grid.olam->centreHeights.size())
    throw InputError(fmt::format("The mesh in {} is unusable: LPW or ZM has the wrong length.", file.path().string()));
  return grid;
}

}  // namespace isobar::engine::fields
