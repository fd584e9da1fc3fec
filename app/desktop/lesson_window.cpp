#include "app/desktop/lesson_window.h"

#include <QApplication>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QScreen>
#include <QToolBar>

#include "app/desktop/lesson_export.h"
#include "app/desktop/shortcuts.h"
#include "app/desktop/side_worker.h"
#include "engine/core/error.h"
#include "views/model/labels.h"
#include "views/style/file_dialogs.h"
#include "views/style/theme.h"

namespace isobar::app {

LessonWindow::LessonWindow(views::Lesson lesson, const QString& workerProgram, const Placement& place)
    : banner_(new Banner),
      controller_(model_, *banner_, workerProgram),
      stage_(new views::Stage(model_)),
      narration_(new views::Narration),
      bar_(new QToolBar),
      steps_(new QComboBox),
      provenance_(views::plainLabel(views::Voice::Strong)),
      blank_(new QWidget(this)),
      player_(std::make_unique<LessonPlayer>(std::move(lesson), model_, controller_, *stage_, *banner_)) {
  setObjectName("lessonWindow");
  controller_.place(place);
  if (place.isHere()) controller_.keepWorker();  // It says whether there is a GPU.
  for (views::SideJob* job : stage_->jobs()) serveSideJob(*job, workerProgram, controller_.worker());
  bar_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  bar_->setIconSize({16, 16});
  addMoving();
  addShowing();
  addFiles();
  provenance_->setObjectName("provenance");
  narration_->addToHeading(provenance_);
  blank_->setObjectName("blankScreen");
  blank_->setPalette(QPalette(Qt::black));
  blank_->setAutoFillBackground(true);
  blank_->hide();

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(narration_);
  layout->addWidget(stage_, 1);
  layout->addWidget(banner_);
  layout->addWidget(bar_);
  banner_->hide();

  checking_.setInterval(100);
  connect(&checking_, &QTimer::timeout, this, &LessonWindow::reportLacks);
  connect(banner_, &Banner::shownChanged, banner_, &QWidget::setVisible);
  connect(player_.get(), &LessonPlayer::moved, this, &LessonWindow::showPosition);
  connect(&controller_, &RunController::greeted, this, &LessonWindow::showPosition);
  connect(&model_, &views::RunModel::changed, this, &LessonWindow::narrate);
  connect(stage_, &views::Stage::chosen, this, &LessonWindow::narrate);
  // An editor may save in several writes, or by renaming.
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this,
          [this] { QTimer::singleShot(150, this, &LessonWindow::reread); });
  watcher_.addPath(views::text(player_->lesson().path.string()));
  resize(QSize(1400, 800).boundedTo(screen()->availableSize()));
  listSteps();
  player_->go(0);
}

LessonWindow::~LessonWindow() {
  delete export_;
  player_.reset();
  controller_.disconnect();
  model_.disconnect();
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

QAction* LessonWindow::addCommand(const char* name, const QString& label, const QList<QKeySequence>& keys,
                                  const QString& meaning) {
  auto* action = new QAction(label, this);
  action->setObjectName(name);
  action->setShortcuts(keys);
  action->setToolTip(QString("%1 (%2)").arg(meaning, keys.front().toString(QKeySequence::NativeText)));
  addAction(action);
  if (!meaning.isEmpty()) bar_->addAction(action);
  return action;
}

void LessonWindow::addMoving() {
  const auto addMove = [this](const char* name, const QString& label, const QList<QKeySequence>& keys,
                              const QString& meaning, int by) {
    QAction* action = addCommand(name, label, keys, meaning);
    action->setIcon(views::themedIcon(name));
    connect(action, &QAction::triggered, this, [this, by] {
      const int to = player_->position() + by;
      if (!export_ && to >= 0 && to < std::ssize(player_->lesson().beats)) player_->go(to);
    });
  };
  addMove("back", tr("Back"), {Qt::Key_PageUp, Qt::Key_Left}, tr("The step before"), -1);
  addMove("next", tr("Next"), {Qt::Key_PageDown, Qt::Key_Right, Qt::Key_Space}, tr("The answer, or the next step"), 1);
  views::describeControl(*steps_, "steps", tr("Go to a step"));
  steps_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  steps_->setMinimumContentsLength(18);
  steps_->setMaxVisibleItems(24);
  bar_->addWidget(steps_);
  connect(steps_, &QComboBox::activated, this, [this] { player_->go(steps_->currentData().toInt()); });
  addMove("reset", tr("Again"), {Qt::Key_Home, Qt::Key_Backspace}, tr("Back to the start of this step"), 0);
}

void LessonWindow::addShowing() {
  connect(addCommand("replay", tr("Slow motion"), {Qt::Key_R},
                     tr("Replay the timeline's step, or else the weather, slowly")),
          &QAction::triggered, player_.get(), &LessonPlayer::replay);
  QAction* spotlight =
      addCommand("spotlight", tr("Spotlight"), {Qt::Key_L}, tr("Darken all but the pointer's surroundings"));
  live_ = addCommand("live", tr("Run live"), {Qt::Key_G},
                     tr("Run and measure the steps here, in place of their recordings"));
  present_ = addCommand("present", tr("Present"), {Qt::Key_F5, Qt::SHIFT | Qt::Key_F5},
                        tr("Fill the screen, with large type"));
  QAction* blank = addCommand("blank", tr("Blank the screen"), {Qt::Key_B, Qt::Key_Period}, {});
  for (QAction* toggle : {spotlight, live_, present_, blank}) toggle->setCheckable(true);
  connect(spotlight, &QAction::toggled, stage_, &views::Stage::setSpotlight);
  connect(live_, &QAction::triggered, player_.get(), &LessonPlayer::setLive);
  connect(present_, &QAction::triggered, this, [this](bool isOn) {
    setPresenting(isOn);
    isOn ? showFullScreen() : showNormal();
  });
  connect(blank, &QAction::toggled, this, [this](bool isBlank) {
    blank_->raise();
    blank_->setVisible(isBlank);
  });
  connect(player_.get(), &LessonPlayer::moved, blank, [blank] { blank->setChecked(false); });
  connect(addCommand("leave", tr("Stop presenting"), {Qt::Key_Escape}, {}), &QAction::triggered, this, [=, this] {
    for (QAction* toggle : {blank, spotlight}) toggle->setChecked(false);
    if (present_->isChecked()) present_->trigger();
  });
  connect(addCommand("theme", tr("Dark or light theme"), {Qt::CTRL | Qt::Key_T}, {}), &QAction::triggered, this,
          [this] { views::applyTheme(palette().color(QPalette::Base).lightness() >= 128); });
}

void LessonWindow::addFiles() {
  connect(addCommand("exportLesson", tr("Export…"), {Qt::CTRL | Qt::Key_E},
                     tr("Save the lesson as one HTML file, for any browser")),
          &QAction::triggered, this, [this] {
            views::askToSave(this, tr("Export lesson"), tr("Web page (*.html)"),
                             [this](const QString& path) { exportTo(path); });
          });
  connect(
      addCommand("workbench", tr("Explore"), {Qt::CTRL | Qt::Key_O}, tr("Open this step's recording in the workbench")),
      &QAction::triggered, this, [this] { emit workbenchWanted(views::text(player_->beat().cue.recording.string())); });
  connect(addCommand("keys", tr("Keys"), {Qt::Key_F1}, tr("List the keys")), &QAction::triggered, this,
          [this] { showShortcuts(*this); });
  connect(addCommand("close", tr("Close the lesson"), {Qt::CTRL | Qt::Key_W}, {}), &QAction::triggered, this,
          &QWidget::close);
}

void LessonWindow::listSteps() {
  const views::Lesson& lesson = player_->lesson();
  setWindowTitle(lesson.title);
  steps_->clear();
  for (int position = 0; position < std::ssize(lesson.beats); ++position) {
    const views::Beat& beat = lesson.beats[position];
    if (beat.step == steps_->count()) steps_->addItem(QString::number(beat.step + 1) + ". " + beat.title, position);
  }
}

QString LessonWindow::provenance() const {
  const bool isCalculated = player_->beat().cue.show == QStringList{"calculator"};
  return isCalculated ? tr("Calculated") : model_.recording().hasRun() ? model_.provenance() : QString();
}

void LessonWindow::showPosition() {
  const views::Beat& beat = player_->beat();
  const QString whyNot = player_->whyNotLive();
  steps_->setCurrentIndex(beat.step);
  live_->setChecked(player_->wantsLive());
  live_->setEnabled(whyNot.isEmpty() || player_->wantsLive());
  live_->setToolTip(whyNot.isEmpty() ? tr("Run and measure the steps here, in place of their recordings (G)")
                                     : views::plainTooltip(whyNot));
  findChild<QAction*>("workbench")->setEnabled(!beat.cue.recording.empty());
  checking_.start();
  narrate();
}

void LessonWindow::narrate() {
  narration_->tell(player_->beat().title, player_->columns());
  const QString count = tr("%1 of %2").arg(player_->beat().step + 1).arg(player_->lesson().steps());
  provenance_->setText(provenance() + "   ·   " + count);
  provenance_->setForegroundRole(model_.isLive() ? QPalette::Link : QPalette::LinkVisited);
}

void LessonWindow::reportLacks() {
  if (!player_->isSettled()) return;
  checking_.stop();
  if (const QStringList lacks = player_->lacks(); !lacks.isEmpty() && !banner_->showsProblem() && !export_)
    banner_->announce({.text = lacks.front(), .isProblem = true});
}

void LessonWindow::reread() {
  const std::filesystem::path path = player_->lesson().path;
  watcher_.addPath(views::text(path.string()));
  try {
    if (export_) return;
    player_->replace(views::readLesson(path));
    listSteps();
    showPosition();
  } catch (const engine::InputError& error) {
    banner_->announce({.text = error.what(), .isProblem = true});
  }
}

void LessonWindow::exportTo(const QString& path) {
  delete export_;
  export_ = new LessonExport(*this, path);
  connect(export_, &LessonExport::ended, this, [this, path](const QString& failure) {
    std::exchange(export_, nullptr)->deleteLater();
    banner_->announce(
        {.text = failure.isEmpty() ? tr("Saved %1").arg(path) : failure, .isProblem = !failure.isEmpty()});
    emit exported(failure);
  });
}

void LessonWindow::setPresenting(bool isPresenting) {
  present_->setChecked(isPresenting);
  bar_->setVisible(!isPresenting);
  suitType();
}

/// A presenter's window is always 66 lines' heights wide, whatever the projector.
void LessonWindow::suitType() {
  QFont type = QApplication::font();
  const double line = std::min(width() / 66.0, height() / 37.0) / (present_->isChecked() ? 1 : 1.45);
  type.setPointSizeF(type.pointSizeF() * std::max(1.0, line / QFontMetricsF(type).height()));
  if (type != font()) setFont(type);
}

void LessonWindow::resizeEvent(QResizeEvent*) {
  blank_->setGeometry(rect());
  suitType();
}

}  // namespace isobar::app
