#pragma once

#include <QLabel>

#include "views/model/run_model.h"
#include "views/model/throttle.h"

namespace isobar::app {

/// The status bar's line: model time, rates, the workload's own figures, and what the trace has lost.
class RunStatus final : public QLabel {
  Q_OBJECT

 public:
  explicit RunStatus(const views::RunModel& model);

 private:
  void refresh();

  const views::RunModel& model_;
  views::Throttle throttle_;
};

}  // namespace isobar::app
