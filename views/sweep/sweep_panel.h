#pragma once

#include <QWidget>

#include "views/model/run_model.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace isobar::views {

class SweepChart;

/// Starts and stops sweeps and searches, and shows their trials and their verdict.
class SweepPanel final : public QWidget {
  Q_OBJECT

 public:
  explicit SweepPanel(RunModel& model);

 private:
  void listAxes();
  void sweep();
  void showState();

  RunModel& model_;
  QComboBox* across_;
  QComboBox* down_;
  QPushButton* sweep_;
  QPushButton* tuneAll_;
  SweepChart* chart_;
  QLabel* verdict_;
};

}  // namespace isobar::views
