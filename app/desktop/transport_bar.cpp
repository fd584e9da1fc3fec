#include "app/desktop/transport_bar.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLayout>
#include <QToolButton>

#include "views/style/theme.h"

namespace isobar::app {

TransportBar::TransportBar(const views::RunModel& model, RunController& controller)
    : QToolBar(tr("Run")),
      model_(model),
      controller_(controller),
      play_(addCommand("run", tr("Run"), Qt::Key_Space)),
      step_(addCommand("step", tr("Step"), Qt::Key_Period)),
      reset_(addCommand("reset", tr("Reset"), Qt::CTRL | Qt::Key_R)),
      pace_(new QComboBox),
      until_(new QDoubleSpinBox),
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
  for (const double secondsPerDay : {30.0, 10.0, 3.0, 1.0, 0.25, 0.0}) pace_->addItem({}, secondsPerDay);
  addWidget(pace_);

  until_->setObjectName("untilDay");
  until_->setAccessibleName(tr("Run to day"));
  until_->setRange(0, 99999);
  until_->setDecimals(1);
  until_->setSpecialValueText(tr("no end"));
  until_->setKeyboardTracking(false);
  connect(until_, &QDoubleSpinBox::editingFinished, until_, &QWidget::clearFocus);  // So that Space runs again.
  dayControls_ = {addWidget(views::plainLabel(views::Voice::Quiet, tr("  To day"))), addWidget(until_)};
  loop_ = addCommand("loop", tr("Loop"), Qt::CTRL | Qt::Key_L);
  loop_->setCheckable(true);

  provenance_->setObjectName("provenance");
  provenance_->setMinimumWidth(1);
  provenance_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  provenance_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  provenance_->setContentsMargins(0, 0, 8, 0);
  addWidget(provenance_);

  connect(play_, &QAction::triggered, this, [this] { controller_.setPlaying(!controller_.isPlaying()); });
  connect(step_, &QAction::triggered, &controller, &RunController::step);
  connect(reset_, &QAction::triggered, &controller, &RunController::reset);
  connect(loop_, &QAction::triggered, this, &TransportBar::readControls);
  connect(pace_, &QComboBox::activated, this, &TransportBar::readControls);
  connect(until_, &QDoubleSpinBox::valueChanged, this, &TransportBar::readControls);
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

void TransportBar::readControls() {
  controller_.setPlayback({pace_->currentData().toDouble(), until_->value(), loop_->isChecked()});
}

void TransportBar::showState() {
  const profiler::Recording& recording = model_.recording();
  const Playback& playback = controller_.playback();
  const bool hasDays = !recording.hasRun() || recording.run().step_seconds() > 0;
  play_->setText(controller_.isPlaying()                  ? tr("Pause")
                 : model_.isLive() || !recording.hasRun() ? tr("Run")
                                                          : tr("Play"));
  play_->setIcon(views::themedIcon(controller_.isPlaying() ? "pause" : "run"));
  play_->setToolTip(tr("%1 (Space)").arg(play_->text()));
  for (QAction* command : commands()) command->setEnabled(recording.hasRun());
  for (QAction* control : dayControls_) control->setVisible(hasDays && model_.isLive());
  loop_->setVisible(hasDays || !model_.isLive());
  loop_->setChecked(playback.loop);

  for (int index = 0; index < pace_->count(); ++index) {
    const double seconds = pace_->itemData(index).toDouble();
    pace_->setItemText(index, seconds == 0 ? tr("Flat out")
                              : hasDays    ? tr("A day in %1 s").arg(seconds)
                                           : tr("%1 steps/s").arg(kStepsInADay / seconds));
  }
  pace_->setCurrentIndex(pace_->findData(playback.secondsPerDay));
  const QSignalBlocker quiet(until_);
  until_->setValue(playback.untilDay);
  provenance_->setText(recording.hasRun() ? model_.provenance() : QString());
  provenance_->setForegroundRole(model_.isLive() ? QPalette::Link : QPalette::LinkVisited);
}

}  // namespace isobar::app
