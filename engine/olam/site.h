#pragma once

#include "engine/olam/case.h"
#include "engine/olam/jet.h"

namespace isobar::engine::olam {

/// Works out a case's formulas, at one column after another. It serves one thread.
class Site {
 public:
  explicit Site(const Case& setup);
  Site(const Site&) = delete;

  /// The names that every formula may use.
  static Values variables(const Planet& planet);

  void moveTo(Vector3 point);
  /// `formula` is a Quantity, or past them a tracer's. Throws InputError, naming the formula and the place, for a
  /// value that the quantity cannot have.
  double operator()(int formula, double height = 0, double hectopascals = 0);

 private:
  const JetLayer& jetAt(double height);

  const Case& setup_;
  Values values_;
  std::vector<std::pair<double*, std::function<double()>>> definitions_;
  std::vector<std::function<double()>> formulas_;
  double *latitude_, *longitude_, *distance_, *height_, *pressure_, *jetTemperature_, *jetWind_;
  double cosLatitude_ = 1;
  bool usesJet_ = false;
  std::vector<std::pair<double, JetLayer>> jet_;
  std::size_t jetCursor_ = 0;
};

/// Calls visit(site, index) for each index below `count`, on every core. Rethrows the error of the lowest index.
void forEachSite(const Case& setup, std::size_t count, const std::function<void(Site&, std::size_t)>& visit);

}  // namespace isobar::engine::olam
