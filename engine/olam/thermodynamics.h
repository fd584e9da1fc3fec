#pragma once

#include "engine/olam/view.h"

namespace isobar::engine::olam {

inline constexpr double kVapourGasConstant = 461.5;
inline constexpr double kLatentHeat = 2.5e6;  ///< J/kg

template <class P, class Real>
ISOBAR_HD P fullDensity(const MeshView<Real>& mesh, Levels<P> at, const State<Real>& state, int cell) {
  return at(mesh.profiles, kDensity) + at(state.density, cell);
}

template <class P, class Real>
ISOBAR_HD P fullHeat(const MeshView<Real>& mesh, Levels<P> at, const State<Real>& state, int cell) {
  return at(mesh.profiles, kHeat) + at(state.heat, cell);
}

template <class P, class Real>
ISOBAR_HD P potentialTemperature(const MeshView<Real>& mesh, Levels<P> at, const State<Real>& state, int cell) {
  return fullHeat(mesh, at, state, cell) / fullDensity(mesh, at, state, cell);
}

/// The equation of state, p ~ heat^gamma, as a departure from the reference column [Pa].
template <class P, class Real>
ISOBAR_HD P pressureDeparture(const StageView<Real>& stage, Levels<P> at, int cell) {
  const Real* profiles = stage.mesh.profiles;
  return at(profiles, kPressure) * relativePower(at(stage.latest.heat, cell) / at(profiles, kHeat), stage.gamma);
}

template <class P, class Real>
ISOBAR_HD P fullPressure(const StageView<Real>& stage, Levels<P> at, int cell) {
  return at(stage.mesh.profiles, kPressure) + pressureDeparture(stage, at, cell);
}

/// 1 + r_v Rv/R: how much more pressure the air has for its vapour.
template <class P, class Real>
ISOBAR_HD P vapourFactor(const StageView<Real>& stage, Levels<P> at, int cell) {
  return stage.water ? 1 + Real(kVapourGasConstant) / stage.gasConstant * at(stage.tracerField(kVapour), cell) : P(1);
}

template <class P, class Real>
ISOBAR_HD P temperature(const StageView<Real>& stage, Levels<P> at, int cell, const P& pressure) {
  return pressure
         / (stage.gasConstant * fullDensity(stage.mesh, at, stage.latest, cell) * vapourFactor(stage, at, cell));
}

/// Mixing ratio of saturated air, after Teten.
template <class P>
ISOBAR_HD P saturation(const P& pressure, const P& kelvin) {
  using Real = typename P::Real;
  return 380 / pressure * exponential(Real(17.27) * (kelvin - 273) / (kelvin - 36));
}

/// One lane, without the indexing that would put a GPU thread's pack in memory.
template <class P>
ISOBAR_HD typename P::Real laneOf(const P& values, int wanted) {
  typename P::Real value = 0;
  ISOBAR_UNROLL for (int lane = 0; lane < P::kSize; ++lane) value = lane == wanted ? values[lane] : value;
  return value;
}

template <class Real>
struct Surface {
  Real pressure;  ///< Pa
  Real virtualTemperature;
};

/// The lowest open level's pressure, carried to the ground at that level's virtual temperature.
template <class P, class Real>
ISOBAR_HD Surface<Real> surfaceOf(const StageView<Real>& stage, int cell) {
  const MeshView<Real>& mesh = stage.mesh;
  const int floor = mesh.cellFloors[cell];
  const Levels<P> at{floor - floor % P::kSize, mesh.stride};
  const P vapour = stage.water ? at(stage.tracerField(kVapour), cell) : P();
  const Real density = laneOf(fullDensity(mesh, at, stage.latest, cell) * (1 + vapour), floor - at.first);
  const Real pressure = laneOf(fullPressure(stage, at, cell), floor - at.first);
  const Real height = mesh.profiles[kHeight * mesh.stride + floor] - mesh.groundHeights[cell];
  return {pressure * std::exp(stage.gravity * height * density / pressure), pressure / (stage.gasConstant * density)};
}

}  // namespace isobar::engine::olam
