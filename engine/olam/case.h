#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/mesh/refinement.h"
#include "engine/olam/features.h"
#include "engine/olam/planet.h"
#include "engine/workload/expression.h"

namespace isobar::engine::olam {

/// What a case gives formulas for. One that it leaves out is zero.
enum Quantity : int {
  kGround,                ///< m
  kAirTemperature,        ///< Virtual, in K.
  kReferenceTemperature,  ///< Of the column that the state is measured from.
  kEastwardWind,          ///< m/s
  kPressureAtZero,        ///< hPa, at sea level.
  kWarming,               ///< Added to potential temperature after the column is balanced [K].
  kHumidity,              ///< Specific.
  kWaterSurface,          ///< Height of shallow water's surface [m].
  kFirstTracer
};

/// A planet, its initial state and its physics, as a case's TOML file gives them.
struct Case {
  std::string name;
  std::string text;  ///< The file itself.
  Planet planet;

  // The defaults of a run.
  int nxp = 33;
  int levels = 30;
  double usualSeconds = 10 * 86400;
  double secondsPerKm = 3.6;  ///< The time step, for each kilometre between the nearest centres.
  std::string shownField;
  std::vector<RefinedRegion> regions;

  double lid = 44000;  ///< m
  bool isStretched = true;
  double spongeBase = 27000;  ///< m; the lid's damping grows linearly from here.

  bool isSteady = false;  ///< The initial state is the exact solution at all times.
  bool hasEarthsTerrain = false;
  bool isForced = false;
  bool balancesSurface = false;  ///< Shallow water's surface also slopes as its wind requires.

  Vector3 centre = pointAt(0, 0);  ///< What the formulas' `r` is measured from.
  /// Names for the formulas' parts, in the order that they are worked out.
  std::vector<std::pair<std::string, Expression>> definitions;
  std::vector<std::optional<Expression>> formulas{kFirstTracer};  ///< By Quantity, and then one for each tracer.
  std::vector<std::string> tracerNames;

  bool has(Quantity quantity) const { return formulas[quantity].has_value(); }
  bool isShallowWater() const { return has(kWaterSurface); }
  bool hasTerrain() const { return hasEarthsTerrain || has(kGround); }
  Features features() const;
  /// Shallow water is a gas whose pressure, g h^2 / 2, goes as the square of its density h.
  double gamma() const { return isShallowWater() ? 2 : planet.gamma(); }
};

/// The first is the default.
std::vector<std::string> builtInCaseNames();

/// A built-in case by its name, or a .toml file. Throws InputError, with the line and key of any mistake.
Case loadCase(const std::string& nameOrPath);
/// `file` gives the case its name, and its mistakes their place.
Case parseCase(std::string text, const std::string& file);

/// "LAT,LON,RADIUS_KM,HALVINGS", any number of them between semicolons. Throws InputError.
std::vector<RefinedRegion> parseRegions(const std::string& text, const Planet& planet);

}  // namespace isobar::engine::olam
