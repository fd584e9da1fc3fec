#pragma once

#include <QWidget>

#include "views/compare/comparison.h"
#include "views/model/throttle.h"

class QCheckBox;
class QLabel;
class QPushButton;
class QSplitter;
class QTreeWidget;

namespace isobar::views {

class SpreadPlot;
class StepPair;

/// The run on show beside a pinned baseline: is it faster, and is it the same weather?
class ComparePanel final : public QWidget {
  Q_OBJECT

 public:
  explicit ComparePanel(RunModel& model);

  Comparison& comparison() { return comparison_; }
  void setWantsMap(bool wants);

 signals:
  void baselineFileWanted();
  /// Whether the map should show the difference in place of the run.
  void mapShown(bool isShown);

 private:
  void layOut();
  void showEvent(QShowEvent* event) override;
  void refresh();
  void showTimes();
  QString describeBaseline() const;
  QString describeFields();

  RunModel& model_;
  Comparison comparison_;
  QLabel* summary_;
  QPushButton* pin_;
  QPushButton* open_;
  QPushButton* clear_;
  QCheckBox* map_;
  QPushButton* twin_;
  QSplitter* halves_;
  StepPair* steps_;
  QTreeWidget* times_;
  SpreadPlot* spread_;
  QLabel* verdict_;
  bool isMapShown_ = false;
  Throttle throttle_;
};

}  // namespace isobar::views
