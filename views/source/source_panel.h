#pragma once

#include <QWidget>

#include "views/model/run_model.h"

class QComboBox;
class QLabel;
class QPushButton;
class QStackedLayout;

namespace isobar::views {

class CodeEditor;

/// The selected built-in kernel's code, to read; or the user's own kernel and its description, to edit, and its PTX.
class SourcePanel final : public QWidget {
  Q_OBJECT

 public:
  explicit SourcePanel(RunModel& model);

  /// Files stay open, with their edits, until the window closes.
  bool hasUnsavedEdits() const;
  /// Saves every edited file. Returns false, and says why in the panel, if one could not be written.
  bool saveAll();
  /// Copies the kernel on show, with its edits and the files that it names, into a folder, and runs it there.
  void runCopyIn(const QString& folder);

 signals:
  /// The user has saved, and wants this description compiled and run.
  void runRequested(const QString& descriptionPath);

 private:
  void showEvent(QShowEvent* event) override;
  void saveAndRun();
  bool save(CodeEditor& editor);
  void complain(const QString& sentence);
  CodeEditor* openFile(const QString& path);
  void showBuiltIn();
  void showBuild();
  void showChosen();

  RunModel& model_;
  QComboBox* files_;
  QPushButton* save_;
  QLabel* report_;
  QStackedLayout* editors_;
  CodeEditor* viewer_;
  std::map<QString, CodeEditor*> own_;
};

}  // namespace isobar::views
