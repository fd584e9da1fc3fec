#pragma once

#include "engine/exec/host_device.h"

namespace isobar::engine::olam {

/// What can be computed for show.
enum class Field : int {
  Temperature,
  Pressure,
  PotentialTemperature,
  ZonalWind,
  MeridionalWind,
  WindSpeed,
  VerticalWind,
  Vorticity,
  Divergence,
  Height,
  RelativeHumidity,
  Water,  ///< A tracer, in g/kg.
  Tracer,
  SurfacePressure,  // From here on they have no levels.
  SeaLevelPressure,
  SurfaceTemperature,
  Terrain,
  FallenRain,
  RainRate,
  Depth,
  SurfaceHeight,
};

ISOBAR_HD constexpr bool hasLevels(Field field) { return field < Field::SurfacePressure; }

}  // namespace isobar::engine::olam
