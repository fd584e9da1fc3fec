#include "app/desktop/transport_bar.h"

#include <QComboBox>
#include <QLabel>
#include <QLayout>
#include <QToolButton>

#include "profiler/capture/field_axes.h"
#include "views/model/labels.h"
#include "views/style/decimal_box.h"
#include "views/style/theme.h"

namespace isobar::app {

TransportBar::TransportBar(const views::RunModel& model, RunController& controller, const QList<QAction*>& switches)
    : QToolBar(tr("Run")),
      model_(model),
      controller_(controller),
      play_(addCommand("run", tr("Run"), Qt::Key_Space)),
      step_(addCommand("step", tr("Step"), Qt::Key_Period)),
      reset_(addCommand("reset", tr("Reset"), Qt::CTRL | Qt::Key_R)),
      pace_(new QComboBox),
      until_(new views::DecimalBox),
      untilCaption_(views::plainLabel(views::Voice::Quiet)),
      provenance_(views::plainLabel(views::Voice::Strong)) {
  setObjectName("transportBar");
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  setIconSize({16, 16});
  layout()->setSpacing(4);
  widgetForAction(play_)->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Pause")) + 40);

  addSeparator();
  addWidget(views::plainLabel(views::Voice::Quiet, tr("Pace")));
  pace_->setObjectName("pace");
  pace_->setAccessibleName(tr("Pace"));
  pace_->setToolTip(tr("The run waits between steps to keep to this pace; rates leave the waiting out."));
  pace_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  for (const double secondsAPeriod : {30.0, 10.0, 3.0, 1.0, 0.25, 0.0}) pace_->addItem({}, secondsAPeriod);
  addWidget(pace_);
  playControls_ = actions();

  until_->setObjectName("untilDay");
  until_->setRange(0, 99999);
  until_->setDecimals(1);
  until_->setSpecialValueText(tr("no end"));
  until_->setKeyboardTracking(false);
  connect(until_, &QDoubleSpinBox::editingFinished, until_, &QWidget::clearFocus);  // So that Space runs again.
  dayControls_ = {addWidget(untilCaption_), addWidget(until_)};
  loop_ = addCommand("loop", tr("Loop"), Qt::CTRL | Qt::Key_L);
  loop_->setCheckable(true);
  playControls_ << addSeparator();
  addActions(switches);

  provenance_->setObjectName("provenance");
  provenance_->setMinimumWidth(1);
  provenance_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  provenance_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  provenance_->setContentsMargins(0, 0, 8, 0);
  addWidget(provenance_);

  connect(play_, &QAction::triggered, this, [this] { controller_.setPlaying(!controller_.isPlaying()); });
  connect(step_, &QAction::triggered, &controller, &RunController::step);
  connect(reset_, &QAction::triggered, &controller, &RunController::reset);
  const auto change = [this](auto Playback::*member, auto value) {
    Playback playback = controller_.playback();
    playback.*member = value;
    controller_.setPlayback(playback);
  };
  const wire::RunInfo& run = model.recording().run();
  connect(loop_, &QAction::triggered, this, [change](bool loops) { change(&Playback::loop, loops); });
  connect(pace_, &QComboBox::activated, this, [this, change, &run] {
    change(&Playback::secondsPerDay, pace_->currentData().toDouble() / pacePeriodOf(run).days);
  });
  connect(until_, &QDoubleSpinBox::valueChanged, this, [change, &run](double value) {
    change(&Playback::untilDay, value * views::timeUnitOf(run).seconds / views::kDay);
  });
  connect(&controller, &RunController::stateChanged, this, &TransportBar::showState);
  connect(&model, &views::RunModel::changed, this, [this](int changes) {
    if (changes & views::RunModel::Selection) showState();
  });
  showState();
}

QAction* TransportBar::addCommand(const char* name, const QString& label, const QKeySequence& key) {
  QAction* action = addAction(views::themedIcon(name), label);
  action->setObjectName(name);
  action->setShortcut(key);
  action->setToolTip(QString("%1 (%2)").arg(label, key.toString(QKeySequence::NativeText)));
  return action;
}

void TransportBar::showPace() {
  const wire::RunInfo& run = model_.recording().run();
  const PacePeriod period = model_.recording().hasRun() ? pacePeriodOf(run) : PacePeriod{.name = tr("A day")};
  const QString rate = profiler::isReadFromFiles(run) ? tr("%1 times/s") : tr("%1 steps/s");
  for (int index = 0; index < pace_->count(); ++index) {
    const double seconds = pace_->itemData(index).toDouble();
    pace_->setItemText(index, seconds == 0            ? tr("Flat out")
                              : period.name.isEmpty() ? rate.arg(period.steps / seconds)
                                                      : tr("%1 in %2 s").arg(period.name).arg(seconds));
    if (std::abs(seconds - controller_.playback().secondsPerDay * period.days) < 1e-6) pace_->setCurrentIndex(index);
  }
}

void TransportBar::showLength() {
  const wire::RunInfo& run = model_.recording().run();
  const views::TimeUnit unit = views::timeUnitOf(run);
  for (QAction* control : dayControls_)
    control->setVisible(run.step_seconds() > 0 && model_.isLive() && !profiler::isReadFromFiles(run));
  untilCaption_->setText(tr("  To %1").arg(unit.name));
  until_->setAccessibleName(tr("Run to %1").arg(unit.name));
  const QSignalBlocker quiet(until_);
  until_->setValue(controller_.playback().untilDay * views::kDay / unit.seconds);
}

void TransportBar::showState() {
  const profiler::Recording& recording = model_.recording();
  const bool showsFiles = profiler::isReadFromFiles(recording.run());
  const bool computes = !recording.hasRun() || (model_.isLive() && !showsFiles);
  play_->setText(controller_.isPlaying() ? tr("Pause") : computes ? tr("Run") : tr("Play"));
  play_->setIcon(views::themedIcon(controller_.isPlaying() ? "pause" : "run"));
  play_->setToolTip(tr("%1 (Space)").arg(play_->text()));
  const bool hasTimes = recording.hasRun() && recording.run().times_size() != 1 && !model_.isTrace();
  for (QAction* command : commands()) command->setEnabled(hasTimes);
  pace_->setEnabled(hasTimes);
  loop_->setVisible(!recording.hasRun() || !computes || recording.run().step_seconds() > 0);
  loop_->setChecked(controller_.playback().loop);
  showPace();
  showLength();
  for (QAction* control : playControls_) control->setVisible(!model_.isTrace());
  if (model_.isTrace()) loop_->setVisible(false);
  provenance_->setText(recording.hasRun() ? model_.provenance() : QString());
  provenance_->setForegroundRole(
      model_.isLive() || model_.source() == views::RunModel::Source::Watched ? QPalette::Link : QPalette::LinkVisited);
}

}  // namespace isobar::app
