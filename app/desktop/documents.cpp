#include "app/desktop/documents.h"

#include <QFileInfo>
#include <QMenu>
#include <QStatusBar>

#include "app/desktop/application.h"
#include "app/desktop/lesson_window.h"
#include "app/desktop/library.h"
#include "app/desktop/main_window.h"
#include "app/desktop/settings_bar.h"
#include "engine/core/kernel_block.h"
#include "engine/core/output_file.h"
#include "engine/core/suffix.h"
#include "engine/core/user_files.h"
#include "engine/custom/signature.h"
#include "engine/fields/experiment.h"
#include "profiler/capture/field_axes.h"
#include "profiler/formats/traces.h"
#include "profiler/tuner/results.h"
#include "views/model/labels.h"
#include "views/style/file_dialogs.h"
#include "views/style/theme.h"

namespace isobar::app {
namespace {

using views::text;

bool isToml(const QString& path) { return engine::namesToml(path.toStdString()); }

/// Or another profiler's trace.
bool isCapture(const QString& path) { return profiler::looksLikeTrace(path.toStdString()); }

QString fieldFilters() { return Documents::tr("Fields (*.nc *.nc4 *.cdf *.h5 *.hdf5 *.ug);;All files (*)"); }

QString folderOf(const wire::Start& request) {
  const auto files = request.settings().find("files");
  return files == request.settings().end() ? QString() : QFileInfo(text(files->second).section('\n', 0, 0)).path();
}

}  // namespace

Documents::Documents(MainWindow& window, views::RunModel& model, SettingsBar& settings)
    : window_(window),
      model_(model),
      settings_(settings),
      captures_(model, window.banner()),
      demos_(model, window.controller(), window.banner(), captures_),
      host_(window, window.controller(), window.banner()),
      profiler_(model, window.banner()) {
  connect(&profiler_, &ProgramProfiler::starting, &window.controller(), &RunController::detach);
  connect(&profiler_, &ProgramProfiler::recorded, this, [this](const QString& path) { captures_.open({path}); });
  connect(&profiler_, &ProgramProfiler::failed, this, &Documents::noteFailure);
  connect(&demos_, &DemoRecorder::failed, this, &Documents::noteFailure);
  connect(&captures_, &CaptureFiles::saving, this,
          [this](const QString& path) { window_.statusBar()->showMessage(tr("Writing %1…").arg(path)); });
  connect(&captures_, &CaptureFiles::failed, window.statusBar(), &QStatusBar::clearMessage);
  connect(&captures_, &CaptureFiles::opened, this, &Documents::showCapture);
  connect(&captures_, &CaptureFiles::saved, this, &Documents::noteSaved);
  connect(&captures_, &CaptureFiles::failed, this, &Documents::noteFailure);
  connect(&model, &views::RunModel::changed, this, [this](int changes) {
    if (changes & views::RunModel::Run) showRun();
  });
  connect(&window.controller(), &RunController::gridWanted, this, [this](const wire::Start& request) {
    if (folderOf(request).startsWith(kOnHost))
      return host_.choose([this, request](const QStringList& paths) { reopenFields(request, "grid", paths); });
    views::askToOpen(&window_, tr("Choose the grid file"), fieldFilters(), folderOf(request),
                     [this, request](const QString& path) { reopenFields(request, "grid", {path}); });
  });
}

void Documents::fillMenu(QMenu& menu, const QList<QAction*>& exports) {
  const auto addOpening = [&](const QString& label, const QKeySequence& key, const QString& filters) {
    return menu.addAction(label, key, this, [=, this] {
      views::askToOpen(&window_, QString(label).remove('&').chopped(1), filters, {},
                       [this](const QString& path) { attempt([&] { open({path}); }); });
    });
  };
  menu.addAction(tr("&New run"), QKeySequence::New, this, [this] { window_.controller().start(settings_.request()); });
  menu.addAction(tr("&Profile a program…"), Qt::Key_F9, this, [this] { profiler_.ask(window_); })
      ->setObjectName("profileProgram");
  menu.addAction(views::themedIcon("open"), tr("&Open capture or trace…"), QKeySequence::Open, this, [this] {
    views::askToOpenSeveral(&window_, tr("Open captures or traces"), traceFilters(), {},
                            [this](const QStringList& paths) { attempt([&] { open(paths); }); });
  });
  auto* exportTimeline = new QAction(tr("Export time&line…"), &menu);
  exportTimeline->setObjectName("exportTimeline");
  connect(exportTimeline, &QAction::triggered, this, [this] {
    views::askToSave(&window_, tr("Export timeline"),
                     tr("Report (*.html);;For Perfetto (*.json *.json.gz);;Table (*.csv)"),
                     [this](const QString& path) { captures_.exportTimeline(path); });
  });
  QAction* saveCapture =
      menu.addAction(views::themedIcon("save"), tr("&Save capture…"), QKeySequence::Save, this, [this] {
        views::askToSave(&window_, tr("Save capture"), tr("Isobar captures (*.isobar)"),
                         [this](const QString& path) { captures_.save(path); });
      });
  addOpening(tr("Open e&xperiment…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, tr("Experiments and cases (*.toml)"))
      ->setObjectName("openExperiment");
  QAction* saveSetUp = menu.addAction(tr("S&ave experiment…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, [this] {
    views::askToSave(&window_, tr("Save experiment"), tr("Experiments (*.toml)"),
                     [this](const QString& path) { attempt([&] { saveExperiment(path); }); });
  });
  saveSetUp->setObjectName("saveExperiment");
  connect(&model_, &views::RunModel::changed, this, [=, this] {
    saveCapture->setEnabled(model_.recording().hasRun());
    saveSetUp->setEnabled(model_.recording().hasRun() && !model_.isTrace());
    exportTimeline->setEnabled(model_.recording().events().size() > 0);
  });
  for (QAction* save : {saveCapture, saveSetUp, exportTimeline}) save->setEnabled(false);
  menu.addSeparator();
  addLessonActions(menu);
  menu.addSeparator();
  addFieldActions(menu);
  menu.addSeparator();
  menu.addAction(exportTimeline);
  menu.addActions(exports);
  menu.addSeparator();
  addKernelActions(menu);
}

void Documents::addLessonActions(QMenu& menu) {
  menu.addAction(tr("Open lesson…"), Qt::CTRL | Qt::SHIFT | Qt::Key_L, this, [this] {
    views::askToOpen(&window_, tr("Open lesson"), tr("Lessons (*.md)"), {},
                     [this](const QString& path) { attempt([&] { open({path}); }); });
  });
  QAction* record = menu.addAction(tr("&Record a demo…"), Qt::CTRL | Qt::Key_D, this, [this] {
    views::askToSave(&window_, tr("Record a demo"), tr("Isobar captures (*.isobar)"),
                     [this](const QString& path) { attempt([&] { demos_.record(path); }); });
  });
  record->setObjectName("recordDemo");
  record->setEnabled(false);
  connect(&model_, &views::RunModel::changed, this,
          [=, this] { record->setEnabled(model_.recording().hasRun() && !model_.isTuning()); });
}

LessonWindow& Documents::openLesson(const QString& path) {
  auto* lesson =
      new LessonWindow(views::readLesson(path.toStdString()), workerProgram(), window_.controller().placement());
  lesson->setAttribute(Qt::WA_DeleteOnClose);
  connect(this, &QObject::destroyed, lesson, [lesson] { delete lesson; });
  connect(lesson, &LessonWindow::workbenchWanted, this, [this](const QString& capture) {
    captures_.open({capture});
    window_.show();
    window_.raise();
    window_.activateWindow();
  });
  if (window_.controller().isPlaying())
    window_.controller().setPlaying(false);  // It would disturb a live step's times.
  lesson->show();
  lesson->player().warmUp();
  return *lesson;
}

void Documents::addFieldActions(QMenu& menu) {
  const auto use = [this](const QStringList& paths) { attempt([&] { open(paths); }); };
  const auto folder = [this] { return folderOf(window_.controller().running()); };
  menu.addAction(tr("Open f&ields…"), Qt::CTRL | Qt::Key_I, this,
                 [=, this] { views::askToOpenSeveral(&window_, tr("Open fields"), fieldFilters(), folder(), use); })
      ->setObjectName("openFields");
  menu.addAction(tr("Open fol&der…"), Qt::CTRL | Qt::SHIFT | Qt::Key_I, this,
                 [=, this] {
                   views::askForFolder(&window_, tr("Open a folder of fields"), folder(),
                                       [use](const QString& path) { use({path}); });
                 })
      ->setObjectName("openFolder");
  QAction* onHost =
      menu.addAction(tr("Open on the &host…"), Qt::CTRL | Qt::Key_H, this, [=, this] { host_.choose(use); });
  onHost->setObjectName("openOnHost");
  QAction* subtract = menu.addAction(tr("Su&btract…"), this, [=, this] {
    views::askToOpenSeveral(
        &window_, tr("Choose the fields to subtract"), fieldFilters(), folder(),
        [this](const QStringList& paths) { reopenFields(window_.controller().running(), "minus", paths); });
  });
  QAction* stop = menu.addAction(tr("Stop subtrac&ting"), this,
                                 [this] { reopenFields(window_.controller().running(), "minus", {}); });
  subtract->setObjectName("subtract");
  stop->setObjectName("stopSubtracting");
  const auto offer = [=, this] {
    subtract->setEnabled(model_.isLive() && profiler::isReadFromFiles(model_.recording().run()));
    onHost->setEnabled(window_.controller().placement().isRemote());
    stop->setVisible(subtract->isEnabled() && model_.recording().run().settings().contains("minus"));
  };
  connect(&model_, &views::RunModel::changed, this, offer);
  connect(&window_.controller(), &RunController::greeted, this, offer);
  offer();
}

void Documents::addKernelActions(QMenu& menu) {
  menu.addAction(tr("Open &kernel…"), Qt::CTRL | Qt::Key_K, &settings_, &SettingsBar::askForKernel);
  menu.addAction(tr("New &from kernel…"), Qt::CTRL | Qt::Key_J, this, [this] {
    views::askToOpen(&window_, tr("Choose a kernel's source"), tr("CUDA source (*.cu)"), {},
                     [this](const QString& path) { attempt([&] { draftKernel(path); }); });
  });
  const auto exportTrials = [this](const QString& path) {
    attempt([&] {
      engine::writeFile(path.toStdString(), profiler::exportTrials(model_.recording(), path.toStdString()),
                        engine::Overwrite::Allow);
      noteSaved(path);
    });
  };
  menu.addAction(tr("&Export trials…"), Qt::CTRL | Qt::Key_E, this, [=, this] {
    if (model_.recording().findings().trials().empty())
      return window_.banner().announce({tr("There are no trials to export; sweep or tune first.")});
    views::askToSave(&window_, tr("Export trials"), tr("Table (*.csv);;T4 results (*.json);;Winners as C++ (*.h)"),
                     exportTrials);
  });
}

void Documents::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    noteFailure(error.what());
  }
}

void Documents::noteSaved(const QString& path) {
  if (path.endsWith(".isobar") || isToml(path)) noteRecent(path);  // An exported SVG or page only looks like a trace.
  window_.statusBar()->showMessage(tr("Saved %1").arg(path), 4000);
}

void Documents::noteFailure(const QString& sentence) {
  window_.banner().announce({.text = sentence, .isProblem = true});
  window_.controller().keepWorker();
}

void Documents::open(const QStringList& paths, Opening opening) {
  const bool isOneHere = paths.size() == 1 && !paths.front().startsWith(kOnHost);
  if (isOneHere && QFileInfo::exists(paths.front())) noteRecent(paths.front());
  if (isOneHere && paths.front().endsWith(".md", Qt::CaseInsensitive)) {
    window_.controller().keepWorker();
    return void(openLesson(paths.front()));
  }
  if (paths.size() == 1 && engine::namesNpy(paths.front().toStdString())) {
    opening.request.set_workload("fft");
    (*opening.request.mutable_settings())["input"] = pathsSetting(paths);
    return window_.controller().start(opening.request, opening.plan);
  }
  const bool areFields = std::ranges::none_of(paths, isCapture) && std::ranges::none_of(paths, isToml);
  if (areFields) {
    opening.request.set_workload(kFieldsWorkload);
    (*opening.request.mutable_settings())["files"] = pathsSetting(paths);
    return window_.controller().start(opening.request, opening.plan);
  }
  const auto isTraceHere = [](const QString& path) { return isCapture(path) && !path.startsWith(kOnHost); };
  if (paths.size() > 1 && !std::ranges::all_of(paths, isTraceHere))
    throw views::refusalOf(Documents::tr(
        "Several files open together only if all are fields, or all are captures and traces on this computer."));
  if (paths.front().startsWith(kOnHost)) return openFromHost(paths.front(), opening);
  if (isToml(paths.front())) return openToml(QFileInfo(paths.front()).absoluteFilePath(), std::move(opening));
  if (!opening.request.settings().empty())
    throw views::refusalOf(Documents::tr("A capture takes no settings, grid or files to subtract."));
  captures_.open(paths);
}

/// A kernel stays beside its source and its arrays.
void Documents::openFromHost(const QString& path, const Opening& opening) {
  host_.fetch(path, [=, this](const QString& copy) {
    attempt([&] {
      if (!isToml(copy) || engine::tomlKindOf(copy.toStdString()) != engine::TomlKind::Kernel)
        return open({copy}, opening);
      opening.mayRunKernel ? settings_.runKernel(path) : offerToRun(path, [this, path] { settings_.runKernel(path); });
    });
  });
}

void Documents::reopenFields(wire::Start request, const char* setting, const QStringList& paths) {
  attempt([&] {
    (*request.mutable_settings())[setting] = pathsSetting(paths);
    window_.controller().start(request);
  });
}

void Documents::showCapture(const QString& name, profiler::Recording& recording, bool isCutOff) {
  window_.controller().detach();
  captureName_ = name;
  QStringList remarks;
  if (isCutOff) remarks << tr("%1 is cut off; it is shown up to its last whole record.").arg(captureName_);
  if (!recording.failure().empty()) remarks << text(recording.failure());
  const bool isProblem = !remarks.isEmpty();
  for (const std::string& remark : recording.remarks()) remarks << text(remark);
  if (const QString all = remarks.join(' '); all.size() > 500) {
    emit window_.controller().worker().logged(remarks.join('\n'));
    remarks = QStringList{all.left(400) + "…", tr("The log has the rest.")};
  }
  model_.showFile(std::move(recording));
  window_.banner().announce({.text = remarks.join(' '), .isProblem = isProblem});
}

void Documents::showRun() {
  const QString title = text(model_.recording().run().title());
  window_.setWindowTitle(model_.source() == views::RunModel::Source::File ? captureName_ + ": " + title : title);
  if (const auto view = std::exchange(nextView_, std::nullopt)) attempt([&] { window_.restoreViewState(*view); });
}

void Documents::openToml(const QString& path, Opening opening) {
  const engine::TomlKind kind = engine::tomlKindOf(path.toStdString());
  if (opening.request.backend().empty()) settings_.chooseDevice(opening.request);
  if (kind == engine::TomlKind::Experiment) return openExperiment(path, opening);
  if (kind == engine::TomlKind::Case) {
    (*opening.request.mutable_settings())["case"] = path.toStdString();
    return window_.controller().start(opening.request, opening.plan);
  }
  opening.mayRunKernel ? settings_.runKernel(path) : offerToRun(path, [this, path] { settings_.runKernel(path); });
}

void Documents::offerToRun(const QString& description, std::function<void()> run) {
  window_.banner().announce({tr("%1 describes a kernel, whose source has not been compiled or run.").arg(description),
                             tr("Run it"), std::move(run), true});
  window_.controller().keepWorker();
}

void Documents::openExperiment(const QString& path, const Opening& opening) {
  const engine::Experiment experiment = engine::readExperiment(path.toStdString());
  wire::Start request = opening.request;
  request.set_workload(experiment.workload);
  std::set<std::string> inherited;
  for (const auto& [name, value] : experiment.settings) {
    if (request.mutable_settings()->insert({name, value}).second) inherited.insert(name);
  }
  RunPlan plan = opening.plan;
  if (!plan.days && !plan.steps) plan = {experiment.days, experiment.steps};
  for (const std::string& block : experiment.blocks) {
    const auto [kernel, shape] = engine::parseBlock(block);
    plan.shapes.emplace_back().set_kernel(kernel);
    *plan.shapes.back().mutable_shape() = profiler::toWire(shape);
  }
  QMap<QString, QString> view;
  for (const auto& [key, value] : experiment.view) view[text(key)] = text(value);
  plan.onBegin = [this, view, inherited] {
    nextView_ = view;
    settings_.markInherited(inherited);
  };
  if (!request.settings().contains("file")) return window_.controller().start(request, plan);
  if (request.backend() != "cuda") request.clear_backend();
  offerToRun(text(request.settings().at("file")), [this, request, plan] { window_.controller().start(request, plan); });
}

void Documents::saveExperiment(const QString& path) {
  const wire::RunInfo& run = model_.recording().run();
  const RunController& controller = window_.controller();
  const bool hasInput = run.settings().contains("input");  // Its sizes are the file's, whatever that then holds.
  const auto& settings = hasInput ? run.settings() : profiler::wholeSettings(run);
  engine::Experiment experiment{run.workload(), {settings.begin(), settings.end()}};
  // The run knows its files only by name.
  for (const char* name : {"file", "files", "grid", "minus", "input", "response"}) {
    if (!experiment.settings.contains(name)) continue;
    if (!controller.running().settings().contains(name))
      throw views::refusalOf(
          Documents::tr("A capture does not say where its files are, so it cannot be saved as an experiment."));
    experiment.settings[name] = controller.running().settings().at(name);
  }
  if (profiler::isReadFromFiles(run)) {
    experiment.steps = model_.shownStep();
  } else if (model_.lastStep() > 0 && !hasInput) {
    const bool hasDays = run.step_seconds() > 0 && model_.isLive() && controller.playback().untilDay > 0;
    if (hasDays) experiment.days = controller.playback().untilDay;
    if (!hasDays) experiment.steps = model_.lastStep();
  }
  for (const wire::KernelInfo& kernel : model_.recording().kernels()) {
    if (!profiler::sameShape(kernel.current().shape(), kernel.default_shape()))
      experiment.blocks.push_back(profiler::launchText(kernel.name(), kernel.current().shape()));
  }
  for (const auto& [key, value] : window_.viewState().toStdMap())
    experiment.view[key.toStdString()] = value.toStdString();
  engine::writeFile(path.toStdString(), engine::experimentText(experiment), engine::Overwrite::Allow);
  noteSaved(path);
}

void Documents::draftKernel(const QString& source) {
  const std::filesystem::path description = std::filesystem::path(source.toStdString()).replace_extension(".toml");
  // One that is already there is the user's work, and is opened instead.
  if (!exists(description)) {
    const std::string draft = engine::custom::draftDescription(QFileInfo(source).fileName().toStdString(),
                                                               engine::readFile(source.toStdString()));
    engine::writeFile(description, draft, engine::Overwrite::Refuse);
  }
  settings_.runKernel(text(description));
}

QString traceFilters() {
  return Documents::tr(
      "Captures and traces (*.isobar *.json *.gz *.sqlite *.nvvp *.nvprof *.prof *.nsys-rep);;All files (*)");
}

std::string pathsSetting(const QStringList& paths) {
  QStringList whole;
  for (const QString& path : paths) {
    if (path.contains('\n')) throw views::refusalOf(Documents::tr("A file's name may not hold a line break."));
    whole << QFileInfo(path).absoluteFilePath();
  }
  return whole.join('\n').toStdString();
}

}  // namespace isobar::app
