#pragma once

#include <QToolBar>

#include "app/desktop/run_controller.h"

class QComboBox;

namespace isobar::app {

/// What to run: the workload, a control for each setting that it declares, and the device. A change starts a new run.
class SettingsBar final : public QToolBar {
  Q_OBJECT

 public:
  SettingsBar(const views::RunModel& model, RunController& controller);

  /// What the controls say now.
  wire::Start request() const;
  /// Runs the user's kernel from its TOML description.
  void runKernel(const QString& path);
  void askForKernel();

 private:
  struct Control {
    std::string name;
    std::function<QString()> read;
    std::function<void(const QString&)> write;
  };

  void listChoices();
  void addControls();
  QWidget* makeControl(const wire::Parameter& parameter);
  void showRun();
  void start() { controller_.start(request()); }

  const views::RunModel& model_;
  RunController& controller_;
  QComboBox* workload_;
  QComboBox* device_;
  QAction* afterControls_;
  QList<QAction*> controlActions_;
  std::vector<Control> controls_;
  int controlsFor_ = -1;
  std::map<int, std::vector<QString>> remembered_;  // What each workload's controls last said.
  QString kernelPath_;
};

}  // namespace isobar::app
