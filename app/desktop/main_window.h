#pragma once

#include <QMainWindow>

#include "app/desktop/capture_files.h"
#include "app/desktop/run_controller.h"

namespace isobar::views {
class SourcePanel;
}

namespace isobar::app {

class SettingsBar;

class MainWindow final : public QMainWindow {
  Q_OBJECT

 public:
  /// `workerProgram` is the path of `isobar`. Nothing runs until the controller starts it or a file is opened.
  explicit MainWindow(const QString& workerProgram);
  ~MainWindow() override;

  const views::RunModel& model() const { return model_; }
  RunController& controller() { return controller_; }
  CaptureFiles& files() { return files_; }
  /// Opens a capture, or runs a kernel's TOML description.
  void open(const QString& path);
  Banner& banner() { return *banner_; }

 private:
  QList<QAction*> addDocks();
  void addMenus(const QList<QAction*>& runCommands, const QList<QAction*>& docks);
  void connectFiles();
  QWidget* makeAnalysisTabs();
  void draftKernel(const QString& source);
  void exportTrials(const QString& path);
  void showAbout();
  void closeEvent(QCloseEvent* event) override;

  views::RunModel model_;
  Banner* banner_;
  RunController controller_;
  CaptureFiles files_;
  SettingsBar* settings_;
  views::SourcePanel* source_ = nullptr;
  QByteArray defaultLayout_;
  QString fileName_;
};

}  // namespace isobar::app
