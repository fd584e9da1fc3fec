#include "views/calculator/calculator.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>
#include <QVersionNumber>

#include "views/calculator/generation_panel.h"
#include "views/model/labels.h"
#include "views/model/run_model.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

/// It runs on every generation, and shows a difference: it fills 9.0, while G80 runs out of registers.
constexpr profiler::LaunchResources kExample{256, 16, 4096};
constexpr QColor kExampleColour(0x8f, 0xbb, 0xe8);

/// Its arrows go to multiples of the step, so that 100 threads lead to 128 and not to 132.
class SnappingBox final : public QSpinBox {
 public:
  void stepBy(int steps) override {
    const int from = (value() + (steps < 0 ? singleStep() - 1 : 0)) / singleStep();
    setValue((from + steps) * singleStep());
  }
};

/// The device's row, or the latest before it; 9.0 when the device is no GPU.
const profiler::Architecture& generationOf(const wire::Device& device) {
  const QVersionNumber capability = QVersionNumber::fromString(text(device.architecture()));
  const profiler::Architecture* found = &profiler::architecture("9.0");
  for (const profiler::Architecture& sm : profiler::architectures()) {
    if (QVersionNumber(sm.major, sm.minor) <= capability) found = &sm;
  }
  return *found;
}

class Calculator final : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Calculator)

 public:
  explicit Calculator(RunModel& model)
      : model_(model),
        source_(plainLabel(Voice::Quiet)),
        follow_(new QToolButton),
        panels_{new GenerationPanel("first", tr("First generation"), generationOf(model.recording().run().device())),
                new GenerationPanel("second", tr("Second generation"), profiler::architecture("G80"))} {
    setObjectName("calculator");
    setAccessibleName(tr("Occupancy calculator"));
    auto* sides = new QHBoxLayout;
    sides->setSpacing(8);
    for (GenerationPanel* panel : panels_) sides->addWidget(panel, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 3, 6, 3);
    layout->setSpacing(5);
    layout->addLayout(makeInputs());
    layout->addLayout(sides, 1);
    const std::array<QWidget*, 6> order{threads_, registers_, shared_, follow_, panels_[0], panels_[1]};
    for (std::size_t i = 1; i < order.size(); ++i) setTabOrder(order[i - 1], order[i]);

    connect(follow_, &QToolButton::clicked, this, [this] {
      isEdited_ = false;
      refresh();
    });
    connect(&model, &RunModel::changed, this, [this](int changes) {
      if (changes & RunModel::Run) panels_[0]->suggest(generationOf(model_.recording().run().device()));
      if (changes & (RunModel::Kernels | RunModel::Selection)) refresh();
    });
    refresh();
  }

 protected:
  void resizeEvent(QResizeEvent*) override { showSource(); }

 private:
  QLayout* makeInputs() {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    const auto addBox = [&](const char* name, const QString& label, const QString& meaning, int most, int step) {
      auto* box = new SnappingBox;
      box->setObjectName(name);
      box->setAccessibleName(meaning);
      box->setToolTip(meaning);
      box->setMaximum(most);
      box->setSingleStep(step);
      box->setAlignment(Qt::AlignRight);
      QLabel* caption = plainLabel(Voice::Quiet, label);
      caption->setBuddy(box);
      row->addWidget(caption);
      row->addWidget(box);
      row->addSpacing(3);
      return box;
    };
    // The ranges pass every generation's limits, so that each limit can be met and read.
    threads_ = addBox("calculatorThreads", tr("Threads"), tr("Threads in a block"), 2048, 32);
    registers_ = addBox("calculatorRegisters", tr("Registers"), tr("Registers of a thread; VGPRs on AMD"), 999, 1);
    shared_ =
        addBox("calculatorShared", tr("Shared"), tr("Bytes of shared memory of a block; LDS on AMD"), 999999, 1024);
    threads_->setMinimum(1);
    shared_->setSuffix(tr(" B"));
    for (QSpinBox* box : {threads_, registers_, shared_}) {
      connect(box, &QSpinBox::valueChanged, this, [this] {
        isEdited_ = true;
        refresh();
      });
    }
    source_->setObjectName("calculatorSource");
    source_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    source_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    follow_->setObjectName("calculatorFollow");
    row->addWidget(source_, 1);
    row->addWidget(follow_);
    return row;
  }

  /// Null on a CPU, whose tiles have no threads or registers to follow.
  const wire::KernelInfo* gpuKernel() const {
    const wire::KernelInfo* kernel = model_.isGpu() ? model_.selectedKernel() : nullptr;
    return kernel && model_.isTrace() && !kernel->current().has_occupancy() ? nullptr : kernel;
  }

  void takeLaunch(const wire::KernelInfo* kernel) {
    const auto put = [](QSpinBox* box, double value) {
      const QSignalBlocker quiet(box);
      const auto held = static_cast<int>(std::clamp<double>(value, box->minimum(), box->maximum()));
      if (held != box->value()) box->setValue(held);
    };
    const auto threadsOf = [](const wire::Shape& shape) { return static_cast<double>(shape.x()) * shape.y(); };
    put(threads_, kernel ? threadsOf(kernel->current().shape()) : kExample.threads);
    put(registers_, kernel ? kernel->registers() : kExample.registers);
    put(shared_, kernel ? kernel->current().shared_bytes() : kExample.sharedBytes);
  }

  void refresh() {
    const wire::KernelInfo* kernel = gpuKernel();
    if (!isEdited_) takeLaunch(kernel);
    follow_->setEnabled(isEdited_);
    follow_->setText(kernel ? tr("Follow") : tr("Reset"));
    const QString wayBack = kernel ? tr("Follow the selected kernel, %1").arg(briefKernelLabel(kernel->name()))
                                   : tr("Go back to the example launch");
    follow_->setToolTip(plainTooltip(wayBack));
    follow_->setAccessibleName(wayBack);
    showSource();
    const profiler::LaunchResources launch{threads_->value(), registers_->value(),
                                           static_cast<std::size_t>(shared_->value())};
    const QColor colour = kernel ? kernelColour(model_.recording(), kernel->name()) : kExampleColour;
    for (GenerationPanel* panel : panels_) panel->setLaunch(launch, colour);
  }

  /// Says where the figures come from, in the longest form that has room.
  void showSource() {
    const wire::KernelInfo* kernel = gpuKernel();
    QStringList forms{tr("An example: there is no GPU kernel to follow"), tr("An example launch"), tr("Example")};
    if (kernel) forms = {tr("Following %1").arg(briefKernelLabel(kernel->name())), briefKernelLabel(kernel->name())};
    if (isEdited_) forms = {tr("Your own figures"), tr("Edited")};
    const auto fitting = std::ranges::find_if(
        forms, [this](const QString& form) { return fontMetrics().horizontalAdvance(form) <= source_->width(); });
    source_->setText(fitting == forms.end() ? QString() : *fitting);
  }

  RunModel& model_;
  QSpinBox* threads_ = nullptr;
  QSpinBox* registers_ = nullptr;
  QSpinBox* shared_ = nullptr;
  QLabel* source_;
  QToolButton* follow_;
  std::array<GenerationPanel*, 2> panels_;
  bool isEdited_ = false;
};

}  // namespace

QWidget* makeCalculator(RunModel& model) { return new Calculator(model); }

}  // namespace isobar::views
