#pragma once

#include <QWidget>

#include "views/model/run_model.h"
#include "views/model/side_job.h"

class QLabel;
class QPushButton;
class QTreeWidget;

namespace isobar::views {

/// The workload's variants, from the serial one to the fastest: each one's time, its check, and why it gains.
class LadderPanel final : public QWidget {
  Q_OBJECT

 public:
  explicit LadderPanel(RunModel& model);

  SideJob& job() { return job_; }
  /// Measures every rung at the size of the run on show.
  void climb();

 signals:
  /// The user wants the run to go on in this variant.
  void variantChosen(const QString& name);

 private:
  void showRungs();
  void showState();
  void chooseCurrent();
  const wire::Rung* currentRung() const;

  RunModel& model_;
  SideJob job_;
  QLabel* summary_;
  QPushButton* climb_;
  QPushButton* use_;
  QTreeWidget* rungs_;
  QLabel* detail_;
  QString failure_;
};

}  // namespace isobar::views
