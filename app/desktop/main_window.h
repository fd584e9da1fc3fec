#pragma once

#include <QMainWindow>

#include "app/desktop/documents.h"

class QStackedWidget;

namespace isobar::views {
class FieldPanel;
}

namespace isobar::app {

class Docks;
class SettingsHistory;
class StartPage;

class MainWindow final : public QMainWindow {
  Q_OBJECT

 public:
  /// `workerProgram` is the path of `isobar`. Nothing runs until the controller starts it or a file is opened.
  explicit MainWindow(const QString& workerProgram);
  ~MainWindow() override;

  const views::RunModel& model() const { return model_; }
  views::RunModel& model() { return model_; }
  RunController& controller() { return controller_; }
  Documents& documents() { return *documents_; }
  Banner& banner() { return *banner_; }
  /// Compares what is shown with a capture from now on.
  void openBaseline(const QString& path) { baselines_.open({path}); }

  /// That of the map and of the plots, and `layout`. `tab` and `difference` can be restored but are not kept.
  QMap<QString, QString> viewState() const;
  /// Keys that are left out take their defaults. Throws InputError for an unknown key or a malformed value.
  void restoreViewState(QMap<QString, QString> state);
  /// With no GPU, the banner says so once the run has begun, and offers a recorded one.
  void offerRecordedGpu();
  /// Call it before the window is shown. Qt composes a window that holds the map through OpenGL, even while the map is
  /// hidden, and with no graphics card that takes 15 ms a picture; so the map joins only when a run needs it.
  void beginWithTrace();
  /// True once the map and the plot on show hold what was asked for.
  bool isSettled() const;

 private:
  void addMenus(const QList<QAction*>& runCommands);
  void connectComparing(const QString& workerProgram);
  void showDifference(bool isShown);
  /// Files of fields need neither the profiler nor a run's settings, and a trace needs no map.
  void suitSubject();
  void attachMaps();
  void showBars();
  void showAbout();
  void addStartPage();
  void resizeEvent(QResizeEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

  views::RunModel model_;
  Banner* banner_;
  RunController controller_;
  SettingsBar* settings_;
  QToolBar* messages_;
  views::FieldPanel* field_;
  views::FieldPanel* difference_ = nullptr;  // Made when it is first wanted.
  QStackedWidget* maps_;
  std::unique_ptr<QWidget> mapsAside_;
  CaptureFiles baselines_;
  std::unique_ptr<Docks> docks_;
  std::unique_ptr<Documents> documents_;
  std::unique_ptr<SettingsHistory> history_;
  StartPage* start_;
  QAction* showStart_;
};

}  // namespace isobar::app
