#include "profiler/advice/readings.h"
#include "views/explain/explain_panels.h"
#include "views/model/labels.h"
#include "views/plots/themed_plot.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

class Roofline final : public ThemedPlot {
  Q_DECLARE_TR_FUNCTIONS(Roofline)

 public:
  explicit Roofline(RunModel& model) : model_(model) {
    setObjectName("roofline");
    setAccessibleName(tr("Roofline"));
    setMinimumSize(160, 110);
    for (QCPAxis* axis : {xAxis, yAxis}) {
      axis->setScaleType(QCPAxis::stLogarithmic);
      axis->setTicker(QSharedPointer<QCPAxisTickerLog>::create());
      axis->setNumberFormat("g");
    }
    xAxis->setLabel(tr("Flops a byte of DRAM"));
    yAxis->setLabel(tr("TFLOP/s"));
    applyPalette();
    connect(&model, &RunModel::changed, this, [this](int changes) {
      if (changes & (RunModel::Kernels | RunModel::Findings | RunModel::Selection)) refresh();
    });
    refresh();
  }

 private:
  void refresh() override {
    clearGraphs();
    clearItems();
    const profiler::Recording& recording = model_.recording();
    const wire::Ceilings ceilings = recording.findings().ceilings().value_or(wire::Ceilings());
    xAxis->setRange(0.05, 200);
    yAxis->setRange(0.05, std::max(100.0, 4e-12 * ceilings.fp32_flops()));
    QStringList notes;
    for (const wire::KernelInfo& kernel : recording.kernels()) {
      if (const wire::KernelCounters* counters = model_.detailsOf(kernel)) notes << addKernel(kernel, *counters);
    }
    if (ceilings.bytes() > 0) {
      addRoof(tr("FP32"), ceilings.bytes(), ceilings.fp32_flops(), Qt::SolidLine);
      addRoof(tr("FP64"), ceilings.bytes(), ceilings.fp64_flops(), Qt::DashLine);
      notes.prepend(tr("Ceilings measured on this device: %1 GB/s; %2 TFLOP/s in FP32 and %3 in FP64.")
                        .arg(numberLabel(ceilings.bytes() / 1e9), numberLabel(ceilings.fp32_flops() / 1e12),
                             numberLabel(ceilings.fp64_flops() / 1e12)));
    }
    setToolTip(plainTooltip(notes.join('\n')));
    if (isVisible()) replot(rpQueuedRefresh);
  }

  void showEvent(QShowEvent*) override { refresh(); }

  void addRoof(const QString& name, double bytes, double flops, Qt::PenStyle style) {
    QCPGraph* roof = addGraph();
    const QCPRange range = xAxis->range();
    for (const double intensity : {range.lower, flops / bytes, range.upper})
      roof->addData(intensity, std::min(flops, intensity * bytes) / 1e12);
    roof->setPen(QPen(colour(QPalette::Text), 1, style));
    auto* label = new QCPItemText(this);
    label->setText(name);
    label->setFont(font());
    label->setPadding({0, 3, 2, 2});
    label->setColor(colour(QPalette::PlaceholderText));
    label->setPositionAlignment(Qt::AlignRight | (style == Qt::SolidLine ? Qt::AlignBottom : Qt::AlignTop));
    label->position->setCoords(range.upper, flops / 1e12);
  }

  QString addKernel(const wire::KernelInfo& kernel, const wire::KernelCounters& counters) {
    const profiler::Readings readings(counters);
    const double flops = readings.fp32Flops + readings.fp64Flops;
    if (!(flops > 0 && counters.dram_bytes() > 0 && counters.duration_ns() > 0))
      return tr("%1 does no floating-point arithmetic.").arg(text(kernel.name()));
    const double intensity = flops / counters.dram_bytes();
    const double teraflops = flops / counters.duration_ns() / 1e3;
    QCPGraph* point = addGraph();
    point->addData(intensity, teraflops);
    const bool isSelected = &kernel == model_.selectedKernel();
    const QColor fill = kernelColour(model_.recording(), kernel.name());
    point->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssCircle, isSelected ? colour(QPalette::Text) : fill, fill,
                                           isSelected ? 11 : 7));
    xAxis->setRange(xAxis->range().expanded(QCPRange(intensity / 2, intensity * 2)));
    yAxis->setRange(yAxis->range().expanded(teraflops / 2));
    return tr("%1: %2 flops a byte, %3 TFLOP/s")
        .arg(text(kernel.name()), numberLabel(intensity), numberLabel(teraflops));
  }

  RunModel& model_;
};

}  // namespace

QWidget* makeRoofline(RunModel& model) { return new Roofline(model); }

}  // namespace isobar::views
