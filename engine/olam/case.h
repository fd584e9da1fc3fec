#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/mesh/vector3.h"
#include "engine/olam/planet.h"

namespace isobar::engine::olam {

struct Air {
  double temperature = 0;  ///< K
  double zonalWind = 0;    ///< m/s
};

/// The air of one level, at a point of the unit sphere.
using Layer = std::function<Air(Vector3 point)>;

/// An initial state over flat ground. Density and pressure follow from it by the model's own hydrostatic balance.
struct Case {
  std::string name;
  Planet planet;
  double lid = 44000;         ///< m
  double spongeBase = 27000;  ///< m; the lid's damping grows linearly from here.
  double surfacePressure = 1e5;
  double usualDays = 10;
  bool isSteady = false;  ///< The initial state is the exact solution at all times.
  /// The layer at a height in metres. It is made once a level, so it can hold what depends on height alone.
  std::function<Layer(double height)> layerAt;
  /// A typical temperature at a height. The state is carried as departures from that column.
  std::function<double(double height)> referenceTemperature;
};

/// The first is the default.
std::vector<Case> builtInCases();

}  // namespace isobar::engine::olam
