#include "profiler/compare/fits.h"
#include "views/model/labels.h"
#include "views/parallel/pages.h"
#include "views/parallel/study_plot.h"
#include "views/plots/measuring_page.h"
#include "views/plots/plot_pair.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

QString measuredOn(const wire::Curve& curve) {
  return InspectPlot::tr("Measured on %1").arg(text(curve.device().name()));
}

class TransferPlot final : public StudyPlot {
 public:
  TransferPlot(RunModel& model, const QComboBox& direction, const QComboBox& figure)
      : StudyPlot(model, "transferPlot", wire::Curve::TRANSFER, Qt::AlignLeft | Qt::AlignTop),
        direction_(direction),
        figure_(figure) {
    xAxis->setLabel(tr("Size"));
    for (const QComboBox* box : {&direction, &figure}) {
      connect(box, &QComboBox::currentIndexChanged, this, [this] {
        resetRanges();
        refresh();
      });
    }
  }

 private:
  QString hint() const override {
    return tr("Measure times each kind of host memory in each direction, from 16 bytes to 256 MiB.");
  }
  QString xText(double x) const override { return bytesLabel(x); }

  void plot(const std::vector<const wire::Curve*>& curves) override {
    const bool showsTime = figure_.currentIndex() == 1;
    const auto figureOf = [&](double work, double seconds) {
      return showsTime ? 1e6 * seconds : 1e-9 * work / seconds;
    };
    double least = INFINITY;
    double most = 0;
    int series = 0;
    for (const wire::Curve* curve : curves) {
      if (text(curve->manner()) != direction_.currentData()) continue;
      const profiler::LinkFit fit = profiler::fitLink(*curve);
      QCPGraph& fitted = addGuide({}, inkOf(series));
      for (double size = curve->x(0); size <= *curve->x().rbegin(); size *= std::sqrt(std::sqrt(2.0))) {
        const double work = size * curve->work(0) / curve->x(0);
        fitted.addData(size, figureOf(work, fit.secondsFor(work)));
      }
      QCPGraph& graph = addMeasured(tr("%1: %2 + size / %3 GB/s")
                                        .arg(text(curve->name()), durationLabel(1e9 * fit.latencySeconds),
                                             QString::number(1e-9 * fit.bytesPerSecond, 'f', 1)),
                                    series++);
      graph.setLineStyle(QCPGraph::lsNone);
      for (int point = 0; point < curve->x_size(); ++point) {
        const double value = figureOf(curve->work(point), curve->seconds(point));
        graph.addData(curve->x(point), value);
        least = std::min(least, value);
        most = std::max(most, value);
      }
    }
    if (series == 0) return presentHint(tr("This direction has not been measured yet."));
    markAlong({16, 1 << 10, 1 << 16, 1 << 22, 1 << 28});
    fit(*xAxis, 10, 1 << 30);
    yAxis->setLabel(showsTime ? tr("Time (µs)") : tr("Bandwidth (GB/s)"));
    if (showsTime) {
      fitLogarithmic(*yAxis, least / 1.5, 2 * most, false);
    } else {
      yAxis->setScaleType(QCPAxis::stLinear);
      yAxis->setTicker(QSharedPointer<QCPAxisTicker>::create());
      yAxis->setNumberFormat("g");
      yAxis->setNumberPrecision(6);
      fit(*yAxis, 0, (width() < 36 * fontMetrics().height() ? 1.6 : 1.35) * most);  // Room for the legend.
    }
    present(tr("Copies, and the fit of each"), measuredOn(*curves.front()));
  }

  const QComboBox& direction_;
  const QComboBox& figure_;
};

class OverlapPlot final : public StudyPlot {
 public:
  explicit OverlapPlot(RunModel& model)
      : StudyPlot(model, "overlapPlot", wire::Curve::OVERLAP, Qt::AlignRight | Qt::AlignTop) {
    xAxis->setLabel(tr("Chunks"));
    yAxis->setLabel(tr("Time (ms)"));
  }

 private:
  void plot(const std::vector<const wire::Curve*>& curves) override {
    const wire::Curve& step = *curves.back();
    double most = 0;
    int series = 0;
    for (const wire::Curve* curve : curves) {
      const bool isPart = curve->manner().empty();
      QCPGraph& graph = isPart ? addGuide(tr("%1 alone").arg(text(curve->name())), inkOf(++series))
                               : addMeasured(tr("A step on %1").arg(text(curve->manner())), 0);
      for (int point = 0; point < step.x_size(); ++point)
        graph.addData(step.x(point), 1e3 * curve->seconds(curve == &step ? point : 0));
      most = std::max(most, 1e3 * std::ranges::max(curve->seconds()));
    }
    QList<double> ticks;
    for (double chunks = 1; chunks <= *step.x().rbegin(); chunks *= 2) ticks << chunks;
    markAlong(ticks.isEmpty() ? QList{1.0} : ticks);
    fit(*yAxis, 0, 1.2 * most);
    present(tr("Overlap of %1").arg(bytesLabel(step.work(0))), measuredOn(step));
  }
};

QLabel* makeRoundTrips(RunModel& model) {
  QLabel* label = plainLabel();
  describeControl(*label, "roundTrips",
                  InspectPlot::tr("The time to give the GPU a word and have its answer: by a launch and a wait, by a "
                                  "graph, and through a queue in host memory that a resident kernel polls"));
  label->setWordWrap(true);
  label->setContentsMargins(8, 4, 8, 4);
  QObject::connect(&model, &RunModel::changed, label, [&model, label](int changes) {
    if (!(changes & RunModel::Findings)) return;
    QStringList trips;
    for (const wire::Curve& curve : model.recording().findings().curves()) {
      if (curve.study() == wire::Curve::ROUND_TRIP)
        trips << text(curve.name()) + " " + durationLabel(1e9 * curve.seconds(0));
    }
    label->setText(trips.isEmpty() ? QString()
                                   : InspectPlot::tr("A round trip by %1")
                                         .arg(trips.replaceInStrings(" ", QString(QChar::Nbsp)).join("  ·  ")));
  });
  return label;
}

}  // namespace

QWidget* makeLinkPage(RunModel& model, SideJob& job) {
  auto* direction = new QComboBox;
  describeControl(*direction, "direction", InspectPlot::tr("Direction"));
  direction->addItem(InspectPlot::tr("To the GPU"), "host_to_device");
  direction->addItem(InspectPlot::tr("To the host"), "device_to_host");
  direction->addItem(InspectPlot::tr("Both at once"), "both");
  auto* figure = new QComboBox;
  describeControl(*figure, "transferFigure", InspectPlot::tr("What to plot"));
  figure->addItems({InspectPlot::tr("Bandwidth"), InspectPlot::tr("Time")});
  auto* choosers = new QWidget;
  auto* row = new QHBoxLayout(choosers);
  row->setContentsMargins({});
  row->addWidget(direction);
  row->addWidget(figure);

  auto* plots = new PlotPair(new TransferPlot(model, *direction, *figure), new OverlapPlot(model));
  auto* results = new QVBoxLayout;
  results->addWidget(plots, 1);
  results->addWidget(makeRoundTrips(model));
  return makeMeasuringPage(
      model, job,
      {"measureLink", InspectPlot::tr("Check and time copies, round trips and overlap. The run pauses meanwhile."),
       [&model] { return studyOf(model, true); },
       [](const wire::Record& record) { return text(record.curve().name()) + "…"; }, choosers},
      results);
}

}  // namespace isobar::views
