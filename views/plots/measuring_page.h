#pragma once

#include "views/model/run_model.h"
#include "views/model/side_job.h"

class QLayout;

namespace isobar::views {

struct Measurement {
  const char* name;  ///< Of its button; with "State" after it, of its label.
  QString meaning;
  std::function<wire::Command()> command;
  std::function<QString(const wire::Record&)> progress;
  QWidget* chooser = nullptr;  ///< Goes before the label.
};

/// `results` under a button that starts and stops a side job, whose records join the recording.
QWidget* makeMeasuringPage(RunModel& model, SideJob& job, const Measurement& measurement, QLayout* results);

}  // namespace isobar::views
