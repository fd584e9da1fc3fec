#pragma once

#include <QElapsedTimer>

#include "app/desktop/run_controller.h"

class QAction;

namespace isobar::app {

/// Undo and redo of what runs and of its block shapes. One drag of a slider is one change.
class SettingsHistory final : public QObject {
  Q_OBJECT

 public:
  SettingsHistory(const views::RunModel& model, RunController& controller);

  QList<QAction*> actions() const { return {undo_, redo_}; }

 private:
  struct State {
    wire::Start request;
    int ranks = 1;
    std::map<std::string, wire::Shape> shapes;
  };

  void note();
  void move(int by);
  void enableActions();

  const views::RunModel& model_;
  RunController& controller_;
  QAction* undo_;
  QAction* redo_;
  std::vector<State> states_;
  int at_ = -1;
  std::string lastChanged_;  // A kernel.
  QElapsedTimer sinceChange_;
  bool isRestoring_ = false;
};

}  // namespace isobar::app
