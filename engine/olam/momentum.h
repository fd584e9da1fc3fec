#pragma once

// The horizontal momentum equation on an edge. Every term is in kg m^-2 s^-2.

#include "engine/olam/operators.h"

namespace isobar::engine::olam {

template <class P, class Real>
ISOBAR_HD P pressureGradientForce(const StageView<Real>& stage, Levels<P> at, const EdgeEntry<Real>& edge) {
  const P drop = at(stage.forces, pressureOf(edge.cells[0])) - at(stage.forces, pressureOf(edge.cells[1]));
  return edge.inverseDistance * at(stage.mesh.profiles, kInverseScale) * drop;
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

template <class P, class Real>
ISOBAR_HD P normalMomentumTendency(const StageView<Real>& stage, Levels<P> at, int index) {
  const EdgeEntry<Real> edge = stage.mesh.edges[index];
  return pressureGradientForce(stage, at, edge)  //
         + projectedCellForce(stage, at, edge)   //
         + at(stage.damping, index);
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
  const P lidAcross = at(stage.divergence, edge.cells[1]) - at(stage.divergence, edge.cells[0]);
  return edge.divergence * across                                              //
         + edge.vorticity * density * along                                    //
         + edge.lidDivergence * at(stage.mesh.profiles, kLidRamp) * lidAcross  //
         + lidMixing(stage, at, index, edge, density);
}

}  // namespace isobar::engine::olam
