#pragma once

#include <QWidget>

#include "profiler/occupancy/occupancy.h"

class QComboBox;
class QLabel;

namespace isobar::views {

class MultiprocessorView;

/// One side of the calculator: a choice of generation, the result there, and the drawing.
class GenerationPanel : public QWidget {
  Q_OBJECT

 public:
  /// `side` begins the object names of its parts, and `role` their accessible names.
  GenerationPanel(const QString& side, const QString& role, const profiler::Architecture& sm);

  /// Shows this generation, unless the user has chosen one.
  void suggest(const profiler::Architecture& sm);
  void setLaunch(const profiler::LaunchResources& launch, QColor colour);

 protected:
  void resizeEvent(QResizeEvent*) override;

 private:
  void fillChooser();
  void arrange();
  void scaleLettering(double scale);
  void refresh();

  QComboBox* chooser_;
  QLabel* occupancy_;
  QLabel* verdict_;
  QLabel* provenance_;
  QLabel* refusal_;
  MultiprocessorView* drawing_;
  profiler::LaunchResources launch_;
  QColor colour_;
  bool isChosen_ = false;
};

}  // namespace isobar::views
