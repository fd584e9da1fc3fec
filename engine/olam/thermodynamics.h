#pragma once

#include "engine/olam/view.h"

namespace isobar::engine::olam {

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

}  // namespace isobar::engine::olam
