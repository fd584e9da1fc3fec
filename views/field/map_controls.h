#pragma once

#include <QWidget>

#include "views/field/scene_feed.h"

class QAbstractButton;
class QBoxLayout;
class QComboBox;
class QToolButton;

namespace isobar::views {

/// The rows above the map, and the panels that drop from them. They edit the options, and show them.
class MapControls final : public QWidget {
  Q_OBJECT

 public:
  MapControls(const RunModel& model, const SceneFeed& feed, ViewOptions& options, const QList<QAction*>& exports);

  /// It belongs beside the colour bar.
  QWidget* coloursButton() const { return coloursButton_; }

  /// Lists the run's variables and levels, greys out what it lacks, and shows the options.
  void showOptions();
  /// Shows what follows the scene from frame to frame.
  void showScene();

 signals:
  void edited();
  void sectionToolToggled(bool isOn);

 private:
  using Number = std::optional<double> ViewOptions::*;
  using Reason = QString Lacks::*;

  QBoxLayout* makeMainRow(const QList<QAction*>& exports);
  QToolButton* makeProjectionButton();
  QWidget* makeLayersPanel();
  QWidget* makeColoursPanel();
  QWidget* makeIsosurfaceRow();
  QToolButton* makeDropButton(const char* name, const QString& meaning, QWidget* panel);

  // Each of these makes a control that edits one option and shows it.
  QAbstractButton* flagBox(const char* name, const QString& label, const QString& meaning, bool ViewOptions::*option,
                           Reason reason = nullptr);
  QComboBox* variableBox(const char* name, const QString& meaning, QString ViewOptions::*option,
                         std::function<bool(int)> isOffered, std::function<void()> afterChoice);
  QComboBox* levelBox(const char* name, const QString& meaning, QString ViewOptions::*option,
                      std::function<std::optional<int>()> field);
  QWidget* numberBox(const char* name, const QString& meaning, Number option, std::function<double()> automatic,
                     const std::function<bool(double)>& isValid);

  const wire::RunInfo& run() const { return model_.recording().run(); }
  const Scene& scene() const { return feed_.scene(); }
  void setLimits(const std::optional<ColourScale>& scale);

  const RunModel& model_;
  const SceneFeed& feed_;
  ViewOptions& options_;
  Lacks lacks_;
  std::vector<std::function<void()>> optionShowers_;
  std::vector<std::function<void()>> sceneShowers_;
  QWidget* coloursButton_;
};

}  // namespace isobar::views
