#include "views/kernels/kernel_panel.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

#include "views/kernels/shape_slider.h"
#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::views {

KernelPanel::KernelPanel(RunModel& model)
    : model_(model),
      name_(plainLabel(Voice::Strong)),
      note_(plainLabel(Voice::Quiet)),
      knobs_(new QFormLayout),
      tuned_(new QPushButton(tr("Tuned"))),
      restore_(new QPushButton(tr("Default"))),
      measureAll_(new QPushButton(tr("Read every kernel's counters"))),
      throttle_(500, [this] { showFigures(); }) {
  name_->setObjectName("kernelName");
  name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  note_->setObjectName("kernelNote");
  note_->setWordWrap(true);
  note_->setAlignment(Qt::AlignTop);
  describeControl(*tuned_, "tunedShape", tr("Use the size that tuning stored for this device and problem"));
  knobs_->setVerticalSpacing(3);
  restore_->setObjectName("restoreShape");
  restore_->setToolTip(tr("Go back to this kernel's default size"));
  measureAll_->setToolTip(tr("In a step that is then undone"));

  auto* heading = new QHBoxLayout;
  heading->addWidget(name_, 1);
  heading->addWidget(tuned_);
  heading->addWidget(restore_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(10, 8, 10, 8);
  layout->addLayout(heading);
  layout->addLayout(makeSliders());
  layout->addLayout(knobs_);
  layout->addLayout(makeFigures());
  layout->addWidget(note_);
  layout->addWidget(measureAll_, 0, Qt::AlignLeft);
  layout->addStretch();

  connect(measureAll_, &QPushButton::clicked, &model, &RunModel::requestAllCounters);
  connect(tuned_, &QPushButton::clicked, this, [this] {
    if (const wire::KernelInfo* kernel = model_.selectedKernel()) tryShape(kernel->tuned_shape());
  });
  connect(restore_, &QPushButton::clicked, this, [this] {
    if (const wire::KernelInfo* kernel = model_.selectedKernel()) tryShape(kernel->default_shape());
  });
  connect(&model, &RunModel::changed, this, [this](int changes) {
    const bool isUrgent = (changes & (RunModel::Kernels | RunModel::Selection)) != 0;
    if (changes & RunModel::Selection) showNote({});
    if (isUrgent) showShape();
    if (isUrgent || (changes & RunModel::Activity)) throttle_.request(isUrgent);
  });
  showShape();
  showFigures();
}

QLayout* KernelPanel::makeSliders() {
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(10);
  for (int row = 0; row < 2; ++row) {
    const Axis axis = axes_[row] = {plainLabel(), new ShapeSlider, new QSpinBox};
    axis.slider->setObjectName(row == 0 ? "sliderX" : "sliderY");
    axis.box->setObjectName(row == 0 ? "boxX" : "boxY");
    axis.box->setRange(0, 99999);
    connect(axis.box, &QSpinBox::editingFinished, axis.box, &QWidget::clearFocus);  // So that Space runs again.
    axis.box->setKeyboardTracking(false);
    axis.box->setButtonSymbols(QSpinBox::NoButtons);
    axis.box->setAlignment(Qt::AlignRight);
    grid->addWidget(axis.label, row, 0);
    grid->addWidget(axis.slider, row, 1);
    grid->addWidget(axis.box, row, 2);

    connect(axis.slider, &ShapeSlider::moved, this, [this](const wire::ShapeOption& stop) {
      showNote(stop.refusal().empty() ? ""
                                      : tr("%1 cannot run: %2.").arg(shapeLabel(stop.shape()), text(stop.refusal())));
      if (stop.refusal().empty()) model_.requestShape(stop.shape());
    });
    connect(axis.slider, &ShapeSlider::settled, &model_, &RunModel::requestMissingCounters);
    connect(axis.box, &QSpinBox::valueChanged, this, [this] {
      wire::Shape shape = model_.selectedKernel() ? model_.selectedKernel()->current().shape() : wire::Shape();
      shape.set_x(axes_[0].box->value());
      shape.set_y(axes_[1].box->value());
      tryShape(shape);
    });
  }
  return grid;
}

QLayout* KernelPanel::makeFigures() {
  figures_ = new QFormLayout;
  figures_->setVerticalSpacing(6);
  figures_->setHorizontalSpacing(12);
  const auto addRow = [this](const QString& label, const char* name, const QString& meaning) {
    QLabel* value = plainLabel();
    value->setObjectName(name);
    value->setToolTip(plainTooltip(meaning));
    value->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    figures_->addRow(plainLabel(Voice::Quiet, label), value);
    return value;
  };
  time_ = addRow(tr("Time"), "kernelTime",
                 tr("The median of the latest launches at this size, beside that at the default size. In a trace, all "
                    "its launches at this size."));
  launch_ =
      addRow(tr("Launch"), "kernelLaunch",
             tr("How the work is divided: on a GPU, the grid, then registers a thread and shared memory a block."));
  theoretical_ = addRow(tr("Theoretical"), "kernelTheoretical",
                        tr("Calculated: the share of a multiprocessor's warps that blocks of this size can fill, and "
                           "the resource that runs out first."));
  achieved_ = addRow(tr("Achieved"), "kernelAchieved",
                     tr("From the GPU's counters, in the kernel's first launch of a step: the mean share of warps that "
                        "were resident, and the bytes that went to and from device memory."));
  return figures_;
}

void KernelPanel::tryShape(const wire::Shape& shape) {
  showNote(model_.canTake(shape) ? "" : tr("This recording has no time for %1.").arg(shapeLabel(shape)));
  model_.requestShape(shape);
  model_.requestMissingCounters();
}

void KernelPanel::showNote(const QString& refusal) {
  const wire::KernelInfo* kernel = model_.selectedKernel();
  note_->setForegroundRole(refusal.isEmpty() ? QPalette::PlaceholderText : QPalette::LinkVisited);
  note_->setText(refusal.isEmpty() && kernel ? text(kernel->summary()) : refusal);
  note_->setVisible(!note_->text().isEmpty());
}

void KernelPanel::showShape() {
  const wire::KernelInfo* selected = model_.selectedKernel();
  const wire::KernelInfo& kernel = selected ? *selected : wire::KernelInfo::default_instance();
  const wire::Shape& shape = kernel.current().shape();
  const bool isTunable = selected && !model_.isTuning();
  const bool isTuned = kernel.has_tuned_shape() && profiler::sameShape(shape, kernel.tuned_shape());
  name_->setText(!selected ? tr("No kernel yet")
                 : isTuned ? tr("%1 (tuned)").arg(text(kernel.name()))
                           : briefKernelLabel(kernel.name()));
  name_->setToolTip(model_.isTrace() ? plainTooltip(text(kernel.name()).left(1500)) : "");
  restore_->setVisible(!model_.isTrace());
  tuned_->setVisible(kernel.has_tuned_shape() && !isTuned);
  tuned_->setEnabled(isTunable && model_.canTake(kernel.tuned_shape()));
  showKnobs(kernel, isTunable);
  if (note_->foregroundRole() == QPalette::PlaceholderText) showNote({});
  restore_->setEnabled(isTunable && model_.canTake(kernel.default_shape())
                       && !profiler::sameShape(shape, kernel.default_shape()));
  measureAll_->setVisible(model_.isGpu() && model_.isLive());
  measureAll_->setEnabled(isTunable);
  for (int row = 0; row < 2; ++row) {
    const Axis& axis = axes_[row];
    auto stops = row == 0 ? kernel.along_x() : kernel.along_y();
    int open = 0;
    for (wire::ShapeOption& stop : stops) {
      if (stop.refusal().empty() && !model_.canTake(stop.shape()))
        stop.set_refusal(tr("this recording has no time for it").toStdString());
      open += stop.refusal().empty() ? 1 : 0;
    }
    axis.label->setText(row == 1 ? tr("Block y") : model_.isGpu() ? tr("Block x") : tr("Tile size"));
    axis.slider->setStops(stops, shape);
    const QSignalBlocker quiet(axis.box);
    axis.box->setValue(row == 0 ? shape.x() : shape.y());
    for (QWidget* widget : std::array<QWidget*, 3>{axis.label, axis.slider, axis.box}) {
      widget->setVisible(model_.isTrace() ? open > 1 : !stops.empty());
      widget->setEnabled(isTunable && (model_.isLive() || open > 1));
      widget->setAccessibleName(axis.label->text());
    }
  }
}

void KernelPanel::showKnobs(const wire::KernelInfo& kernel, bool isTunable) {
  std::vector<engine::Axis> knobs;
  QString listing;
  for (const wire::Axis& axis : kernel.axes()) {
    if (axis.name() == "x" || axis.name() == "y") continue;
    knobs.push_back(profiler::fromWire(axis));
    listing += QByteArray::fromStdString(axis.SerializeAsString()).toHex();
  }
  if (std::exchange(knobsListed_, listing) != listing) {
    while (knobs_->rowCount() > 0) knobs_->removeRow(0);
    for (const engine::Axis& knob : knobs) {
      auto* box = new QComboBox;
      box->setObjectName(text(knob.name));
      box->setAccessibleName(text(knob.name));
      box->setToolTip(plainTooltip(
          knob.name == "max_registers" ? tr(
              "The most registers that a thread may have. With fewer, more warps fit, but values may spill to memory.")
          : knob.name == "carveout"
              ? tr("The per cent of a multiprocessor's L1 cache that is set aside as shared memory.")
              : tr("A setting that the kernel is compiled with.")));
      for (const std::string& value : knob.values) box->addItem(text(value));
      connect(box, &QComboBox::activated, this, [this, knob](int index) {
        const wire::KernelInfo* selected = model_.selectedKernel();
        if (selected)
          tryShape(profiler::toWire(profiler::fromWire(selected->current().shape()).with(knob, knob.values[index])));
      });
      knobs_->addRow(plainLabel(Voice::Normal, text(knob.name)), box);
    }
  }
  for (int row = 0; row < knobs_->rowCount(); ++row) {
    auto* box = static_cast<QComboBox*>(knobs_->itemAt(row, QFormLayout::FieldRole)->widget());
    box->setCurrentText(text(profiler::fromWire(kernel.current().shape()).valueOf(knobs[row])));
    box->setEnabled(isTunable);
  }
}

void KernelPanel::showFigures() {
  const wire::KernelInfo* kernel = model_.selectedKernel();
  for (QLabel* figure : {time_, launch_}) figures_->setRowVisible(figure, kernel != nullptr);
  figures_->setRowVisible(theoretical_, kernel && model_.isGpu());
  figures_->setRowVisible(achieved_, kernel && model_.isGpu() && !model_.isTrace());
  if (!kernel) return;
  const profiler::Recording& recording = model_.recording();
  const wire::ShapeOption& current = kernel->current();

  const double typicalNs = recording.launches(kernel->name(), current.shape()).typicalNs();
  const double defaultNs = recording.launches(kernel->name(), kernel->default_shape()).typicalNs();
  QString time = typicalNs > 0 ? durationLabel(typicalNs) : "–";
  if (typicalNs > 0 && defaultNs > 0 && !profiler::sameShape(current.shape(), kernel->default_shape())) {
    time = tr("%1, %2× the default's time").arg(time).arg(typicalNs / defaultNs, 0, 'f', 2);
  }
  if (const profiler::Tally all = recording.launches(kernel->name(), current.shape());
      model_.isTrace() && all.count > 0)
    time = tr("%1 on average, from %2 to %3")
               .arg(durationLabel(all.meanNs()), durationLabel(all.minNs), durationLabel(all.maxNs));
  time_->setText(time);
  launch_->setText(
      model_.hasBlocks()
          ? (current.blocks() == 1 ? tr("%1 block, %2 registers, %3") : tr("%1 blocks, %2 registers, %3"))
                .arg(current.blocks())
                .arg(kernel->registers())
                .arg(bytesLabel(current.shared_bytes()))
          : tr("Tiles: %1, over %2 %3").arg(current.blocks()).arg(kernel->items()).arg(text(kernel->item_name())));
  const QString limiter = text(current.limited_by()).replace('_', ' ');
  theoretical_->setText(tr("%1, limited by %2").arg(percentLabel(current.occupancy(), 1), limiter));
  if (model_.isTrace() && kernel->registers() == 0)
    launch_->setText(current.blocks() > 0 ? tr("%1 blocks").arg(current.blocks()) : "–");
  if (model_.isTrace() && !current.has_occupancy())
    theoretical_->setText(kernel->registers() == 0 ? tr("The trace lacks its registers")
                                                   : tr("This GPU's limits are unknown"));

  const wire::KernelCounters* counters = recording.findings().counters(kernel->name(), current.shape());
  QString achieved = recording.findings().whyNoCounters().empty() ? "–" : tr("Counters are unavailable");
  if (counters) achieved = percentLabel(counters->achieved_occupancy(), 1);
  if (counters && counters->dram_bytes() > 0)
    achieved = tr("%1, %2 of DRAM traffic").arg(achieved, bytesLabel(counters->dram_bytes()));
  achieved_->setText(achieved);
}

}  // namespace isobar::views
