#include "profiler/compare/fits.h"
#include "views/model/labels.h"
#include "views/parallel/pages.h"
#include "views/parallel/study_plot.h"
#include "views/plots/measuring_page.h"

namespace isobar::views {
namespace {

/// Strong scaling as speed-up, with Amdahl's law fitted; or both kinds as efficiency.
class ScalingPlot final : public StudyPlot {
 public:
  ScalingPlot(RunModel& model, bool showsEfficiency)
      : StudyPlot(model, showsEfficiency ? "efficiencyPlot" : "speedupPlot", wire::Curve::SCALING,
                  Qt::AlignLeft | (showsEfficiency ? Qt::AlignBottom : Qt::AlignTop)),
        showsEfficiency_(showsEfficiency) {
    xAxis->setLabel(tr("Threads or ranks"));
    yAxis->setLabel(showsEfficiency ? tr("Efficiency (%)") : tr("Speed-up"));
  }

 private:
  QString hint() const override {
    return showsEfficiency_
               ? " "
               : tr("Measure runs this model on more and more of the CPU's cores, as threads and as MPI ranks.");
  }

  void plot(const std::vector<const wire::Curve*>& curves) override {
    const wire::Curve& first = *curves.front();
    const double last = *first.x().rbegin();
    const auto figureOf = [&](double speedup, double count) {
      return showsEfficiency_ ? 100 * speedup / count : speedup;
    };
    double least = 1;
    double most = figureOf(last, last);
    QCPGraph& ideal = addGuide(showsEfficiency_ ? QString() : tr("Ideal"), colour(QPalette::PlaceholderText));
    for (const double count : first.x()) ideal.addData(count, figureOf(count, count));
    for (int series = 0; series < std::ssize(curves); ++series) {
      const wire::Curve& curve = *curves[series];
      if (!showsEfficiency_ && curve.manner() != "strong") continue;
      const double serial = profiler::serialShare(curve);
      QCPGraph& graph =
          addMeasured(showsEfficiency_ ? text(curve.name() + ", " + curve.manner())
                                       : tr("%1: %2 serial").arg(text(curve.name()), percentLabel(serial, 1)),
                      series);
      for (int point = 0; point < curve.x_size(); ++point) {
        const double value = figureOf(profiler::speedupAt(curve, point), curve.x(point));
        graph.addData(curve.x(point), value);
        least = std::min(least, value);
        most = std::max(most, value);
      }
      if (showsEfficiency_) continue;
      graph.setLineStyle(QCPGraph::lsNone);
      QCPGraph& fitted = addGuide({}, inkOf(series));
      for (int part = 0; part <= 40; ++part) {
        const double count = std::pow(last, part / 40.0);
        fitted.addData(count, profiler::amdahlSpeedup(serial, count));
      }
    }
    markAlong({first.x().begin(), first.x().end()});
    if (showsEfficiency_) {
      fit(*yAxis, 0, 1.08 * most);
      return present(tr("Efficiency"), tr("On %1").arg(text(first.device().name())));
    }
    fitLogarithmic(*yAxis, 0.85 * least, 1.2 * most, true);
    present(tr("Amdahl's law"), text(first.title()));
  }

  bool showsEfficiency_;
};

}  // namespace

QWidget* makeScalingPage(RunModel& model, SideJob& job) {
  auto* results = new QHBoxLayout;
  results->addWidget(new ScalingPlot(model, false), 1);
  results->addWidget(new ScalingPlot(model, true), 1);
  const auto progress = [](const wire::Record& record) {
    const wire::Curve& curve = record.curve();
    return InspectPlot::tr("Measured %1 %2, %3…")
        .arg(*curve.x().rbegin())
        .arg(text(curve.name()), text(curve.manner()));
  };
  return makeMeasuringPage(
      model, job,
      {"measureScaling",
       InspectPlot::tr(
           "Time this size on more cores (strong), and a size that grows with them (weak). The run pauses meanwhile."),
       [&model] { return studyOf(model, false); }, progress},
      results);
}

}  // namespace isobar::views
