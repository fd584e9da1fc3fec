#pragma once

#include <QMainWindow>
#include <array>

#include "app/desktop/worker_process.h"
#include "views/model/run_model.h"
#include "views/model/side_job.h"

namespace isobar::views {
class ComparePanel;
class InspectPanel;
class LadderPanel;
class SourcePanel;
}  // namespace isobar::views

namespace isobar::app {

/// The panels around the field, in three layouts that are each remembered: with the profiler, without it, and with the
/// profiler alone.
class Docks final : public QObject {
  Q_OBJECT

 public:
  Docks(QMainWindow& window, views::RunModel& model, WorkerProcess& worker);

  views::SourcePanel& source() const { return *source_; }
  views::InspectPanel& plots() const { return *plots_; }
  views::LadderPanel& ladder() const { return *ladder_; }
  views::SideJob& scaling() { return scaling_; }
  views::ComparePanel& compare() const { return *compare_; }
  /// Brings an analysis tab to the front, by its name in `tabNames`.
  void showTab(const QString& name);
  static QStringList tabNames();
  /// Checked while the profiler has stepped aside.
  QAction* fieldsOnly() const { return fieldsOnly_; }
  /// For the View menu.
  QList<QAction*> toggles() const;

  /// Call it once the window has its bars and its size.
  void recall();
  void remember();
  void arrangeAfresh();
  /// Files have no profile, and a trace has no fields. The layout that the user chose comes back for the next run.
  enum class Subject { Run, Files, Trace };
  Subject subject() const { return subject_; }
  void setSubject(Subject subject);

 signals:
  /// A layout also holds which bars are visible, and that may need putting right.
  void rearranged();

 private:
  QDockWidget* addDock(const char* name, const QString& title, QWidget* content);
  QWidget* makeAnalysisTabs();
  void arrangeProfiler();
  void arrangeTrace();
  enum Layout { WithProfiler, FieldsOnly, ProfilerOnly };
  void showLayout();
  void restoreLayout();
  /// With fields only, a run that has no map has no use for its plots either. They are remembered as shown.
  void suitPlots();
  void setPlotsAside(bool areAside);
  QList<QDockWidget*> profilerDocks() const { return {kernels_, selected_, timeline_, analysis_}; }

  QMainWindow& window_;
  views::RunModel& model_;
  views::SideJob scaling_;
  views::SourcePanel* source_;
  views::InspectPanel* plots_;
  views::LadderPanel* ladder_;
  views::ComparePanel* compare_;
  QAction* fieldsOnly_;
  QDockWidget* kernels_;
  QDockWidget* selected_;
  QDockWidget* timeline_;
  QDockWidget* analysis_;
  QDockWidget* inspect_;
  QDockWidget* log_ = nullptr;
  std::array<QByteArray, 3> layouts_;
  Layout layout_ = WithProfiler;
  Subject subject_ = Subject::Run;
  bool arePlotsAside_ = false;
  bool wasFieldsOnly_ = false;  // When a run was last shown.
};

}  // namespace isobar::app
