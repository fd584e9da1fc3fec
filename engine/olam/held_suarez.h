#pragma once

// The forcing of Held and Suarez (1994): temperature relaxes to a fixed climate, and the wind decays near the ground.

#include "engine/olam/thermodynamics.h"

namespace isobar::engine::olam {

template <class P, class Real>
ISOBAR_HD P equilibriumTemperature(const P& relativePressure, Real sinSquared) {
  const P logPressure = logarithm(relativePressure);
  return larger(
      (315 - 60 * sinSquared - 10 * (1 - sinSquared) * logPressure) * exponential(Real(2.0 / 7) * logPressure), P(200));
}

template <class P, class Real>
ISOBAR_HD void relaxClimate(const StageView<Real>& stage, Levels<P> at, int cell) {
  constexpr Real kPerDay = 1.0 / 86400;
  const MeshView<Real>& mesh = stage.mesh;
  const P isLevel = at(mesh.profiles, kLevelNumber);
  const P pressure = wherePositive(isLevel, fullPressure(stage, at, cell), P(1));
  const Real sinSquared = mesh.cells[cell].up[2] * mesh.cells[cell].up[2];
  const P nearGround = positivePart(pressure / surfaceOf<P>(stage, cell).pressure - Real(0.7)) / Real(0.3);
  const P rate =
      kPerDay * (Real(1.0 / 40) + Real(1.0 / 4 - 1.0 / 40) * (1 - sinSquared) * (1 - sinSquared) * nearGround);
  const P shortfall =
      equilibriumTemperature(pressure / stage.standardPressure, sinSquared) / temperature(stage, at, cell, pressure)
      - 1;
  const P heating = wherePositive(isLevel, rate * shortfall * fullHeat(mesh, at, stage.latest, cell), P());
  at.store(stage.heating, cell, aboveFloor(mesh, at, mesh.cellFloors[cell], heating));
  at.store(stage.drag, cell, kPerDay * nearGround);
}

}  // namespace isobar::engine::olam
