#pragma once

// Height and time as the plots show them.

#include <QString>
#include <vector>

class QCPAxis;

namespace isobar::wire {
class RunInfo;
}

namespace isobar::views {

/// Where a field's levels lie on a plot: in km or m, in their own unit, or else by number.
class VerticalAxis {
 public:
  VerticalAxis() = default;
  VerticalAxis(const wire::RunInfo& run, int field);

  /// Lowest first. They rise or fall throughout.
  const std::vector<double>& positions() const { return positions_; }
  /// NaN for a pressure level.
  double positionOf(int level) const;
  /// The ends of the axis, the lesser first.
  std::pair<double, double> extent() const;
  /// The axis's units in a metre; 0 unless it is height above the sea.
  double perMetre() const { return perMetre_; }
  QString describe(double position) const;
  void dress(QCPAxis& axis) const;

 private:
  std::vector<double> positions_;
  QString name_;
  QString unit_;
  double perMetre_ = 0;
};

/// Labels an axis in the run's unit of time, or with its files' dates.
void dressTimeAxis(QCPAxis& axis, const wire::RunInfo& run);
double timePosition(const wire::RunInfo& run, std::int64_t step);
std::int64_t stepAtPosition(const wire::RunInfo& run, double position);

}  // namespace isobar::views
