#pragma once

#include <QMap>
#include <QWidget>

#include "views/field/background.h"
#include "views/model/run_model.h"

class QTabWidget;

namespace isobar::views {

class InspectPlot;
class MeanRange;

/// The plots of the fields, a tab each: profile, series, section, zonal mean, spectra and budgets.
class InspectPanel final : public QWidget {
  Q_OBJECT

 public:
  explicit InspectPanel(RunModel& model);

  QAction* exportAction() const { return export_; }

  /// The keys of its view state, which docs/inspecting.md lists.
  static QStringList viewKeys() { return {"plot", "plot-top", "mean-days", "mean-steps"}; }
  /// Moves those keys out of a whole window's view.
  static QMap<QString, QString> takeOwn(QMap<QString, QString>& state);
  QMap<QString, QString> viewState() const;
  /// Keys that are left out take their defaults. Throws InputError, and changes nothing, for a malformed value.
  void restoreViewState(const QMap<QString, QString>& state);
  bool isSettled() const;

 signals:
  /// The user has asked for a plot, so the panel should come into view.
  void wanted();
  void exported(const QString& path);
  void failed(const QString& sentence);

 private:
  InspectPlot& current() const;
  void showPlotOfPlaces();
  void askToExport();
  /// As SVG, PDF or PNG, by its ending.
  void exportPlot(const QString& path, QSize size);

  RunModel& model_;
  MeanRange* mean_;
  QTabWidget* tabs_;
  QAction* export_;
  QString top_;
  std::string knownPlaces_;
  Background background_;
};

}  // namespace isobar::views
