#include "views/compare/compare_parts.h"
#include "views/inspect/plot_axes.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

QString spreadWords(const char* text) { return QCoreApplication::translate("SpreadPlot", text); }

}  // namespace

SpreadPlot::SpreadPlot(RunModel& model, Comparison& comparison) : model_(model), comparison_(comparison) {
  setObjectName("spreadPlot");
  setAccessibleName(spreadWords("The difference through time, beside the twin's"));
  setToolTip(spreadWords(
      "Root mean square of this run minus the baseline, and of the baseline's twin minus the baseline. The twin "
      "starts with every value off by one rounding error. Click to pick a time."));
  setMinimumSize(140, 90);
  addGraph()->setName(spreadWords("This run"));
  addGraph()->setName(spreadWords("Twin"));
  yAxis->setScaleType(QCPAxis::stLogarithmic);
  yAxis->setTicker(QSharedPointer<QCPAxisTickerLog>::create());
  yAxis->ticker()->setTickCount(4);
  yAxis->setNumberFormat("eb");
  yAxis->setNumberPrecision(0);
  legend->setVisible(true);
  axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignLeft);
  axisRect()->insetLayout()->setMargins({});
  applyPalette();
  legend->setFillOrder(QCPLegend::foRowsFirst);
  legend->setRowSpacing(-3);
  legend->setMargins({4, 0, 0, 0});
  connect(this, &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
    if (axisRect()->rect().contains(event->pos()))
      model_.pickStep(stepAtPosition(model_.recording().run(), xAxis->pixelToCoord(event->position().x())));
  });
}

void SpreadPlot::refresh() {
  const wire::RunInfo& run = model_.recording().run();
  const profiler::FieldComparison* fields = comparison_.fields();
  const profiler::SliceId slice = comparison_.difference().slice();
  for (const int curve : {0, 1}) graph(curve)->data()->clear();
  if (!fields || !fields->series().contains(slice) || slice.field >= run.fields_size()) return;
  double end = 0;
  for (const auto& [step, point] : fields->series().at(slice)) {
    end = timePosition(run, step);
    for (const auto& [curve, norms] : {std::pair{0, point.difference}, {1, point.twin}}) {
      if (norms && norms->rms() > 0) graph(curve)->addData(end, norms->rms());
    }
  }
  graph(0)->setPen(QPen(colour(QPalette::Link), 2));
  graph(1)->setPen(QPen(colour(QPalette::LinkVisited), 2, Qt::DashLine));
  for (const int curve : {0, 1})
    graph(curve)->setScatterStyle(
        QCPScatterStyle(graph(curve)->dataCount() < 8 ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssNone, 5));
  xAxis->setRange(0, end > 0 ? 1.02 * end : 1);
  dressTimeAxis(*xAxis, run);
  yAxis->setRange(1e-6, 1);
  yAxis->rescale();
  yAxis->setRange(yAxis->range().lower / 4, yAxis->range().upper * 10);
  const QString unit = text(run.fields(slice.field).unit());
  yAxis->setLabel(unit.isEmpty() ? spreadWords("RMS") : spreadWords("RMS, %1").arg(unit));
  replot(rpQueuedRefresh);
}

}  // namespace isobar::views
