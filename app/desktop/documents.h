#pragma once

#include <QMap>

#include "app/desktop/demo_recorder.h"
#include "app/desktop/host_browser.h"
#include "app/desktop/program_profiler.h"

namespace isobar::app {

class LessonWindow;
class MainWindow;
class SettingsBar;

/// What the user adds to the files that are being opened. It overrides what an experiment says.
struct Opening {
  wire::Start request;
  RunPlan plan;
  bool mayRunKernel = false;  ///< A kernel's description is run without asking. One that an experiment names never is.
};

/// Absolute paths, one a line. Throws InputError.
std::string pathsSetting(const QStringList& paths);

/// For a file dialog.
QString traceFilters();

/// Opens and saves what users keep: captures, fields, experiments, cases and kernels. The File menu is made of these.
class Documents final : public QObject {
  Q_OBJECT

 public:
  Documents(MainWindow& window, views::RunModel& model, SettingsBar& settings);

  void fillMenu(QMenu& menu, const QList<QAction*>& exports);

  /// One TOML file, or any number of captures and traces, or of files and folders of fields. Throws InputError.
  void open(const QStringList& paths, Opening opening = {});
  /// Says in the banner what `work` throws.
  void attempt(const std::function<void()>& work);
  void noteSaved(const QString& path);
  void noteFailure(const QString& sentence);
  /// Waits for what is being saved. Returns false, with the cause in the banner, if that fails.
  bool finishSaving() { return captures_.finishSaving(); }
  /// In a window of its own. Throws InputError.
  LessonWindow& openLesson(const QString& path);
  ProgramProfiler& programProfiler() { return profiler_; }

 private:
  void addFieldActions(QMenu& menu);
  void addKernelActions(QMenu& menu);
  void showCapture(const QString& name, profiler::Recording& recording, bool isCutOff);
  void showRun();
  void addLessonActions(QMenu& menu);
  void openFromHost(const QString& path, const Opening& opening);
  void openToml(const QString& path, Opening opening);
  void openExperiment(const QString& path, const Opening& opening);
  void offerToRun(const QString& description, std::function<void()> run);
  void saveExperiment(const QString& path);
  /// Opens the fields again, with other paths for one of their settings.
  void reopenFields(wire::Start request, const char* setting, const QStringList& paths);
  void draftKernel(const QString& source);

  MainWindow& window_;
  views::RunModel& model_;
  SettingsBar& settings_;
  CaptureFiles captures_;
  DemoRecorder demos_;
  HostBrowser host_;
  ProgramProfiler profiler_;
  QString captureName_;
  std::optional<QMap<QString, QString>> nextView_;  // For the run that has just begun, once the views know of it.
};

}  // namespace isobar::app
