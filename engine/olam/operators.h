#pragma once

// The horizontal and vertical operators of the C grid, each at one place and one pack of levels.

#include "engine/olam/view.h"

namespace isobar::engine::olam {

template <class P>
struct Pair {
  P x, y;
};

/// East and north at a cell.
template <class Real>
struct Compass {
  Real east[3];
  Real north[3];

  ISOBAR_HD explicit Compass(const Real (&up)[3]) {
    const Real cosLatitude = std::sqrt(up[0] * up[0] + up[1] * up[1]);
    east[0] = cosLatitude > 0 ? -up[1] / cosLatitude : 0;
    east[1] = cosLatitude > 0 ? up[0] / cosLatitude : 1;
    east[2] = 0;
    north[0] = -up[2] * east[1];
    north[1] = up[2] * east[0];
    north[2] = cosLatitude;
  }
};

template <class P>
struct Triple {
  P axis[3];

  ISOBAR_HD P along(const typename P::Real (&direction)[3]) const {
    return direction[0] * axis[0] + direction[1] * axis[1] + direction[2] * axis[2];
  }
};

/// The wind that the last `winds` kernel rebuilt.
template <class P, class Real>
ISOBAR_HD Triple<P> carriedWind(Levels<P> at, const Real* carried, int cell) {
  return {at(carried, valueOf(cell, 0)), at(carried, valueOf(cell, 1)), at(carried, valueOf(cell, 2))};
}

/// Mass entering a cell through one side [kg/s].
template <class P, class Real>
ISOBAR_HD P inflow(const MeshView<Real>& mesh, Levels<P> at, const Real* momentum, const FluxSide<Real>& side) {
  return at(momentum, side.edge) * (side.inwardLength * at(mesh.sideShapes, side.shape));
}

/// Horizontal divergence of a field of normal components. It ignores terrain: a closed side carries the wind of the
/// cell beside it, so air that follows a slope has none.
template <class P, class Real>
ISOBAR_HD P divergenceOnCell(const MeshView<Real>& mesh, Levels<P> at, const Real* normal, int cell) {
  P sum;
  ISOBAR_UNROLL for (int slot = 0; slot < kSideSlots; ++slot) {
    if (!mesh.usesSlot(cell, slot)) break;
    const Link<Real> side = mesh.outflows[cell * kSideSlots + slot];
    sum += side.weight * at(normal, side.neighbour);
  }
  return at(mesh.sideShapes, 0) * at(mesh.cellShapes, kInverseVolume) * sum;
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
template <int Arms, bool Full = false, class P, class Real>
ISOBAR_HD P laplacian(const MeshView<Real>& mesh, Levels<P> at, const Real* field, int item) {
  const Link<Real>* links = (Arms == 3 ? mesh.cornerLinks : mesh.cellLinks) + item * Arms;
  const P centre = at(field, item);
  P sum;
  ISOBAR_UNROLL for (int arm = 0; arm < Arms; ++arm) {
    if (!mesh.usesSlot(item, arm)) break;
    const Link<Real> link = links[arm];
    P difference = at(field, link.neighbour) - centre;
    if constexpr (Full)
      difference = aboveFloor(mesh, at, (Arms == 3 ? mesh.cornerSideFloors : mesh.cellSideFloors)[item * Arms + arm],
                              difference);
    sum += link.weight * difference;
  }
  return sum;
}

/// The gradient along the east and north axes of the cell's stereographic plane, of one of each cell's
/// `Columns`. Closed sides add nothing.
template <int Columns, bool Full = false, class P, class Real>
ISOBAR_HD Pair<P> gradientOnCell(const MeshView<Real>& mesh, Levels<P> at, const Real* field, int cell,
                                 int column = 0) {
  const P centre = at(field, Index{cell} * Columns + column);
  Pair<P> gradient;
  ISOBAR_UNROLL for (int slot = 0; slot < kSideSlots; ++slot) {
    if (!mesh.usesSlot(cell, slot)) break;
    const GradientSide<Real> side = mesh.gradientSides[cell * kSideSlots + slot];
    P difference = at(field, Index{side.neighbour} * Columns + column) - centre;
    if constexpr (Full) difference = aboveFloor(mesh, at, mesh.cellSideFloors[cell * kSideSlots + slot], difference);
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

/// Mass fluxes, and their moments about a cell's centre: all that is needed to carry its linear profiles.
template <class P>
struct Moments {
  using Real = typename P::Real;

  P mass, x, y;

  ISOBAR_HD void add(const P& flux, const Real (&offset)[2]) {
    mass += flux;
    x += offset[0] * flux;
    y += offset[1] * flux;
  }
  ISOBAR_HD void carry(Levels<P> at, const Real* carried, int cell, int scalar, P& sum) const {
    sum += mass * at(carried, valueOf(cell, scalar));
    sum += x * at(carried, slopeOf(cell, scalar, 0));
    sum += y * at(carried, slopeOf(cell, scalar, 1));
  }
};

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

/// On each level's top, or with `Shift` = -1 its bottom. The lowest open level has a straight line.
template <bool Full = false, int Shift = 0, class P, class Real>
ISOBAR_HD FaceValues<P> valuesOnTop(const MeshView<Real>& mesh, Levels<P> at, const Real* field, int column,
                                    int floor = 0) {
  const P here = at.template shifted<Shift>(field, column);
  const P above = at.template shifted<Shift + 1>(field, column);
  const P across = above - here;
  P beneath = here - at.template shifted<Shift - 1>(field, column);
  if constexpr (Full) beneath = aboveFloor(mesh, at, floor + 1 - Shift, beneath, across);
  return {here + at.template shifted<Shift>(mesh.profiles, kRisingFromBelow) * beneath
              + at.template shifted<Shift>(mesh.profiles, kRisingFromAbove) * across,
          above + at.template shifted<Shift>(mesh.profiles, kSinkingFromBelow) * across
              + at.template shifted<Shift>(mesh.profiles, kSinkingFromAbove)
                    * (at.template shifted<Shift + 2>(field, column) - above)};
}

/// A density's value on each level's top face.
template <class P, class Real>
ISOBAR_HD P onTop(const MeshView<Real>& mesh, Levels<P> at, const Real* field, int item) {
  return at(mesh.profiles, kLowerShare) * at(field, item) + at(mesh.profiles, kUpperShare) * at.above(field, item);
}

template <class P, class Real>
ISOBAR_HD P verticalWindOnTop(const MeshView<Real>& mesh, Levels<P> at, const State<Real>& state, int cell) {
  return at(state.verticalMomentum, cell) / (at(mesh.profiles, kFaceDensity) + onTop(mesh, at, state.density, cell));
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
