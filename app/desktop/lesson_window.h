#pragma once

#include <QFileSystemWatcher>
#include <QPointer>

#include "app/desktop/lesson_player.h"

class QComboBox;
class QToolBar;

namespace isobar::app {

class LessonExport;

/// A lesson, with a recording and a worker of its own, so that the workbench's run is left alone.
class LessonWindow final : public QWidget {
  Q_OBJECT

 public:
  /// Live steps run at `place`, which is reached only when one is asked for.
  LessonWindow(views::Lesson lesson, const QString& workerProgram, const Placement& place = {});
  ~LessonWindow() override;

  LessonPlayer& player() { return *player_; }
  views::RunModel& model() { return model_; }
  views::Stage& stage() { return *stage_; }
  Banner& banner() { return *banner_; }
  RunController& controller() { return controller_; }
  QString provenance() const;

  /// Type and lines grow with the window, and the buttons go.
  void setPresenting(bool isPresenting);
  /// Plays every step and writes one HTML file. `exported` follows.
  void exportTo(const QString& path);

 signals:
  /// With no sentence, the file is complete.
  void exported(const QString& failure);
  void workbenchWanted(const QString& capture);

 private:
  QAction* addCommand(const char* name, const QString& label, const QList<QKeySequence>& keys, const QString& meaning);
  void addMoving();
  void addShowing();
  void addFiles();
  void listSteps();
  void showPosition();
  void narrate();
  void reportLacks();
  void reread();
  void suitType();
  void resizeEvent(QResizeEvent* event) override;

  views::RunModel model_;
  Banner* banner_;
  RunController controller_;
  views::Stage* stage_;
  views::Narration* narration_;
  QToolBar* bar_;
  QComboBox* steps_;
  QLabel* provenance_;
  QWidget* blank_;
  std::unique_ptr<LessonPlayer> player_;
  QPointer<LessonExport> export_;
  QAction* live_ = nullptr;
  QAction* present_ = nullptr;
  QTimer checking_;
  QFileSystemWatcher watcher_;
};

}  // namespace isobar::app
