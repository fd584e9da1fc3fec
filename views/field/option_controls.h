#pragma once

#include <QWidget>

#include "views/field/selection.h"
#include "views/model/run_model.h"

class QAbstractButton;
class QComboBox;

namespace isobar::views {

/// Makes controls that each edit one of the map's options, and keeps them showing it.
class OptionControls : public QWidget {
  Q_OBJECT

 public:
  /// Lists the run's variables and levels, greys out what it lacks, and shows the options.
  void showOptions();
  /// Shows only what follows the scene from frame to frame.
  void showScene();

 signals:
  void edited();

 protected:
  using Number = std::optional<double> ViewOptions::*;
  using Reason = QString Lacks::*;

  OptionControls(const RunModel& model, ViewOptions& options) : model_(model), options_(options) {}

  static QComboBox* comboBox(const char* name, const QString& meaning, int characters);
  QAbstractButton* flagBox(const char* name, const QString& label, const QString& meaning, bool ViewOptions::*option,
                           Reason reason = nullptr);
  QComboBox* variableBox(const char* name, const QString& meaning, QString ViewOptions::*option,
                         std::function<bool(int)> isOffered, std::function<void()> afterChoice);
  QComboBox* levelBox(const char* name, const QString& meaning, QString ViewOptions::*option,
                      std::function<std::optional<int>()> field);
  /// While it is empty, it shows the `automatic` value in grey.
  QWidget* numberBox(const char* name, const QString& meaning, Number option, std::function<double()> automatic,
                     const std::function<bool(double)>& isValid);

  const wire::RunInfo& run() const { return model_.recording().run(); }

  const RunModel& model_;
  ViewOptions& options_;
  Lacks lacks_;
  std::vector<std::function<void()>> optionShowers_;
  std::vector<std::function<void()>> sceneShowers_;
};

}  // namespace isobar::views
