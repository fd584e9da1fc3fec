#pragma once

#include <QToolBar>
#include <set>

#include "app/desktop/run_controller.h"

class QComboBox;
class QSpinBox;

namespace isobar::app {

/// What to run: the workload, a control for each setting that it declares, and the device. A change starts a new run,
/// which goes on from the old one's state if only the variant, the precision or the device has changed.
class SettingsBar final : public QToolBar {
  Q_OBJECT

 public:
  SettingsBar(const views::RunModel& model, RunController& controller);

  /// What the controls say now.
  wire::Start request() const;
  void chooseDevice(wire::Start& request) const;
  /// These settings came with the run's case, from an experiment, and are not carried to another case.
  void markInherited(std::set<std::string> names) { inherited_ = std::move(names); }
  void chooseVariant(const QString& name);
  /// Runs the user's kernel from its TOML description.
  void runKernel(const QString& path);
  void askForKernel();

 private:
  struct Control {
    wire::Parameter parameter;
    std::function<QString()> read;
    /// `chosen` is what the workload took, for a value that is empty.
    std::function<void(const QString& value, const QString& chosen)> write;
    QList<QAction*> actions;
  };

  void listChoices();
  void addRanks();
  void addControls();
  QWidget* makeControl(const wire::Parameter& parameter);
  QWidget* makeKernelButton(const wire::Parameter& parameter);
  QWidget* makeArrayButton(const wire::Parameter& parameter);
  QWidget* makeChoice(const wire::Parameter& parameter);
  QWidget* makeRegionsButton(const wire::Parameter& parameter);
  QWidget* makeEditor(const wire::Parameter& parameter);
  bool applies(const wire::Parameter& parameter) const;
  void showWhatApplies();
  void showRun();
  void start(bool keepsState = false);
  void changeDevice();
  const Control* controlNamed(const std::string& name) const;
  /// The back end that the chosen variant must have, if any.
  std::string backendOfVariant() const;
  /// Starts a run with one setting changed.
  void change(const wire::Parameter& parameter, const QString& value);
  QStringList regions() const;
  void setRegions(const QStringList& regions);
  QString chosen(const std::string& name) const;

  const views::RunModel& model_;
  RunController& controller_;
  QComboBox* workload_;
  QComboBox* device_;
  QSpinBox* ranks_;
  QList<QAction*> rankActions_;
  QAction* afterControls_;
  std::string listed_;  // The devices.
  std::vector<Control> controls_;
  int controlsFor_ = -1;
  std::map<int, std::vector<QString>> remembered_;  // What each workload's controls last said.
  QString kernelPath_;
  std::set<std::string> inherited_;
};

}  // namespace isobar::app
