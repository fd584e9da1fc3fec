#pragma once

// The horizontal momentum equation on an edge. Every term is in kg m^-2 s^-2.

#include "engine/olam/operators.h"

namespace isobar::engine::olam {

template <bool Full, class P, class Real>
ISOBAR_HD P pressureGradientForce(const StageView<Real>& stage, Levels<P> at, const EdgeEntry<Real>& edge) {
  const MeshView<Real>& mesh = stage.mesh;
  const auto [from, to] = edge.cells;
  P drop = at(stage.forces, pressureOf(from)) - at(stage.forces, pressureOf(to));
  if (Full && stage.water) {
    const P dry = densityOnEdge(mesh, at, stage.latest, from, to);
    drop = drop * dry / (dry + Real(0.5) * (at(stage.water, from) + at(stage.water, to)));
  }
  if (Full && stage.hasBed) {
    // With the depth that the pressure stands for, so that a level surface feels no force.
    const P reference = at(mesh.profiles, kPressure);
    const P twiceDepth = squareRoot(2 / stage.gravity * (reference + at(stage.forces, pressureOf(from))))
                         + squareRoot(2 / stage.gravity * (reference + at(stage.forces, pressureOf(to))));
    drop += Real(0.5) * stage.gravity * (mesh.groundHeights[from] - mesh.groundHeights[to]) * twiceDepth;
  }
  return edge.inverseDistance * at(mesh.profiles, kInverseScale) * drop;
}

/// Advection and Coriolis force, which act on the two cells' Cartesian momentum.
template <class P, class Real>
ISOBAR_HD P projectedCellForce(const StageView<Real>& stage, Levels<P> at, const EdgeEntry<Real>& edge) {
  Triple<P> force;
  ISOBAR_UNROLL for (int axis = 0; axis < 3; ++axis) {
    force.axis[axis] = at(stage.forces, forceOf(edge.cells[0], axis)) + at(stage.forces, forceOf(edge.cells[1], axis));
  }
  const P volume = edge.areas[0] * at(stage.mesh.cellShapes, edge.shapes[0] + kVolume)
                   + edge.areas[1] * at(stage.mesh.cellShapes, edge.shapes[1] + kVolume);
  return force.along(edge.normal) / volume;
}

template <bool Full, class P, class Real>
ISOBAR_HD P normalMomentumTendency(const StageView<Real>& stage, Levels<P> at, int index) {
  const EdgeEntry<Real> edge = stage.mesh.edges[index];
  return pressureGradientForce<Full>(stage, at, edge)  //
         + projectedCellForce(stage, at, edge)         //
         + at(stage.damping, index);
}

/// What a side that terrain closes holds in place of its own momentum: that of the open cells beside it. No mass
/// crosses it, but the wind's reconstruction and the damping would take a zero there for drag.
template <class P, class Real>
ISOBAR_HD P momentumOnClosedEdge(const StageView<Real>& stage, Levels<P> at, int index) {
  const MeshView<Real>& mesh = stage.mesh;
  const EdgeEntry<Real> edge = mesh.edges[index];
  P sum;
  P count;
  for (const int cell : edge.cells) {
    const P isOpen = aboveFloor(mesh, at, mesh.cellFloors[cell], P(1));
    sum += isOpen * carriedWind(at, stage.carried, cell).along(edge.normal);
    count += isOpen;
  }
  return densityOnEdge(mesh, at, stage.latest, edge.cells[0], edge.cells[1]) * sum / larger(count, P(1));
}

template <bool Full, class P, class Real>
ISOBAR_HD P nextNormalMomentum(const StageView<Real>& stage, Levels<P> at, int index) {
  const P change = stage.tau * normalMomentumTendency<Full>(stage, at, index);
  const P stepped = at(stage.start.normalMomentum, index) + change;
  if (!Full || at.first >= stage.mesh.edgeFloors[index]) return stepped;
  return aboveFloor(stage.mesh, at, stage.mesh.edgeFloors[index], stepped, momentumOnClosedEdge(stage, at, index));
}

template <class P, class Real>
ISOBAR_HD P surfaceFriction(const StageView<Real>& stage, Levels<P> at, int index) {
  const auto [from, to] = stage.mesh.dampingEdges[index].cells;
  return Real(-0.5) * (at(stage.drag, from) + at(stage.drag, to)) * at(stage.start.normalMomentum, index);
}

/// Mixes the normal wind between the levels under the lid.
template <class P, class Real>
ISOBAR_HD P lidMixing(const StageView<Real>& stage, Levels<P> at, int index, const DampingEdge<Real>& edge,
                      const P& density) {
  const Real* profiles = stage.mesh.profiles;
  const Real* departure = stage.start.density;
  const Real* momentum = stage.start.normalMomentum;
  const P mixingBelow = at(profiles, kMixingBelow);
  const P mixingAbove = at(profiles, kMixingAbove);
  const P densityBelow = at.below(profiles, kDensity)
                         + Real(0.5) * (at.below(departure, edge.cells[0]) + at.below(departure, edge.cells[1]));
  const P densityAbove = at.above(profiles, kDensity)
                         + Real(0.5) * (at.above(departure, edge.cells[0]) + at.above(departure, edge.cells[1]));
  const P wind = at(momentum, index) / density;
  return wherePositive(mixingBelow, mixingBelow * (at.below(momentum, index) / densityBelow - wind), P())
         + wherePositive(mixingAbove, mixingAbove * (at.above(momentum, index) / densityAbove - wind), P());
}

/// Sixth-order damping of divergence and of vorticity, and the lid's second-order damping. Once a step.
template <class P, class Real>
ISOBAR_HD P dampingTendency(const StageView<Real>& stage, Levels<P> at, int index) {
  const DampingEdge<Real> edge = stage.mesh.dampingEdges[index];
  const P density = densityOnEdge(stage.mesh, at, stage.start, edge.cells[0], edge.cells[1]);
  const P across = at(stage.smoothedDivergence, edge.cells[1]) - at(stage.smoothedDivergence, edge.cells[0]);
  const P along = at(stage.smoothedVorticity, edge.corners[0]) - at(stage.smoothedVorticity, edge.corners[1]);
  const P everywhere = edge.divergence * across + edge.vorticity * density * along;
  if (at.first + P::kSize <= stage.mesh.lowestDamped) return everywhere;
  const P lidAcross = at(stage.divergence, edge.cells[1]) - at(stage.divergence, edge.cells[0]);
  return everywhere + edge.lidDivergence * at(stage.mesh.profiles, kLidRamp) * lidAcross  //
         + lidMixing(stage, at, index, edge, density);
}

}  // namespace isobar::engine::olam
