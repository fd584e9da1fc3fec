#pragma once

// The fields that are shown of the latest state, computed on the device a column at a time.

#include "engine/olam/field.h"
#include "engine/olam/operators.h"
#include "engine/olam/thermodynamics.h"

namespace isobar::engine::olam {

inline constexpr double kLapseRate = 0.0065;  ///< The standard one [K/m].

/// The surface pressure, carried on down through air of the standard lapse rate [Pa].
template <class Real>
ISOBAR_HD Real seaLevelPressure(const StageView<Real>& stage, const Surface<Real>& surface, int cell) {
  const Real warmer = Real(kLapseRate) * stage.mesh.groundHeights[cell] / surface.virtualTemperature;
  return surface.pressure * std::exp(stage.gravity / (stage.gasConstant * Real(kLapseRate)) * std::log1p(warmer));
}

/// The lowest open level's, carried to the ground at the standard lapse rate.
template <class P, class Real>
ISOBAR_HD Real surfaceTemperature(const StageView<Real>& stage, int cell) {
  const int floor = stage.mesh.cellFloors[cell];
  const Levels<P> at{floor - floor % P::kSize, stage.mesh.stride};
  const P height = at(stage.mesh.profiles, kHeight) - stage.mesh.groundHeights[cell];
  return laneOf(temperature(stage, at, cell, fullPressure(stage, at, cell)) + Real(kLapseRate) * height,
                floor - at.first);
}

/// The mean over the cell's corners [1/s].
template <class P, class Real>
ISOBAR_HD P vorticityOnCell(const StageView<Real>& stage, Levels<P> at, int cell) {
  const MeshView<Real>& mesh = stage.mesh;
  P sum;
  P count;
  for (int side = 0; side < mesh.sideCounts[cell]; ++side) {
    const int corner = mesh.gradientSides[cell * kSideSlots + side].corner;
    const std::uint8_t* floors = mesh.cornerSideFloors + 3 * corner;
    const int lower = floors[0] < floors[1] ? floors[0] : floors[1];
    const P isOpen = aboveFloor(mesh, at, lower < floors[2] ? lower : floors[2], P(1));
    sum += isOpen * vorticityOnCorner(mesh, at, stage.latest, corner);
    count += isOpen;
  }
  return sum * at(mesh.profiles, kInverseScale) / count;
}

/// Of the horizontal wind [1/s].
template <class P, class Real>
ISOBAR_HD P windDivergence(const StageView<Real>& stage, Levels<P> at, int cell) {
  const MeshView<Real>& mesh = stage.mesh;
  P sum;
  for (int slot = 0; slot < mesh.sideCounts[cell]; ++slot) {
    const FluxSide<Real>& side = mesh.fluxSides[cell * kSideSlots + slot];
    sum += side.inwardLength * at(stage.latest.normalMomentum, side.edge)
           / densityOnEdge(mesh, at, stage.latest, cell, side.neighbour);
  }
  return -mesh.cells[cell].inverseArea * at(mesh.profiles, kInverseScale) * sum;
}

template <class P, class Real>
ISOBAR_HD Pair<P> horizontalWind(const StageView<Real>& stage, Levels<P> at, int cell) {
  const Compass<Real> compass(stage.mesh.cells[cell].up);
  const Triple<P> wind = windOnCell(stage.mesh, at, stage.latest, cell);
  return {wind.along(compass.east), wind.along(compass.north)};
}

/// In the unit that the field is shown in.
template <class P, class Real>
ISOBAR_HD P fieldOnCell(const StageView<Real>& stage, Levels<P> at, int cell, Field field) {
  const MeshView<Real>& mesh = stage.mesh;
  switch (field) {
    case Field::Temperature:
    case Field::Pressure:
    case Field::RelativeHumidity: {
      const P pressure = fullPressure(stage, at, cell);
      const P kelvin = temperature(stage, at, cell, pressure);
      if (field != Field::RelativeHumidity) return field == Field::Pressure ? pressure / 100 : kelvin;
      return 100 * at(stage.tracerField(kVapour), cell) / saturation(pressure, kelvin);
    }
    case Field::SurfacePressure:
    case Field::SeaLevelPressure: {
      const Surface<Real> surface = surfaceOf<P>(stage, cell);
      return (field == Field::SurfacePressure ? surface.pressure : seaLevelPressure(stage, surface, cell)) / 100;
    }
    case Field::ZonalWind:
    case Field::MeridionalWind:
    case Field::WindSpeed: {
      const Pair<P> wind = horizontalWind(stage, at, cell);
      return field == Field::ZonalWind        ? wind.x
             : field == Field::MeridionalWind ? wind.y
                                              : squareRoot(wind.x * wind.x + wind.y * wind.y);
    }
    case Field::PotentialTemperature:
      return potentialTemperature(mesh, at, stage.latest, cell) / vapourFactor(stage, at, cell);
    case Field::VerticalWind:
      return 100 * verticalWindOnCell(mesh, at, stage.latest, cell);
    case Field::Vorticity:
      return Real(1e5) * vorticityOnCell(stage, at, cell);
    case Field::Divergence:
      return Real(1e5) * windDivergence(stage, at, cell);
    case Field::SurfaceTemperature:
      return surfaceTemperature<P>(stage, cell);
    case Field::Height:
      return at(mesh.profiles, kHeight);
    case Field::Terrain:
      return mesh.groundHeights[cell];
    case Field::Water:
    case Field::Tracer:
      return Real(field == Field::Water ? 1000 : 1) * at(stage.tracerField(stage.tracer), cell);
    case Field::FallenRain:
      return stage.start.fallenRain[cell];
    case Field::RainRate:
      return 86400 * stage.start.rainRate[cell];
    case Field::Depth:
    case Field::SurfaceHeight:
      return fullDensity(mesh, at, stage.latest, cell) + (field == Field::Depth ? 0 : mesh.groundHeights[cell]);
  }
  return P();
}

/// Where a pressure lies in a column: `weight` of the way, in its logarithm, from level `lower` to the next.
template <class Real>
struct Bracket {
  int lower = -1;  ///< Negative under the ground or above the highest level.
  Real weight = 0;
};

template <class P, class Real>
ISOBAR_HD Bracket<Real> bracketPressure(const StageView<Real>& stage, int cell) {
  const int floor = stage.mesh.cellFloors[cell];
  const Real wanted = stage.sampledPressure;
  if (wanted > surfaceOf<P>(stage, cell).pressure) return {};
  Real beneath = 0;
  for (Levels<P> at{floor - floor % P::kSize, stage.mesh.stride}; at.first < stage.mesh.levels; at.first += P::kSize) {
    const P pressure = fullPressure(stage, at, cell);
    ISOBAR_UNROLL for (int lane = 0; lane < P::kSize; ++lane) {
      const int level = at.first + lane;
      if (level > floor && level < stage.mesh.levels && pressure[lane] <= wanted)
        return {level - 1, std::log(beneath / wanted) / std::log(beneath / pressure[lane])};
      beneath = pressure[lane];
    }
  }
  return {};
}

/// Writes the cell's value in each slice that is asked for.
template <class P, class Real>
ISOBAR_HD void sampleColumn(const StageView<Real>& stage, int cell) {
  const auto field = static_cast<Field>(stage.sampledField);
  float* const output = static_cast<float*>(stage.output) + cell;
  const bool interpolates = stage.sampledPressure > 0;
  Bracket<Real> bracket{stage.sampledLevel};
  if (interpolates) {
    bracket = bracketPressure<P>(stage, cell);
    *output = bracket.lower < 0 ? NAN : field == Field::Pressure ? stage.sampledPressure / 100 : 0;
    if (bracket.lower < 0 || field == Field::Pressure) return;
    // Between the ground and the lowest level only height is extrapolated.
    if (field != Field::Height && bracket.weight < 0) bracket.weight = 0;
  }
  const int first = bracket.lower;
  const int end = first + (interpolates ? 2 : stage.sampledLevels);
  const int floor = hasLevels(field) ? stage.mesh.cellFloors[cell] : 0;
  for (Levels<P> at{first - first % P::kSize, stage.mesh.stride}; at.first < end; at.first += P::kSize) {
    const P values = fieldOnCell(stage, at, cell, field);
    ISOBAR_UNROLL for (int lane = 0; lane < P::kSize; ++lane) {
      const int level = at.first + lane;
      if (level < first || level >= end) continue;
      if (interpolates) {
        *output += static_cast<float>(values[lane] * (level == first ? 1 - bracket.weight : bracket.weight));
      } else {
        output[static_cast<std::size_t>(level - first) * stage.items] =
            level < floor ? NAN : static_cast<float>(values[lane]);
      }
    }
  }
}

}  // namespace isobar::engine::olam
