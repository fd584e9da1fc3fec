#include "app/desktop/run_status.h"

#include "profiler/capture/field_axes.h"
#include "views/model/labels.h"

namespace isobar::app {

using views::numberLabel;

RunStatus::RunStatus(const views::RunModel& model) : model_(model), throttle_(250, [this] { refresh(); }) {
  setObjectName("runStatus");
  setTextFormat(Qt::PlainText);
  setContentsMargins(6, 0, 6, 0);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  connect(&model, &views::RunModel::changed, this, [this](int changes) {
    if (changes & views::RunModel::Status) throttle_.request(changes & views::RunModel::Run);
  });
}

void RunStatus::refresh() {
  constexpr int kMetricsInLine = 2;
  constexpr const char* kSeparator = "   ·   ";
  const profiler::Recording& recording = model_.recording();
  const wire::RunInfo& run = recording.run();
  const wire::Status& status = recording.status();
  const auto describe = [](const wire::Metric& metric) {
    if (metric.unit() == "bytes") return views::text(metric.label()) + " " + views::bytesLabel(metric.value());
    return (views::text(metric.label()) + " " + numberLabel(metric.value()) + " " + views::text(metric.unit()))
        .trimmed();
  };

  QStringList line{views::momentLabel(run, status.step())};
  QStringList details{views::text(run.title()), model_.provenance()};
  if (profiler::isReadFromFiles(run)) {
    if (run.times_size() > 1) line << tr("Time %1 of %2").arg(status.step() + 1).arg(run.times_size());
    for (const wire::Metric& size : run.sizes()) line << describe(size);
    setText((line << tr("Variables %1").arg(run.fields_size())).join(kSeparator));
    return setToolTip(views::plainTooltip(details.join('\n')));
  }
  if (model_.isTrace()) {
    const profiler::Tally kernels = recording.totals().ofKind(wire::EventType::KERNEL);
    const profiler::Tally copies = recording.totals().ofKind(wire::EventType::COPY);
    line = QStringList{tr("%1 events").arg(recording.events().size()),
                       tr("%1 launches in %2").arg(kernels.count).arg(views::durationLabel(kernels.totalNs)),
                       (copies.count == 1 ? tr("%1 copy of %2") : tr("%1 copies of %2"))
                           .arg(copies.count)
                           .arg(views::bytesLabel(copies.bytes))};
  }
  if (const double rate = status.steps_per_second(); rate > 0) {
    line << tr("%1 steps/s").arg(numberLabel(rate));
    const QString work = numberLabel(rate * run.work_per_step()) + " " + views::text(run.rate_unit());
    (run.step_seconds() > 0 ? details : line) << work;
    if (run.step_seconds() > 0) line << tr("%1 simulated years/day").arg(numberLabel(rate * run.step_seconds() / 365));
  }
  for (const wire::Metric& size : run.sizes()) details << describe(size);
  const QString when = status.has_metrics_step() ? views::momentLabel(run, status.metrics_step()) + ": " : "";
  for (int i = 0; i < status.metrics_size(); ++i)
    (i < kMetricsInLine ? line : details) << (i == 0 ? when : "") + describe(status.metrics(i));
  line << tr("%1 records lost").arg(recording.totals().recordsLost());
  if (const auto omitted = recording.eventsOmitted(); omitted > 0) {
    line << tr("%1 events as totals only").arg(numberLabel(omitted));
  }
  setText(line.join(kSeparator));
  for (const std::string& remark : recording.remarks()) details << views::text(remark);
  details << "";
  if (!model_.isTrace()) details << tr("Rates leave out set-up, drawing and any waiting for the pace.");
  if (run.step_seconds() > 0) {
    details << tr("Simulated years/day: how much model time a day of computing would cover.")
            << tr("Cell-level steps: cells times levels times whole steps.")
            << tr("Mass drift: the change in the air's mass since the start, as a share of it. Only rounding should "
                  "cause any.");
  }
  details << tr("Records lost: events that the profiler dropped, and that are in no figure.")
          << tr("Events as totals only: they count in the tables, but are not in the timeline.");
  setToolTip(views::plainTooltip(details.join('\n')));
}

}  // namespace isobar::app
