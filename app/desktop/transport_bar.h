#pragma once

#include <QToolBar>

#include "app/desktop/run_controller.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace isobar::app {

/// Run, pause, step, reset, pace and extent, with where the figures on screen come from.
class TransportBar final : public QToolBar {
  Q_OBJECT

 public:
  /// Each of the `switches` gets a button.
  TransportBar(const views::RunModel& model, RunController& controller, const QList<QAction*>& switches);

  /// For the Run menu.
  QList<QAction*> commands() const { return {play_, step_, reset_, loop_}; }

 private:
  QAction* addCommand(const char* name, const QString& label, const QKeySequence& key);
  void showPace();
  void showLength();
  void showState();

  const views::RunModel& model_;
  RunController& controller_;
  QAction* play_;
  QAction* step_;
  QAction* reset_;
  QAction* loop_ = nullptr;
  QComboBox* pace_;
  QDoubleSpinBox* until_;
  QLabel* untilCaption_;
  QList<QAction*> dayControls_;
  QLabel* provenance_;
  QList<QAction*> playControls_;
};

}  // namespace isobar::app
