#include "views/sweep/sweep_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "profiler/tuner/results.h"
#include "views/model/labels.h"
#include "views/style/theme.h"
#include "views/sweep/sweep_chart.h"

namespace isobar::views {

SweepPanel::SweepPanel(RunModel& model)
    : model_(model),
      across_(new QComboBox),
      down_(new QComboBox),
      sweep_(new QPushButton),
      tuneAll_(new QPushButton(tr("Tune all"))),
      chart_(new SweepChart(model)),
      verdict_(plainLabel()) {
  describeControl(*across_, "sweepAcross", tr("The axis to sweep"));
  describeControl(*down_, "sweepDown", tr("A second axis, for a heat map"));
  describeControl(*sweep_, "sweep",
                  tr("Check and time every shape along these axes, in launches back to back with warm caches"));
  describeControl(*tuneAll_, "tuneAll",
                  tr("Search every kernel's shapes, confirm the winners on whole steps, and keep them for later runs"));
  verdict_->setObjectName("verdict");
  verdict_->setWordWrap(true);
  verdict_->setContentsMargins(8, 3, 8, 4);

  auto* controls = new QHBoxLayout;
  controls->setContentsMargins(6, 4, 6, 4);
  controls->setSpacing(6);
  for (QComboBox* box : {across_, down_}) {
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    controls->addWidget(box, 1);
    connect(box, &QComboBox::currentIndexChanged, this, [this] {
      chart_->setAxes(across_->currentData().toString().toStdString(), down_->currentData().toString().toStdString());
    });
  }
  controls->addWidget(sweep_);
  controls->addWidget(tuneAll_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(controls);
  layout->addWidget(chart_, 1);
  layout->addWidget(verdict_);

  connect(sweep_, &QPushButton::clicked, this, &SweepPanel::sweep);
  connect(tuneAll_, &QPushButton::clicked, this, [this] {
    wire::Tune request;
    request.set_budget_seconds(profiler::kUsualBudgetSeconds);
    model_.requestTuning(request);
  });
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (changes & (RunModel::Selection | RunModel::Kernels)) listAxes();
    if (changes & (RunModel::Selection | RunModel::Kernels | RunModel::Findings)) showState();
  });
  showState();
}

void SweepPanel::listAxes() {
  const wire::KernelInfo* kernel = model_.selectedKernel();
  for (QComboBox* box : {across_, down_}) {
    QList<std::pair<QString, QString>> items;
    if (box == down_) items.append({tr("alone"), ""});
    for (const wire::Axis& axis : (kernel ? *kernel : wire::KernelInfo::default_instance()).axes()) {
      const QString name = text(axis.name());
      const QString label = name != "x" && name != "y" ? name
                            : model_.isGpu()           ? tr("block %1").arg(name)
                                                       : tr("tile size");
      items.append({box == down_ ? tr("by %1").arg(label) : label, name});
    }
    bool isSame = items.size() == box->count();
    for (int index = 0; isSame && index < box->count(); ++index) isSame = box->itemText(index) == items[index].first;
    if (isSame) continue;
    const QVariant chosen = box->currentData();
    box->clear();
    for (const auto& [label, name] : items) box->addItem(label, name);
    box->setCurrentIndex(std::max(0, box->findData(chosen)));
  }
}

void SweepPanel::sweep() {
  const wire::KernelInfo* kernel = model_.selectedKernel();
  if (model_.isTuning()) return model_.cancelTuning();
  if (!kernel) return;
  wire::Tune request;
  request.add_kernels(kernel->name());
  *request.mutable_baseline() = kernel->current().shape();
  for (const QComboBox* box : {across_, down_}) {
    if (const QString axis = box->currentData().toString(); !axis.isEmpty()) request.add_axes(axis.toStdString());
  }
  request.set_with_counters(model_.recording().findings().whyNoCounters().empty());
  model_.requestTuning(request);
}

void SweepPanel::showState() {
  const profiler::Findings& findings = model_.recording().findings();
  const bool canTune = model_.isLive() && model_.selectedKernel();
  sweep_->setText(model_.isTuning() ? tr("Stop") : tr("Sweep"));
  sweep_->setEnabled(canTune);
  tuneAll_->setEnabled(canTune && !model_.isTuning());
  const auto failures = std::ranges::count_if(findings.trials(), [](const wire::Trial& trial) {
    return trial.outcome() != wire::Trial::OK && trial.outcome() != wire::Trial::OVER_A_LIMIT;
  });
  const QString failed = failures > 0 ? tr(" Failed trials (×): %1.").arg(failures) : "";
  std::optional<wire::Tuned> tuned = findings.tuned();
  if (const wire::KernelInfo* kernel = model_.selectedKernel(); kernel && tuned && !tuned->is_search()) {
    // A demo has swept them all.
    std::stable_partition(tuned->mutable_winners()->pointer_begin(), tuned->mutable_winners()->pointer_end(),
                          [&](const wire::Winner* winner) { return winner->kernel() == kernel->name(); });
  }
  const QString subject =
      tuned && !tuned->is_search() && tuned->winners_size() > 0 ? text(tuned->winners(0).kernel()) + ": " : "";
  verdict_->setText(model_.isTuning() ? tr("Working… %1 trials so far.").arg(findings.trials().size()) + failed
                    : tuned           ? subject + text(profiler::verdict(*tuned)) + failed
                                      : QString());
  verdict_->setVisible(!verdict_->text().isEmpty());
}

}  // namespace isobar::views
