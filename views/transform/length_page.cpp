#include "views/inspect/inspect_plot.h"
#include "views/model/labels.h"
#include "views/model/side_job.h"
#include "views/style/theme.h"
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
  auto* page = new QWidget;
  QLabel* state = plainLabel(Voice::Quiet);
  state->setObjectName("surveyState");
  state->setWordWrap(true);
  auto* measure = new QPushButton(InspectPlot::tr("Measure"));
  describeControl(*measure, "survey", InspectPlot::tr("Check and time many lengths. The run pauses meanwhile."));
  auto* heading = new QHBoxLayout;
  heading->setContentsMargins(8, 4, 6, 4);
  heading->addWidget(state, 1);
  heading->addWidget(measure);
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(heading);
  layout->addWidget(new LengthPlot(model, false), 3);
  layout->addWidget(new LengthPlot(model, true), 2);

  QObject::connect(measure, &QPushButton::clicked, page,
                   [&] { job.isRunning() ? job.end(InspectPlot::tr("Stopped.")) : job.start(surveyOf(model)); });
  QObject::connect(&job, &SideJob::started, page, [=] {
    measure->setText(InspectPlot::tr("Stop"));
    state->setText(InspectPlot::tr("Measuring…"));
  });
  QObject::connect(&job, &SideJob::received, page, [&model, state](const wire::Record& record) {
    state->setText(InspectPlot::tr("Measuring length %1…").arg(record.rung().size()));
    model.addToRecording(record);
  });
  QObject::connect(&job, &SideJob::ended, page, [=](const QString& why) {
    measure->setText(InspectPlot::tr("Measure"));
    state->setText(why);
  });
  QObject::connect(&model, &RunModel::changed, page, [&](int changes) {
    if (changes & RunModel::Run) job.end(InspectPlot::tr("Stopped, since a new run would disturb the times."));
  });
  return page;
}

}  // namespace isobar::views
