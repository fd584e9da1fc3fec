#pragma once

// One column's share of the run's budgets and extremes.

#include "engine/olam/diagnostics.h"

namespace isobar::engine::olam {

struct ColumnSummary {
  double massDeparture;   ///< kg; of shallow water, m^3.
  double energy;          ///< Internal, potential, kinetic and latent [J].
  double tracerMass;      ///< Of the tracers asked for; for water, with the rain that has fallen.
  float surfacePressure;  ///< Pa; of shallow water, its depth.
  float seaLevelPressure;
  float fastestVerticalWind;
  float fastestWind;
};

/// For a unit of volume; of shallow water, for a unit of area and of density.
template <class P, class Real>
ISOBAR_HD P energyDensity(const StageView<Real>& stage, Levels<P> at, int cell, const P& speedSquared) {
  const P density = fullDensity(stage.mesh, at, stage.latest, cell);
  const P internal = fullPressure(stage, at, cell) / (stage.gamma - 1);
  const P potential = stage.isShallowWater() ? P(stage.gravity * stage.mesh.groundHeights[cell])
                                             : at(stage.mesh.profiles, kGeopotential);
  const P mechanical = density * (potential + Real(0.5) * speedSquared);
  if (!stage.water) return internal + mechanical;
  const P vapour = at(stage.tracerField(kVapour), cell);
  const P water = vapour + at(stage.tracerField(kCloud), cell) + at(stage.tracerField(kRain), cell);
  return internal + (1 + water) * mechanical + Real(kLatentHeat) * density * vapour;
}

template <class P, class Real>
ISOBAR_HD ColumnSummary summariseColumn(const StageView<Real>& stage, int cell) {
  const MeshView<Real>& mesh = stage.mesh;
  const CellEntry<Real> entry = mesh.cells[cell];
  ColumnSummary sums{};
  for (Levels<P> at{0, mesh.stride}; at.first < mesh.stride; at.first += P::kSize) {
    const P isAir = at(mesh.cellShapes, entry.shape + kInverseVolume);
    const P volume = wherePositive(isAir, at(mesh.cellShapes, entry.shape + kVolume), P());
    const P departure = at(stage.latest.density, cell);
    const P upward = verticalWindOnTop(mesh, at, stage.latest, cell);
    const Triple<P> wind = windOnCell(mesh, at, stage.latest, cell);
    const P speedSquared = wherePositive(
        isAir, wind.axis[0] * wind.axis[0] + wind.axis[1] * wind.axis[1] + wind.axis[2] * wind.axis[2], P());
    const P energy = energyDensity(stage, at, cell, speedSquared);
    const P density = fullDensity(mesh, at, stage.latest, cell);
    P tracers;
    for (int index = 0; index < stage.summedTracers; ++index)
      tracers += at(stage.tracerField(stage.tracer + index), cell);
    ISOBAR_UNROLL for (int lane = 0; lane < P::kSize; ++lane) {
      sums.massDeparture += double{departure[lane]} * volume[lane];
      sums.energy += double{energy[lane]} * volume[lane];
      sums.tracerMass += double{tracers[lane]} * density[lane] * volume[lane];
      sums.fastestVerticalWind = fmaxf(sums.fastestVerticalWind, fabsf(static_cast<float>(upward[lane])));
      sums.fastestWind = fmaxf(sums.fastestWind, static_cast<float>(speedSquared[lane]));
    }
  }
  if (stage.water && stage.tracer == kVapour) sums.tracerMass += stage.start.fallenRain[cell];
  sums.massDeparture *= entry.area;
  sums.energy *= entry.area;
  sums.tracerMass *= entry.area;
  sums.fastestWind = sqrtf(sums.fastestWind);
  if (stage.isShallowWater()) {
    sums.surfacePressure = static_cast<float>(fullDensity(mesh, Levels<P>{0, mesh.stride}, stage.latest, cell)[0]);
  } else {
    const Surface<Real> surface = surfaceOf<P>(stage, cell);
    sums.surfacePressure = static_cast<float>(surface.pressure);
    sums.seaLevelPressure = static_cast<float>(seaLevelPressure(stage, surface, cell));
  }
  return sums;
}

}  // namespace isobar::engine::olam
