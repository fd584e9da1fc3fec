#include "app/desktop/main_window.h"

#include <QDockWidget>
#include <QFileInfo>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QStatusBar>
#include <QTabWidget>

#include "app/desktop/run_status.h"
#include "app/desktop/settings_bar.h"
#include "app/desktop/transport_bar.h"
#include "engine/core/output_file.h"
#include "engine/core/user_files.h"
#include "engine/custom/signature.h"
#include "profiler/tuner/results.h"
#include "views/calculator/calculator.h"
#include "views/explain/explain_panels.h"
#include "views/field/field_panel.h"
#include "views/kernels/kernel_panel.h"
#include "views/kernels/kernel_table.h"
#include "views/model/labels.h"
#include "views/plots/plots.h"
#include "views/source/source_panel.h"
#include "views/style/file_dialogs.h"
#include "views/style/theme.h"
#include "views/sweep/sweep_panel.h"
#include "views/timeline/timeline.h"

namespace isobar::app {

namespace {

/// A heading in place of the style's title bar. Dragging it still moves the dock, and the View menu hides it.
QWidget* dockTitle(const QDockWidget& dock) {
  QLabel* title = views::plainLabel(views::Voice::Strong, dock.windowTitle());
  title->setContentsMargins(8, 6, 8, 5);
  QObject::connect(&dock, &QWidget::windowTitleChanged, title, &QLabel::setText);
  return title;
}

QWidget* scrolling(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return area;
}

}  // namespace

MainWindow::MainWindow(const QString& workerProgram)
    : banner_(new Banner),
      controller_(model_, *banner_, workerProgram),
      files_(model_, *banner_),
      settings_(new SettingsBar(model_, controller_)) {
  auto* transport = new TransportBar(model_, controller_);
  auto* messages = new QToolBar;
  messages->setObjectName("messageBar");
  messages->addWidget(banner_);
  for (QToolBar* bar : std::initializer_list<QToolBar*>{settings_, transport, messages}) {
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    addToolBar(bar);
    if (bar != messages) addToolBarBreak();
  }
  connect(banner_, &Banner::shownChanged, messages, &QWidget::setVisible);

  // The globe is the central widget, so it is never torn off and keeps its OpenGL context.
  setCentralWidget(new views::FieldPanel(model_));
  statusBar()->addWidget(new RunStatus(model_), 1);
  resize(QSize(1560, 880).boundedTo(screen()->availableSize()));
  addMenus(transport->commands(), addDocks());
  connectFiles();
  messages->hide();

  defaultLayout_ = saveState();
  const QSettings remembered;
  restoreGeometry(remembered.value("window/geometry").toByteArray());
  restoreState(remembered.value("window/layout").toByteArray());
  messages->hide();
}

MainWindow::~MainWindow() {
  // The widgets refer to the members, so they must go first.
  controller_.disconnect();
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

QList<QAction*> MainWindow::addDocks() {
  QList<QAction*> toggles;
  const auto dock = [&](const char* name, const QString& title, QWidget* content) {
    auto* added = new QDockWidget(title, this);
    added->setObjectName(name);
    added->setWidget(content);
    added->setTitleBarWidget(dockTitle(*added));
    toggles << added->toggleViewAction();
    return added;
  };
  auto* lines = new QPlainTextEdit;
  lines->setObjectName("log");
  lines->setReadOnly(true);
  lines->setMaximumBlockCount(5000);
  lines->setPlaceholderText(tr("Whatever the worker, its kernels or their libraries print appears here."));
  connect(&controller_.worker(), &WorkerProcess::logged, lines, &QPlainTextEdit::appendPlainText);

  QDockWidget* kernels = dock("kernelsDock", tr("Kernels"), new views::KernelTable(model_));
  QDockWidget* selected = dock("selectedDock", tr("Selected kernel"), scrolling(new views::KernelPanel(model_)));
  QDockWidget* timeline = dock("timelineDock", tr("Timeline"), views::makeTimeline(model_));
  QDockWidget* sizes = dock("analysisDock", tr("Analysis"), makeAnalysisTabs());
  sizes->titleBarWidget()->deleteLater();
  sizes->setTitleBarWidget(new QWidget);  // Its tabs are heading enough.
  QDockWidget* log = dock("logDock", tr("Log"), lines);

  setDockNestingEnabled(true);
  addDockWidget(Qt::LeftDockWidgetArea, kernels);
  splitDockWidget(kernels, timeline, Qt::Horizontal);
  splitDockWidget(kernels, selected, Qt::Vertical);
  splitDockWidget(timeline, sizes, Qt::Vertical);
  addDockWidget(Qt::BottomDockWidgetArea, log);
  log->hide();
  const int tableWidth = kernels->sizeHint().width();
  resizeDocks({kernels, timeline}, {tableWidth, (width() - tableWidth) * 55 / 100}, Qt::Horizontal);
  const int room = height() - 8 * fontMetrics().height();
  const int tableHeight = kernels->sizeHint().height() + 8;
  resizeDocks({kernels, selected, timeline, sizes}, {tableHeight, room - tableHeight, room * 48 / 100, room * 52 / 100},
              Qt::Vertical);
  return toggles;
}

QWidget* MainWindow::makeAnalysisTabs() {
  auto* tabs = new QTabWidget;
  tabs->setObjectName("analysis");
  tabs->setDocumentMode(true);
  source_ = new views::SourcePanel(model_);
  tabs->addTab(views::makeShapePlot(model_), tr("Occupancy"));
  tabs->addTab(new views::SweepPanel(model_), tr("Sweep"));
  tabs->addTab(views::makeCountersPanel(model_), tr("Roofline"));
  tabs->addTab(views::makeBlockMapPanel(model_), tr("SM map"));
  tabs->addTab(views::makeAdvicePanel(model_), tr("Advice"));
  tabs->addTab(source_, tr("Source"));
  tabs->addTab(views::makeCalculator(model_), tr("Calculator"));
  connect(source_, &views::SourcePanel::runRequested, settings_, &SettingsBar::runKernel);
  connect(&model_, &views::RunModel::changed, tabs, [this, tabs](int changes) {
    if (changes & views::RunModel::Run) tabs->setTabText(0, model_.isGpu() ? tr("Occupancy") : tr("Tile size"));
    if ((changes & views::RunModel::Build) && model_.build()) tabs->setCurrentWidget(source_);
  });
  return tabs;
}

void MainWindow::addMenus(const QList<QAction*>& runCommands, const QList<QAction*>& docks) {
  QMenu* file = menuBar()->addMenu(tr("&File"));
  file->addAction(tr("&New run"), QKeySequence::New, this, [this] { controller_.start(settings_->request()); });
  file->addAction(views::themedIcon("open"), tr("&Open capture…"), QKeySequence::Open, this, [this] {
    views::askToOpen(this, tr("Open capture"), tr("Isobar captures (*.isobar);;All files (*)"), {},
                     [this](const QString& path) { files_.open(path); });
  });
  QAction* save = file->addAction(views::themedIcon("save"), tr("&Save capture…"), QKeySequence::Save, this, [this] {
    views::askToSave(this, tr("Save capture"), tr("Isobar captures (*.isobar)"),
                     [this](const QString& path) { files_.save(path); });
  });
  save->setEnabled(false);
  connect(&model_, &views::RunModel::changed, save, [this, save](int changes) {
    if (!(changes & views::RunModel::Run)) return;
    save->setEnabled(model_.recording().hasRun());
    const QString title = views::text(model_.recording().run().title());
    setWindowTitle(model_.source() == views::RunModel::Source::File ? fileName_ + ": " + title : title);
  });
  file->addSeparator();
  file->addAction(tr("Open &kernel…"), Qt::CTRL | Qt::Key_K, settings_, &SettingsBar::askForKernel);
  file->addAction(tr("New &from kernel…"), Qt::CTRL | Qt::Key_J, this, [this] {
    views::askToOpen(this, tr("Choose a kernel's source"), tr("CUDA source (*.cu)"), {},
                     [this](const QString& path) { draftKernel(path); });
  });
  file->addAction(tr("&Export trials…"), Qt::CTRL | Qt::Key_E, this, [this] {
    if (model_.recording().findings().trials().empty())
      return banner_->announce({tr("There are no trials to export; sweep or tune first.")});
    views::askToSave(this, tr("Export trials"), tr("Table (*.csv);;T4 results (*.json);;Winners as C++ (*.h)"),
                     [this](const QString& path) { exportTrials(path); });
  });
  file->addSeparator();
  file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

  QMenu* run = menuBar()->addMenu(tr("&Run"));
  run->addActions(runCommands);
  run->addSeparator();
  run->addAction(tr("&Forget tuned shapes"), &model_, &views::RunModel::forgetTuning)->setObjectName("forgetTuning");

  QMenu* view = menuBar()->addMenu(tr("&View"));
  view->addActions(docks);
  view->addAction(tr("Default &layout"), this, [this] { restoreState(defaultLayout_); });
  view->addSeparator();
  QAction* dark = view->addAction(tr("&Dark theme"), Qt::CTRL | Qt::Key_T, this, [](bool isDark) {
    QSettings().setValue("theme/dark", isDark);
    views::applyTheme(isDark);
  });
  dark->setCheckable(true);
  dark->setChecked(palette().color(QPalette::Base).lightness() < 128);

  menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Isobar"), this, &MainWindow::showAbout);
}

void MainWindow::connectFiles() {
  connect(&files_, &CaptureFiles::opened, this,
          [this](const QString& path, profiler::Recording& recording, bool isCutOff) {
            controller_.detach();
            fileName_ = QFileInfo(path).fileName();
            QStringList remarks;
            if (isCutOff) remarks << tr("%1 is cut off; it is shown up to its last whole record.").arg(fileName_);
            if (!recording.failure().empty()) remarks << views::text(recording.failure());
            model_.showFile(std::move(recording));
            banner_->announce({.text = remarks.join(' '), .isProblem = !remarks.isEmpty()});
          });
  connect(&files_, &CaptureFiles::saved, this,
          [this](const QString& path) { statusBar()->showMessage(tr("Saved %1").arg(path), 4000); });
  connect(&files_, &CaptureFiles::failed, this, [this](const QString& sentence) {
    banner_->announce({.text = sentence, .isProblem = true});
    if (!controller_.worker().isAlive()) controller_.worker().launch();  // So that the settings can start a run.
  });
}

void MainWindow::open(const QString& path) { path.endsWith(".toml") ? settings_->runKernel(path) : files_.open(path); }

void MainWindow::draftKernel(const QString& source) {
  const std::filesystem::path description = std::filesystem::path(source.toStdString()).replace_extension(".toml");
  try {
    // One that is already there is the user's work, and is opened instead.
    if (!exists(description)) {
      const std::string draft = engine::custom::draftDescription(QFileInfo(source).fileName().toStdString(),
                                                                 engine::readFile(source.toStdString()));
      engine::writeFile(description, draft, engine::Overwrite::Refuse);
    }
    settings_->runKernel(views::text(description));
  } catch (const std::runtime_error& error) {
    banner_->announce({.text = error.what(), .isProblem = true});
  }
}

void MainWindow::exportTrials(const QString& path) {
  try {
    engine::writeFile(path.toStdString(), profiler::exportTrials(model_.recording(), path.toStdString()),
                      engine::Overwrite::Allow);
    statusBar()->showMessage(tr("Saved %1").arg(path), 4000);
  } catch (const std::runtime_error& error) {
    banner_->announce({.text = error.what(), .isProblem = true});
  }
}

void MainWindow::showAbout() {
  QMessageBox::about(this, tr("About Isobar"),
                     tr("<h3>Isobar %1</h3><p>A GPU profile and the weather that it computed, in one picture.</p>"
                        "<p>The atmosphere is an independent core after the method of OLAM, by Walko and Avissar. "
                        "Coastlines are from Natural Earth.</p><p>The source is under the MIT licence. This window "
                        "links QCustomPlot, so its binary is under the GNU GPL, version 3 or later.</p>")
                         .arg(ISOBAR_VERSION));
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (source_->hasUnsavedEdits()) {
    const auto answer = QMessageBox::question(this, tr("Unsaved edits"), tr("Save the edits to your kernel?"),
                                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    if (answer == QMessageBox::Cancel || (answer == QMessageBox::Save && !source_->saveAll())) return event->ignore();
  }
  QSettings remembered;
  remembered.setValue("window/geometry", saveGeometry());
  remembered.setValue("window/layout", saveState());
  QMainWindow::closeEvent(event);
}

}  // namespace isobar::app
