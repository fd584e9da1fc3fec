#include "app/desktop/main_window.h"

#include <QDropEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>

#include "app/desktop/docks.h"
#include "app/desktop/host_menu.h"
#include "app/desktop/library.h"
#include "app/desktop/run_status.h"
#include "app/desktop/settings_bar.h"
#include "app/desktop/settings_history.h"
#include "app/desktop/shortcuts.h"
#include "app/desktop/side_worker.h"
#include "app/desktop/start_page.h"
#include "app/desktop/transport_bar.h"
#include "profiler/capture/field_axes.h"
#include "views/compare/compare_panel.h"
#include "views/field/field_panel.h"
#include "views/inspect/inspect_panel.h"
#include "views/ladder/ladder_panel.h"
#include "views/model/labels.h"
#include "views/source/source_panel.h"
#include "views/style/file_dialogs.h"
#include "views/style/theme.h"

namespace isobar::app {
namespace {

QStringList localFiles(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

}  // namespace

MainWindow::MainWindow(const QString& workerProgram)
    : banner_(new Banner),
      controller_(model_, *banner_, workerProgram),
      settings_(new SettingsBar(model_, controller_)),
      messages_(new QToolBar),
      field_(new views::FieldPanel(model_)),
      maps_(new QStackedWidget),
      baselines_(model_, *banner_),
      docks_(std::make_unique<Docks>(*this, model_, controller_.worker())),
      documents_(std::make_unique<Documents>(*this, model_, *settings_)),
      history_(std::make_unique<SettingsHistory>(model_, controller_)),
      start_(new StartPage(this)),
      showStart_(new QAction(views::themedIcon("home"), tr("Start pa&ge"), this)) {
  history_->setParent(this);
  addStartPage();
  auto* transport = new TransportBar(model_, controller_, {docks_->fieldsOnly(), showStart_});
  messages_->setObjectName("messageBar");
  messages_->addWidget(banner_);
  for (QToolBar* bar : std::initializer_list<QToolBar*>{settings_, transport, messages_}) {
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    addToolBar(bar);
    if (bar != messages_) addToolBarBreak();
  }
  // The globe is the central widget, so it is never torn off and keeps its OpenGL context.
  maps_->addWidget(field_);
  setCentralWidget(maps_);
  statusBar()->addWidget(new RunStatus(model_), 1);
  addMenus(transport->commands());
  setAcceptDrops(true);

  connect(banner_, &Banner::shownChanged, this, &MainWindow::showBars);
  connect(docks_.get(), &Docks::rearranged, this, &MainWindow::showBars);
  connect(&controller_, &RunController::starting, this, &MainWindow::attachMaps);
  connect(&controller_, &RunController::starting, this, &MainWindow::suitSubject);
  connect(&model_, &views::RunModel::changed, this, &MainWindow::suitSubject);
  connect(&docks_->source(), &views::SourcePanel::runRequested, settings_, &SettingsBar::runKernel);
  connect(field_, &views::FieldPanel::exported, documents_.get(), &Documents::noteSaved);
  connect(field_, &views::FieldPanel::failed, documents_.get(), &Documents::noteFailure);
  connect(&docks_->plots(), &views::InspectPanel::exported, documents_.get(), &Documents::noteSaved);
  connect(&docks_->plots(), &views::InspectPanel::failed, documents_.get(), &Documents::noteFailure);
  connect(&documents_->programProfiler(), &ProgramProfiler::logged, &controller_.worker(), &WorkerProcess::logged);
  connectComparing(workerProgram);

  resize(QSize(1560, 880).boundedTo(screen()->availableSize()));
  restoreGeometry(QSettings().value("window/geometry").toByteArray());
  docks_->recall();
}

MainWindow::~MainWindow() {
  // The widgets refer to the members, so they must go first.
  controller_.disconnect();
  model_.disconnect();
  QList<QWidget*> parts = findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
  parts.removeIf([](const QWidget* part) { return part->inherits("QTabBar"); });  // The layout owns the docks' tabs.
  delete difference_;                                                             // Its model is the Compare tab's.
  mapsAside_.reset();
  qDeleteAll(parts);
}

void MainWindow::addStartPage() {
  showStart_->setObjectName("start");
  showStart_->setShortcut(Qt::CTRL | Qt::Key_G);
  showStart_->setToolTip(tr("Lessons, cases and recent files (Ctrl+G)"));
  connect(showStart_, &QAction::triggered, this, [this] {
    start_->setGeometry(rect().adjusted(0, menuBar()->height(), 0, 0));
    start_->raise();
    start_->setVisible(start_->isHidden());
  });
  connect(&controller_, &RunController::starting, start_, &QWidget::hide);
  connect(banner_, &Banner::shownChanged, start_, [this] {
    if (banner_->showsProblem()) start_->hide();
  });
  connect(start_, &StartPage::fileChosen, this,
          [this](const QString& path) { documents_->attempt([&] { documents_->open({path}); }); });
  connect(start_, &StartPage::caseChosen, this, [this](const QString& name) {
    wire::Start request;
    (*request.mutable_settings())["case"] = name.toStdString();
    settings_->chooseDevice(request);
    controller_.start(request);
  });
}

void MainWindow::resizeEvent(QResizeEvent* event) {
  QMainWindow::resizeEvent(event);
  start_->setGeometry(rect().adjusted(0, menuBar()->height(), 0, 0));
}

void MainWindow::offerRecordedGpu() {
  const auto offer = [this] {
    if (!model_.isLive() || controller_.hello().why_no_gpu().empty() || !banner_->text().isEmpty()) return;
    banner_->announce({tr("There is no GPU here, so the model runs on the CPU."), tr("Show a run recorded on a GPU"),
                       [this] { documents_->open({recordedStorm()}); }});
  };
  connect(&model_, &views::RunModel::changed, this, offer, Qt::SingleShotConnection);
}

void MainWindow::connectComparing(const QString& workerProgram) {
  views::LadderPanel* ladder = &docks_->ladder();
  views::ComparePanel* compare = &docks_->compare();
  for (views::SideJob* job : {&ladder->job(), &field_->survey(), &field_->link(), &docks_->scaling()}) {
    serveSideJob(*job, workerProgram, controller_.worker());
    connect(job, &views::SideJob::started, this, [this] {
      if (model_.isLive()) controller_.setPlaying(false);
    });
  }
  serveSideJob(compare->comparison().twin(), workerProgram, controller_.worker());
  connect(ladder, &views::LadderPanel::variantChosen, settings_, &SettingsBar::chooseVariant);
  connect(compare, &views::ComparePanel::mapShown, this, &MainWindow::showDifference);
  connect(compare, &views::ComparePanel::baselineFileWanted, this, [this] {
    views::askToOpen(this, tr("Open baseline"), traceFilters(), {},
                     [this](const QString& path) { openBaseline(path); });
  });
  connect(&baselines_, &CaptureFiles::failed, documents_.get(), &Documents::noteFailure);
  connect(&baselines_, &CaptureFiles::opened, this,
          [this, compare](const QString& name, profiler::Recording& recording, bool isCutOff) {
            if (!banner_->showsProblem()) banner_->announce({});
            compare->comparison().setBaseline(std::move(recording), name + (isCutOff ? tr(" (cut off)") : ""));
            docks_->showTab("compare");
          });
}

void MainWindow::showDifference(bool isShown) {
  if (!difference_) {
    views::RunModel& difference = docks_->compare().comparison().difference();
    maps_->addWidget(difference_ = new views::FieldPanel(difference));
    connect(difference_, &views::FieldPanel::exported, documents_.get(), &Documents::noteSaved);
    connect(difference_, &views::FieldPanel::failed, documents_.get(), &Documents::noteFailure);
    emit difference.changed(views::RunModel::Everything);
  }
  // The view stays where it was. Layers and limits do not suit a difference, or are not held for it.
  QMap<QString, QString> state = field_->viewState();
  state.removeIf([](const auto& entry) {
    return !QStringList{"projection", "latitude", "longitude", "zoom", "tilt", "meridian", "coastlines", "graticule"}
                .contains(entry.key());
  });
  if (isShown) difference_->restoreViewState(state);
  maps_->setCurrentWidget(isShown ? difference_ : field_);
}

void MainWindow::beginWithTrace() {
  mapsAside_.reset(takeCentralWidget());
  setCentralWidget(new QWidget);
  docks_->setSubject(Docks::Subject::Trace);
  showBars();
}

void MainWindow::attachMaps() {
  if (!mapsAside_) return;
  setCentralWidget(mapsAside_.release());
  maps_->hide();  // Until the layout is a run's.
}

void MainWindow::suitSubject() {
  const profiler::Recording& recording = model_.recording();
  if (mapsAside_ && (model_.isTrace() || !recording.hasRun())) return;
  attachMaps();
  const bool showsFiles = recording.hasRun() ? profiler::isReadFromFiles(recording.run())
                                             : controller_.requested().workload() == kFieldsWorkload;
  const auto subject = showsFiles         ? Docks::Subject::Files
                       : model_.isTrace() ? Docks::Subject::Trace
                                          : Docks::Subject::Run;
  if (subject == docks_->subject()) return;
  docks_->setSubject(subject);
  showBars();
}

void MainWindow::showBars() {
  settings_->setVisible(docks_->subject() == Docks::Subject::Run);
  messages_->setVisible(!banner_->text().isEmpty());
}

QMap<QString, QString> MainWindow::viewState() const {
  QMap<QString, QString> state = field_->viewState();
  state.insert(docks_->plots().viewState());
  if (docks_->fieldsOnly()->isChecked()) state["layout"] = "fields";
  return state;
}

void MainWindow::restoreViewState(QMap<QString, QString> state) {
  const auto take = [&](const QString& key, const QStringList& choices) {
    QString value = state.take(key);
    if (value.isEmpty() || choices.contains(value)) return value;
    const QString listed =
        choices.size() == 2 ? tr("%1 or %2").arg(choices[0], choices[1]) : tr("one of %1").arg(choices.join(", "));
    throw views::refusalOf(tr("The view's %1 must be %2, not '%3'.").arg(key, listed, value));
  };
  const QString layout = take("layout", {"profiler", "fields"});
  const QString tab = take("tab", Docks::tabNames());
  const QString difference = take("difference", {"on", "off"});
  const QMap<QString, QString> ofPlots = views::InspectPanel::takeOwn(state);
  field_->restoreViewState(state);
  suitSubject();
  if (docks_->subject() == Docks::Subject::Run) docks_->fieldsOnly()->setChecked(layout == "fields");
  docks_->plots().restoreViewState(ofPlots);
  if (!tab.isEmpty()) docks_->showTab(tab);
  docks_->compare().setWantsMap(difference == "on");
}

bool MainWindow::isSettled() const {
  if (model_.isTrace()) return true;
  return static_cast<views::FieldPanel*>(maps_->currentWidget())->isSettled() && docks_->plots().isSettled()
         && docks_->compare().comparison().isSettled();
}

void MainWindow::addMenus(const QList<QAction*>& runCommands) {
  QMenu* file = menuBar()->addMenu(tr("&File"));
  file->addAction(showStart_);
  documents_->fillMenu(*file, field_->exportActions() << docks_->plots().exportAction());
  file->addSeparator();
  file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

  menuBar()->addMenu(tr("&Edit"))->addActions(history_->actions());

  QMenu* run = menuBar()->addMenu(tr("&Run"));
  run->addActions(runCommands);
  run->addSeparator();
  run->addMenu(makeHostMenu(*this, controller_, [this](const Placement& place) {
    // The other place has devices of its own.
    wire::Start request = controller_.hello().workloads().empty() ? controller_.requested() : settings_->request();
    request.clear_backend();
    request.clear_gpu();
    controller_.place(place);
    controller_.start(request);
  }));
  run->addAction(tr("&Forget tuned shapes"), &model_, &views::RunModel::forgetTuning)->setObjectName("forgetTuning");

  QMenu* view = menuBar()->addMenu(tr("&View"));
  view->addAction(docks_->fieldsOnly());
  view->addSeparator();
  view->addActions(docks_->toggles());
  view->addAction(tr("Default &layout"), docks_.get(), &Docks::arrangeAfresh)->setObjectName("defaultLayout");
  view->addSeparator();
  QAction* dark = view->addAction(tr("&Dark theme"), Qt::CTRL | Qt::Key_T, this, [](bool isDark) {
    QSettings().setValue("theme/dark", isDark);
    views::applyTheme(isDark);
  });
  dark->setCheckable(true);
  dark->setChecked(palette().color(QPalette::Base).lightness() < 128);

  QMenu* help = menuBar()->addMenu(tr("&Help"));
  help->addAction(tr("&Keys"), Qt::Key_F1, this, [this] { showShortcuts(*this); })->setObjectName("keys");
  help->addAction(tr("&About Isobar"), this, &MainWindow::showAbout);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  event->setDropAction(Qt::CopyAction);  // After a move, the sender would remove the files.
  event->setAccepted(!localFiles(*event->mimeData()).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  documents_->attempt([&] { documents_->open(localFiles(*event->mimeData())); });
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
  if (docks_->source().hasUnsavedEdits()) {
    const auto answer = QMessageBox::question(this, tr("Unsaved edits"), tr("Save the edits to your kernel?"),
                                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    if (answer == QMessageBox::Cancel) return event->ignore();
    if (answer == QMessageBox::Save && !docks_->source().saveAll()) {
      docks_->showTab("source");
      return event->ignore();
    }
  }
  if (!documents_->finishSaving()) return event->ignore();
  QSettings().setValue("window/geometry", saveGeometry());
  docks_->remember();
  QMainWindow::closeEvent(event);
}

}  // namespace isobar::app
