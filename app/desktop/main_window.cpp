#include "app/desktop/main_window.h"

#include <QDockWidget>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>

#include "app/desktop/run_status.h"
#include "app/desktop/settings_bar.h"
#include "app/desktop/transport_bar.h"
#include "views/calculator/calculator.h"
#include "views/field/field_panel.h"
#include "views/kernels/kernel_panel.h"
#include "views/kernels/kernel_table.h"
#include "views/model/labels.h"
#include "views/plots/plots.h"
#include "views/style/theme.h"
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
  QDockWidget* selected = dock("selectedDock", tr("Selected kernel"), new views::KernelPanel(model_));
  QDockWidget* timeline = dock("timelineDock", tr("Timeline"), views::makeTimeline(model_));
  QDockWidget* sizes = dock("sizesDock", tr("Occupancy"), views::makeShapePlot(model_));
  QDockWidget* log = dock("logDock", tr("Log"), lines);
  connect(&model_, &views::RunModel::changed, sizes, [this, sizes](int changes) {
    if (changes & views::RunModel::Run)
      sizes->setWindowTitle(model_.isGpu() ? tr("Occupancy") : tr("Time by tile size"));
  });

  setDockNestingEnabled(true);
  addDockWidget(Qt::LeftDockWidgetArea, kernels);
  splitDockWidget(kernels, timeline, Qt::Horizontal);
  splitDockWidget(kernels, selected, Qt::Vertical);
  splitDockWidget(timeline, sizes, Qt::Vertical);
  tabifyDockWidget(sizes, dock("calculatorDock", tr("Calculator"), views::makeCalculator(model_)));
  sizes->raise();
  addDockWidget(Qt::BottomDockWidgetArea, log);
  log->hide();
  const int tableWidth = kernels->sizeHint().width();
  resizeDocks({kernels, timeline}, {tableWidth, (width() - tableWidth) * 55 / 100}, Qt::Horizontal);
  const int room = height() - 8 * fontMetrics().height();
  const int tableHeight = kernels->sizeHint().height() + 8;
  resizeDocks({kernels, selected, timeline, sizes}, {tableHeight, room - tableHeight, room * 57 / 100, room * 43 / 100},
              Qt::Vertical);
  return toggles;
}

void MainWindow::addMenus(const QList<QAction*>& runCommands, const QList<QAction*>& docks) {
  QMenu* file = menuBar()->addMenu(tr("&File"));
  file->addAction(tr("&New run"), QKeySequence::New, this, [this] { controller_.start(settings_->request()); });
  file->addAction(views::themedIcon("open"), tr("&Open capture…"), QKeySequence::Open, this, &MainWindow::askToOpen);
  QAction* save = file->addAction(views::themedIcon("save"), tr("&Save capture…"), QKeySequence::Save, this,
                                  &MainWindow::askToSave);
  save->setEnabled(false);
  connect(&model_, &views::RunModel::changed, save, [this, save](int changes) {
    if (!(changes & views::RunModel::Run)) return;
    save->setEnabled(model_.recording().hasRun());
    const QString title = views::text(model_.recording().run().title());
    setWindowTitle(model_.source() == views::RunModel::Source::File ? fileName_ + ": " + title : title);
  });
  file->addSeparator();
  file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

  menuBar()->addMenu(tr("&Run"))->addActions(runCommands);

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
            QStringList remarks{isCutOff ? tr("%1 is cut off; it is shown up to its last whole record.").arg(fileName_)
                                         : tr("This is the recording %1.").arg(fileName_)};
            if (!recording.failure().empty()) remarks << views::text(recording.failure());
            model_.showFile(std::move(recording));
            banner_->announce({remarks.join(' '), tr("Run these settings live"),
                               [this] { controller_.start(settings_->request()); }, isCutOff || remarks.size() > 1});
          });
  connect(&files_, &CaptureFiles::saved, this,
          [this](const QString& path) { statusBar()->showMessage(tr("Saved %1").arg(path), 4000); });
  connect(&files_, &CaptureFiles::failed, this, [this](const QString& sentence) {
    banner_->announce({.text = sentence, .isProblem = true});
    if (!controller_.worker().isAlive()) controller_.worker().launch();  // So that the settings can start a run.
  });
}

void MainWindow::askToOpen() {
  auto* dialog = new QFileDialog(this, tr("Open capture"), {}, tr("Isobar captures (*.isobar);;All files (*)"));
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QFileDialog::fileSelected, &files_, &CaptureFiles::open);
  dialog->open();
}

void MainWindow::askToSave() {
  auto* dialog = new QFileDialog(this, tr("Save capture"), {}, tr("Isobar captures (*.isobar)"));
  dialog->setAcceptMode(QFileDialog::AcceptSave);  // It asks before replacing a file.
  dialog->setDefaultSuffix("isobar");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QFileDialog::fileSelected, &files_, &CaptureFiles::save);
  dialog->open();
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
  QSettings remembered;
  remembered.setValue("window/geometry", saveGeometry());
  remembered.setValue("window/layout", saveState());
  QMainWindow::closeEvent(event);
}

}  // namespace isobar::app
