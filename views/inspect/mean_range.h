#pragma once

#include <QWidget>

#include "views/model/run_model.h"

class QCheckBox;
class QDoubleSpinBox;

namespace isobar::views {

/// Whether plots show a mean through time, and from when to when: in the run's unit of time, or by its files' dates.
class MeanRange final : public QWidget {
  Q_OBJECT

 public:
  using Steps = std::optional<std::pair<std::int64_t, std::int64_t>>;

  explicit MeanRange(const RunModel& model);

  /// None while it is switched off.
  Steps steps() const;
  void setSteps(Steps steps);

 signals:
  void changed();

 private:
  void showRange(std::int64_t first, std::int64_t last);
  void adoptRun();

  const RunModel& model_;
  QCheckBox* isOn_;
  QDoubleSpinBox* from_;
  QDoubleSpinBox* to_;
  std::int64_t first_ = 0;
  std::int64_t last_ = 0;
  bool isChosen_ = false;  // Until then it spans the run.
};

}  // namespace isobar::views
