#pragma once

namespace isobar::engine::olam {

/// The planet and its dry air, in SI units. The defaults are DCMIP's.
struct Planet {
  double radius = 6.37122e6;
  double rotation = 7.29212e-5;
  double gravity = 9.80616;  ///< At the ground.
  double gasConstant = 287;
  double heatCapacity = 1004.5;  ///< At constant pressure.
  double standardPressure = 1e5;
  bool isDeep = true;  ///< Otherwise lengths and gravity are the same at every height.

  double gamma() const { return heatCapacity / (heatCapacity - gasConstant); }
  /// How much longer a horizontal line is at this height than at the ground.
  double scaleAt(double height) const { return isDeep ? 1 + height / radius : 1; }
  double gravityAt(double height) const { return gravity / (scaleAt(height) * scaleAt(height)); }
};

}  // namespace isobar::engine::olam
