#pragma once

// The horizontal and vertical operators of the C grid, each at one place and one pack of levels.

#include "engine/olam/view.h"

namespace isobar::engine::olam {

template <class P>
struct Pair {
  P x, y;
};

template <class P>
struct Triple {
  P axis[3];

  ISOBAR_HD P along(const typename P::Real (&direction)[3]) const {
    return direction[0] * axis[0] + direction[1] * axis[1] + direction[2] * axis[2];
  }
};

/// Mass entering a cell through one side [kg/s].
template <class P, class Real>
ISOBAR_HD P inflow(const MeshView<Real>& mesh, Levels<P> at, const Real* momentum, const FluxSide<Real>& side) {
  return at(momentum, side.edge) * (side.inwardLength * at(mesh.sideShapes, side.shape));
}

/// Horizontal divergence of a field of normal components.
template <class P, class Real>
ISOBAR_HD P divergenceOnCell(const MeshView<Real>& mesh, Levels<P> at, const Real* normal, int cell) {
  P sum;
  ISOBAR_UNROLL for (int slot = 0; slot < kSideSlots; ++slot) {
    if (mesh.usesSlot(cell, slot)) sum += inflow(mesh, at, normal, mesh.fluxSides[cell * kSideSlots + slot]);
  }
  const CellEntry<Real>& entry = mesh.cells[cell];
  return -entry.inverseArea * at(mesh.cellShapes, entry.shape + kInverseVolume) * sum;
}

template <class P, class Real>
ISOBAR_HD P densityOnEdge(const MeshView<Real>& mesh, Levels<P> at, const State<Real>& state, int cellA, int cellB) {
  return at(mesh.profiles, kDensity) + Real(0.5) * (at(state.density, cellA) + at(state.density, cellB));
}

/// Relative vorticity [1/s], measured with the lengths at the ground.
template <class P, class Real>
ISOBAR_HD P vorticityOnCorner(const MeshView<Real>& mesh, Levels<P> at, const State<Real>& state, int corner) {
  const CornerEntry<Real> entry = mesh.corners[corner];
  P sum;
  ISOBAR_UNROLL for (int k = 0; k < 3; ++k) {
    const P density = densityOnEdge(mesh, at, state, entry.cells[k], entry.cells[(k + 1) % 3]);
    sum += entry.circulation[k] * (at(state.normalMomentum, entry.edges[k]) / density);
  }
  return sum;
}

/// The Laplacian times the mean cell area, on cells (Arms = kSideSlots) or on corners (Arms = 3).
template <int Arms, class P, class Real>
ISOBAR_HD P laplacian(const MeshView<Real>& mesh, Levels<P> at, const Real* field, int item) {
  const Link<Real>* links = (Arms == 3 ? mesh.cornerLinks : mesh.cellLinks) + item * Arms;
  const P centre = at(field, item);
  P sum;
  ISOBAR_UNROLL for (int arm = 0; arm < Arms; ++arm) {
    if (!mesh.usesSlot(item, arm)) break;
    const Link<Real> link = links[arm];
    sum += link.weight * (at(field, link.neighbour) - centre);
  }
  return sum;
}

/// The gradient along the east and north axes of the cell's stereographic plane.
template <class P, class Real>
ISOBAR_HD Pair<P> gradientOnCell(const MeshView<Real>& mesh, Levels<P> at, const Real* carried, int cell, int scalar) {
  const P centre = at(carried, valueOf(cell, scalar));
  Pair<P> gradient;
  ISOBAR_UNROLL for (int slot = 0; slot < kSideSlots; ++slot) {
    if (!mesh.usesSlot(cell, slot)) break;
    const GradientSide<Real> side = mesh.gradientSides[cell * kSideSlots + slot];
    const P difference = at(carried, valueOf(side.neighbour, scalar)) - centre;
    gradient.x += side.weight[0] * difference;
    gradient.y += side.weight[1] * difference;
  }
  return gradient;
}

/// A cell's linear profile, at an offset from its centre.
template <class P, class Real>
ISOBAR_HD P extrapolated(Levels<P> at, const Real* carried, int cell, int scalar, const Real (&offset)[2]) {
  return at(carried, valueOf(cell, scalar)) + offset[0] * at(carried, slopeOf(cell, scalar, 0))
         + offset[1] * at(carried, slopeOf(cell, scalar, 1));
}

/// The value on a top face as the mean-preserving parabolas of the levels below and above it have it.
template <class P>
struct FaceValues {
  P rising, sinking;

  ISOBAR_HD P upwind(const P& upward) const { return wherePositive(upward, rising, sinking); }

  /// For a wind that only predicts the flux's direction. The two values merge as it falls below a micrometre a
  /// second; a sharp switch would turn rounding noise around zero into differences between back ends.
  ISOBAR_HD P mostlyUpwind(const P& wind) const {
    const P direction = wind / (wherePositive(wind, wind, 0 - wind) + typename P::Real(1e-6));
    return sinking + typename P::Real(0.5) * (1 + direction) * (rising - sinking);
  }
};

template <class P, class Real>
ISOBAR_HD FaceValues<P> valuesOnTop(const MeshView<Real>& mesh, Levels<P> at, const Real* field, int column) {
  const P here = at(field, column);
  const P above = at.above(field, column);
  const P across = above - here;
  return {here + at(mesh.profiles, kRisingFromBelow) * (here - at.below(field, column))
              + at(mesh.profiles, kRisingFromAbove) * across,
          above + at(mesh.profiles, kSinkingFromBelow) * across
              + at(mesh.profiles, kSinkingFromAbove) * (at.template shifted<2>(field, column) - above)};
}

template <class P, class Real>
ISOBAR_HD P verticalWindOnTop(const MeshView<Real>& mesh, Levels<P> at, const State<Real>& state, int cell) {
  const P density = at(mesh.profiles, kFaceDensity) + at(mesh.profiles, kLowerShare) * at(state.density, cell)
                    + at(mesh.profiles, kUpperShare) * at.above(state.density, cell);
  return at(state.verticalMomentum, cell) / density;
}

template <class P, class Real>
ISOBAR_HD P verticalWindOnCell(const MeshView<Real>& mesh, Levels<P> at, const State<Real>& state, int cell) {
  const P floorDensity = at(mesh.profiles, kFloorDensity)
                         + at(mesh.profiles, kFloorLowerShare) * at.below(state.density, cell)
                         + at(mesh.profiles, kFloorUpperShare) * at(state.density, cell);
  return Real(0.5) * (at.below(state.verticalMomentum, cell) / floorDensity + verticalWindOnTop(mesh, at, state, cell));
}

/// Perot's reconstruction of the Earth-Cartesian wind [m/s].
template <class P, class Real>
ISOBAR_HD Triple<P> windOnCell(const MeshView<Real>& mesh, Levels<P> at, const State<Real>& state, int cell) {
  const P vertical = verticalWindOnCell(mesh, at, state, cell);
  Triple<P> wind;
  ISOBAR_UNROLL for (int axis = 0; axis < 3; ++axis) wind.axis[axis] = mesh.cells[cell].up[axis] * vertical;
  ISOBAR_UNROLL for (int slot = 0; slot < kSideSlots; ++slot) {
    if (!mesh.usesSlot(cell, slot)) break;
    const WindSide<Real> side = mesh.windSides[cell * kSideSlots + slot];
    const P normal = at(state.normalMomentum, side.edge) / densityOnEdge(mesh, at, state, cell, side.neighbour);
    ISOBAR_UNROLL for (int axis = 0; axis < 3; ++axis) wind.axis[axis] += side.weight[axis] * normal;
  }
  return wind;
}

}  // namespace isobar::engine::olam
