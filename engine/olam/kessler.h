#pragma once

// Kessler's warm rain, with the coefficients of Klemp and Wilhelmson (1978), whose densities are in g/cm^3.
// Water only moves between its three kinds and the ground, so its sum is conserved.

#include "engine/olam/thermodynamics.h"

namespace isobar::engine::olam {

/// Less than this mixing ratio of rain neither falls nor collects cloud.
inline constexpr double kTraceOfRain = 1e-14;

/// Down through one column, upwind and implicit, so that a step of any length leaves no level with less than nothing.
template <class P, class Real>
ISOBAR_HD void letRainFall(const StageView<Real>& stage, int cell) {
  const MeshView<Real>& mesh = stage.mesh;
  const int floor = mesh.cellFloors[cell];
  Real* const field = stage.tracerField(kRain);
  Real falling = 0;
  for (Levels<P> at{mesh.stride - P::kSize, mesh.stride}; at.first + P::kSize > floor; at.first -= P::kSize) {
    const P before = at(field, cell);
    if (falling == 0 && (Real(kTraceOfRain) - before).allPositive()) continue;
    const P density = fullDensity(mesh, at, stage.latest, cell);
    const P mass = density * at(mesh.cellShapes, mesh.cells[cell].shape + kVolume);
    const P reach = Real(36.34) * stage.tau * squareRoot(mesh.profiles[kDensity * mesh.stride] / density)
                    / at(mesh.profiles, kThickness);
    alignas(P) Real after[P::kSize];
    before.store(after);
    ISOBAR_UNROLL for (int lane = P::kSize - 1; lane >= 0; --lane) {
      if (at.first + lane < floor || (falling == 0 && after[lane] < Real(kTraceOfRain))) continue;
      const Real held = after[lane] + falling / mass[lane];
      const Real courant = held < Real(kTraceOfRain)
                               ? 0
                               : reach[lane] * std::exp(Real(0.1364) * std::log(Real(1e-3) * density[lane] * held));
      after[lane] = held / (1 + courant);
      falling = (held - after[lane]) * mass[lane];
    }
    at.store(field, cell, P::load(after));
  }
  stage.start.fallenRain[cell] += falling;
  stage.start.rainRate[cell] = falling / stage.tau;
}

/// Condenses, evaporates and turns cloud to rain at once, and leaves the latent heat for the step to add.
template <class P, class Real>
ISOBAR_HD void changePhases(const StageView<Real>& stage, Levels<P> at, int cell) {
  constexpr Real kWarming = kLatentHeat / 1003;  // K for a unit of mixing ratio.
  const MeshView<Real>& mesh = stage.mesh;
  const Real dt = stage.tau;
  const P isAir = at(mesh.cellShapes, mesh.cells[cell].shape + kInverseVolume);
  const P density = fullDensity(mesh, at, stage.latest, cell);
  const P pressure = wherePositive(isAir, fullPressure(stage, at, cell), P(1e5));
  const P kelvin = wherePositive(isAir, temperature(stage, at, cell, pressure), P(300));
  const P factor = vapourFactor(stage, at, cell);
  const P vapour = at(stage.tracerField(kVapour), cell);
  P cloud = at(stage.tracerField(kCloud), cell);
  P rain = at(stage.tracerField(kRain), cell);

  const P saturated = saturation(pressure, kelvin);
  const P excess =
      (vapour - saturated) / (1 + saturated * Real(237.3 * 17.27) * kWarming / ((kelvin - 36) * (kelvin - 36)));
  P kept = cloud - smaller(dt * Real(1e-3) * positivePart(cloud - Real(1e-3)), positivePart(cloud - Real(1e-3)));
  P evaporated;
  if (!(Real(kTraceOfRain) - rain).allPositive()) {
    const P isRaining = rain - Real(kTraceOfRain);
    const P some = larger(rain, P(kTraceOfRain));
    const P grams = Real(1e-3) * density;
    const P logRain = logarithm(grams * some);
    kept = wherePositive(isRaining, kept / (1 + Real(2.2) * dt * exponential(Real(0.875) * logarithm(some))), kept);
    const P ventilated =
        (Real(1.6) + Real(124.9) * exponential(Real(0.2046) * logRain)) * exponential(Real(0.525) * logRain);
    const P rate =
        ventilated * positivePart(saturated - vapour) / ((Real(2.55e8) / pressure + Real(5.4e5) * saturated) * grams);
    evaporated = wherePositive(isRaining, smaller(smaller(dt * rate, positivePart(0 - excess - kept)), rain), P());
  }
  const P condensed = wherePositive(isAir, larger(excess, 0 - kept), P());
  rain = (rain - evaporated) + (cloud - kept);
  cloud = kept + condensed;
  const P net = condensed - evaporated;
  at.store(stage.tracerField(kVapour), cell, vapour - net);
  at.store(stage.tracerField(kCloud), cell, cloud);
  at.store(stage.tracerField(kRain), cell, rain);
  at.store(stage.water, cell, density * ((vapour - net) + cloud + rain));

  const P warmer = kWarming * net / kelvin;
  const P drier = Real(kVapourGasConstant) / stage.gasConstant * net / factor;
  const P heating = fullHeat(mesh, at, stage.latest, cell) * (warmer - drier - warmer * drier) / dt;
  at.store(stage.heating, cell, stage.drag ? at(stage.heating, cell) + heating : heating);
}

}  // namespace isobar::engine::olam
