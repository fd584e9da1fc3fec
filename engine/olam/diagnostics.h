#pragma once

// What is shown and reported of the latest state, computed on the device a column at a time.

#include "engine/olam/operators.h"
#include "engine/olam/thermodynamics.h"

namespace isobar::engine::olam {

/// In the order of the workload's list of fields.
enum class Field : int {
  Temperature,
  SurfacePressure,
  Pressure,
  PotentialTemperature,
  ZonalWind,
  MeridionalWind,
  VerticalWind,
  Vorticity,
};

struct ColumnSummary {
  double massDeparture;   ///< kg
  float surfacePressure;  ///< Pa
  float fastestVerticalWind;
};

template <class P, class Real>
ISOBAR_HD P fullPressure(const StageView<Real>& stage, Levels<P> at, int cell) {
  return at(stage.mesh.profiles, kPressure) + pressureDeparture(stage, at, cell);
}

template <class P, class Real>
ISOBAR_HD P temperature(const StageView<Real>& stage, Levels<P> at, int cell) {
  return fullPressure(stage, at, cell) / (stage.gasConstant * fullDensity(stage.mesh, at, stage.latest, cell));
}

/// The lowest level's pressure, carried down to the ground at that level's temperature [Pa].
template <class P, class Real>
ISOBAR_HD double surfacePressure(const StageView<Real>& stage, int cell) {
  const Levels<P> at{0, stage.mesh.stride};
  return fullPressure(stage, at, cell)[0] * exp(double{stage.surfaceHeightTerm / temperature(stage, at, cell)[0]});
}

template <class P, class Real>
ISOBAR_HD ColumnSummary summariseColumn(const StageView<Real>& stage, int cell) {
  const MeshView<Real>& mesh = stage.mesh;
  double mass = 0;
  double fastest = 0;
  for (Levels<P> at{0, mesh.stride}; at.first < mesh.stride; at.first += P::kSize) {
    const P density = at(stage.latest.density, cell);
    const P volume = at(mesh.cellShapes, mesh.cells[cell].shape + kVolume);
    const P wind = verticalWindOnTop(mesh, at, stage.latest, cell);
    ISOBAR_UNROLL for (int lane = 0; lane < P::kSize; ++lane) {
      mass += double{density[lane]} * volume[lane];
      fastest = fmax(fastest, fabs(double{wind[lane]}));
    }
  }
  return {mass * mesh.cells[cell].area, static_cast<float>(surfacePressure<P>(stage, cell)),
          static_cast<float>(fastest)};
}

template <class P, class Real>
ISOBAR_HD P horizontalWind(const StageView<Real>& stage, Levels<P> at, int cell, bool northward) {
  const Real(&up)[3] = stage.mesh.cells[cell].up;
  const auto cosLatitude = static_cast<Real>(hypot(double{up[0]}, double{up[1]}));
  const Real east[3] = {cosLatitude > 0 ? -up[1] / cosLatitude : 0, cosLatitude > 0 ? up[0] / cosLatitude : 1, 0};
  const Real north[3] = {-up[2] * east[1], up[2] * east[0], cosLatitude};
  const Triple<P> wind = windOnCell(stage.mesh, at, stage.latest, cell);
  return northward ? wind.along(north) : wind.along(east);
}

/// The mean over the cell's corners [1/s].
template <class P, class Real>
ISOBAR_HD P vorticityOnCell(const StageView<Real>& stage, Levels<P> at, int cell) {
  const MeshView<Real>& mesh = stage.mesh;
  P sum;
  for (int side = 0; side < mesh.sideCounts[cell]; ++side) {
    sum += vorticityOnCorner(mesh, at, stage.latest, mesh.gradientSides[cell * kSideSlots + side].corner);
  }
  return sum * at(mesh.profiles, kInverseScale) / static_cast<Real>(mesh.sideCounts[cell]);
}

/// In the unit that the field is shown in.
template <class P, class Real>
ISOBAR_HD P fieldOnCell(const StageView<Real>& stage, Levels<P> at, int cell, Field field) {
  switch (field) {
    case Field::Temperature:
      return temperature(stage, at, cell);
    case Field::SurfacePressure:
      return static_cast<Real>(surfacePressure<P>(stage, cell) / 100);
    case Field::Pressure:
      return fullPressure(stage, at, cell) / 100;
    case Field::PotentialTemperature:
      return potentialTemperature(stage.mesh, at, stage.latest, cell);
    case Field::ZonalWind:
    case Field::MeridionalWind:
      return horizontalWind(stage, at, cell, field == Field::MeridionalWind);
    case Field::VerticalWind:
      return 100 * verticalWindOnCell(stage.mesh, at, stage.latest, cell);
    case Field::Vorticity:
      return Real(1e5) * vorticityOnCell(stage, at, cell);
  }
  return P();
}

template <class P, class Real>
ISOBAR_HD float sampleColumn(const StageView<Real>& stage, int cell) {
  const int wanted = stage.sampledLevel % P::kSize;
  const Levels<P> at{stage.sampledLevel - wanted, stage.mesh.stride};
  const P values = fieldOnCell(stage, at, cell, static_cast<Field>(stage.sampledField));
  Real value = 0;
  ISOBAR_UNROLL for (int lane = 0; lane < P::kSize; ++lane) value = lane == wanted ? values[lane] : value;
  return static_cast<float>(value);
}

}  // namespace isobar::engine::olam
