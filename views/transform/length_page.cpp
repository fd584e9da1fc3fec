#include "views/inspect/inspect_plot.h"
#include "views/model/labels.h"
#include "views/plots/measuring_page.h"
#include "views/plots/plot_pair.h"
#include "views/transform/pages.h"

namespace isobar::views {
namespace {

QString seriesName(const wire::Rung& rung) {
  return rung.name() == "fftw"    ? InspectPlot::tr("FFTW, one thread")
         : rung.name() == "cufft" ? "cuFFT"
         : rung.is_beside()       ? InspectPlot::tr("Isobar, one thread")
                                  : "Isobar";
}

class LengthPlot final : public InspectPlot {
 public:
  LengthPlot(RunModel& model, bool isOfErrors)
      : InspectPlot(model, isOfErrors ? "lengthErrors" : "lengthTimes"), isOfErrors_(isOfErrors) {
    legend->setVisible(!isOfErrors);
    axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignLeft | Qt::AlignTop);
    xAxis->setLabel(tr("Length"));
    yAxis->setLabel(isOfErrors ? tr("Relative L2 error") : tr("Time a point (ns)"));
  }

 private:
  double figureOf(const wire::Rung& rung) const { return isOfErrors_ ? rung.error() : rung.time_ns() / rung.points(); }
  bool hasFigure(const wire::Rung& rung) const { return rung.why_skipped().empty() && std::isnormal(figureOf(rung)); }

  void follow(int changes) override {
    if (changes & RunModel::Findings) refresh();
  }

  QCPGraph& graphFor(const wire::Rung& rung) {
    for (int index = 0; index < graphCount(); ++index) {
      if (graph(index)->name() == seriesName(rung)) return *graph(index);
    }
    const bool isOurs = seriesName(rung).startsWith("Isobar");
    const QColor ink = colour(!isOurs            ? QPalette::LinkVisited
                              : rung.is_beside() ? QPalette::PlaceholderText
                                                 : QPalette::Link);
    QCPGraph& added = *addGraph();
    added.setName(seriesName(rung));
    added.setPen(QPen(ink, 1.2, isOurs ? Qt::SolidLine : Qt::DashLine));
    added.setScatterStyle({isOurs ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssSquare, ink, 5});
    added.addToLegend();
    return added;
  }

  void refresh() override {
    clearGraphs();
    const std::vector<wire::Rung>& survey = model_.recording().findings().survey();
    double least = INFINITY;
    double most = 0;
    double longest = 0;
    for (const wire::Rung& rung : survey) {
      if (!hasFigure(rung)) continue;
      graphFor(rung).addData(static_cast<double>(rung.size()), figureOf(rung));
      least = std::min(least, figureOf(rung));
      most = std::max(most, figureOf(rung));
      longest = std::max(longest, static_cast<double>(rung.size()));
    }
    if (graphCount() == 0)
      return presentHint(isOfErrors_ ? " " : tr("Measure times this transform, and its peer's, from 4 points upward."));
    fitLogarithmic(*xAxis, 3, std::max(2 * longest, 1e3), false);
    fitLogarithmic(*yAxis, least / 1.5, most * (isOfErrors_ ? 1.5 : 4), !isOfErrors_);
    applyPalette();
    legend->setFillOrder(QCPLegend::foRowsFirst);
    const wire::Rung& first = survey.front();
    if (isOfErrors_) return present(tr("Error"), tr("Against the defining sum"));
    present(tr("Time of %1, %2").arg(text(first.title()).section(' ', 0, 0), text(first.precision())),
            tr("Measured on %1").arg(text(first.device().name())));
  }

  QString valueAt(QPointF pixel) const override {
    const std::vector<wire::Rung>& survey = model_.recording().findings().survey();
    const auto distance = [&](const wire::Rung& rung) {
      return std::abs(xAxis->coordToPixel(static_cast<double>(rung.size())) - pixel.x());
    };
    const std::int64_t size = std::ranges::min_element(survey, {}, distance)->size();
    QStringList lines{tr("Length %1").arg(size)};
    for (const wire::Rung& rung : survey) {
      if (rung.size() == size && hasFigure(rung))
        lines << QString("%1: %2%3")
                     .arg(seriesName(rung), QString::number(figureOf(rung), 'g', 3), isOfErrors_ ? "" : " ns");
    }
    return lines.join('\n');
  }

  bool isOfErrors_;
};

wire::Command surveyOf(const RunModel& model) {
  const wire::RunInfo& run = model.recording().run();
  wire::Command command;
  command.mutable_climb()->set_is_survey(true);
  wire::Start& start = *command.mutable_climb()->mutable_run();
  start.set_workload(run.workload());
  for (const char* name : {"transform", "precision"}) {
    if (run.settings().contains(name)) (*start.mutable_settings())[name] = run.settings().at(name);
  }
  if (model.isLive()) start.set_backend(run.device().backend());
  if (model.isLive()) start.set_gpu(run.device().index());
  return command;
}

}  // namespace

QWidget* makeLengthPage(RunModel& model, SideJob& job) {
  auto* results = new QVBoxLayout;
  results->addWidget(new PlotPair(new LengthPlot(model, false), new LengthPlot(model, true)));
  const auto progress = [](const wire::Record& record) {
    return InspectPlot::tr("Measuring length %1…").arg(record.rung().size());
  };
  return makeMeasuringPage(model, job,
                           {"survey", InspectPlot::tr("Check and time many lengths. The run pauses meanwhile."),
                            [&model] { return surveyOf(model); }, progress},
                           results);
}

}  // namespace isobar::views
