#include "views/parallel/study_plot.h"

#include "profiler/capture/field_axes.h"
#include "views/model/labels.h"

namespace isobar::views {

StudyPlot::StudyPlot(RunModel& model, const char* name, wire::Curve::Study study, Qt::Alignment legendPlace)
    : InspectPlot(model, name), study_(study) {
  legend->setVisible(true);
  axisRect()->insetLayout()->setInsetAlignment(0, legendPlace);
}

void StudyPlot::follow(int changes) {
  if (changes & RunModel::Findings) refresh();
}

void StudyPlot::refresh() {
  clearGraphs();
  std::vector<const wire::Curve*> curves;
  for (const wire::Curve& curve : model_.recording().findings().curves()) {
    if (curve.study() == study_) curves.push_back(&curve);
  }
  if (curves.empty()) return presentHint(hint());
  applyPalette();
  plot(curves);
  legend->setFillOrder(QCPLegend::foRowsFirst);
  legend->setRowSpacing(0);
}

QColor StudyPlot::inkOf(int series) const {
  // Paul Tol's "vibrant" scheme, which holds on both themes.
  constexpr std::array<QRgb, 5> kInks{0xee7733, 0x33a5dd, 0x009988, 0xee3377, 0xa08cd8};
  return kInks[series % kInks.size()];
}

QCPGraph& StudyPlot::addMeasured(const QString& name, int series) {
  constexpr std::array kMarks{QCPScatterStyle::ssDisc, QCPScatterStyle::ssSquare, QCPScatterStyle::ssTriangle,
                              QCPScatterStyle::ssDiamond, QCPScatterStyle::ssCross};
  QCPGraph& graph = addGuide(name, inkOf(series));
  graph.setPen(QPen(inkOf(series), 1.5));
  graph.setScatterStyle({kMarks[series % kMarks.size()], inkOf(series), 7});
  return graph;
}

QCPGraph& StudyPlot::addGuide(const QString& name, const QColor& ink) {
  QCPGraph& graph = *addGraph();
  graph.setName(name);
  graph.setPen(QPen(ink, 1.2, Qt::DashLine));
  name.isEmpty() ? graph.removeFromLegend() : graph.addToLegend();
  return graph;
}

void StudyPlot::markAlong(const QList<double>& ticks) {
  fitLogarithmic(*xAxis, ticks.front() / 1.15, ticks.back() * 1.15, true);
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (const double tick : ticks) ticker->addTick(tick, xText(tick));
  xAxis->setTicker(ticker);
}

QString StudyPlot::valueAt(QPointF pixel) const {
  double nearest = NAN;
  const auto distance = [&](double x) { return std::abs(xAxis->coordToPixel(x) - pixel.x()); };
  for (int index = 0; index < graphCount(); ++index) {
    if (graph(index)->scatterStyle().isNone()) continue;
    for (const QCPGraphData& point : *graph(index)->data()) {
      if (!(distance(nearest) < distance(point.key))) nearest = point.key;
    }
  }
  QStringList lines{xAxis->label() + ": " + xText(nearest)};
  for (int index = 0; index < graphCount(); ++index) {
    for (const QCPGraphData& point : *graph(index)->data()) {
      if (point.key == nearest && !graph(index)->name().isEmpty())
        lines << graph(index)->name() + ": " + numberLabel(point.value);
    }
  }
  return lines.size() > 1 ? lines.join('\n') : QString();
}

wire::Command studyOf(const RunModel& model, bool keepsDevice) {
  const wire::RunInfo& run = model.recording().run();
  wire::Command command;
  wire::Start& start = *command.mutable_study()->mutable_run();
  start.set_workload(run.workload());
  *start.mutable_settings() = profiler::wholeSettings(run);
  if (keepsDevice && model.isLive()) start.set_gpu(run.device().index());
  return command;
}

}  // namespace isobar::views
