#include "views/model/labels.h"

#include <QCoreApplication>
#include <cmath>

#include "engine/core/text.h"
#include "profiler/capture/field_axes.h"
#include "profiler/trace/names.h"

namespace isobar::views {
namespace {

struct Words {
  Q_DECLARE_TR_FUNCTIONS(labels)
};

}  // namespace

QString durationLabel(double nanoseconds) { return text(engine::durationText(nanoseconds)); }
QString bytesLabel(double bytes) { return text(engine::bytesText(bytes)); }
QString numberLabel(double value) { return text(engine::numberText(value)); }
QString percentLabel(double fraction, int decimals) { return QString::number(100 * fraction, 'f', decimals) + "%"; }

QString shapeLabel(const wire::Shape& shape) {
  const QString block = shape.y() == 1 ? QString::number(shape.x()) : QString("%1×%2").arg(shape.x()).arg(shape.y());
  return shape.knobs().empty() ? block : block + ", " + text(shape.knobs()).replace(",", ", ");
}

QString momentLabel(const wire::RunInfo& run, std::int64_t step) {
  if (step >= 0 && step < run.time_labels_size()) return text(run.time_labels(static_cast<int>(step)));
  if (!(run.step_seconds() > 0)) return Words::tr("Step %1").arg(step);
  const double seconds = run.step_seconds() * static_cast<double>(step) + 1e-7;
  const auto digits = [](double number) { return QString("%1").arg(std::floor(number), 2, 'f', 0, '0'); };
  const bool hasDays = timeUnitOf(run).seconds == kDay || seconds >= kDay;
  QString clock = digits(std::fmod(seconds, kDay) / 3600) + ":" + digits(std::fmod(seconds, 3600) / 60);
  if (!hasDays || run.step_seconds() < 60) clock += ":" + digits(std::fmod(seconds, 60));
  if (run.step_seconds() < 1) clock += "." + digits(100 * std::fmod(seconds, 1));
  return hasDays ? Words::tr("Day %1, %2").arg(std::floor(seconds / kDay), 0, 'f', 0).arg(clock) : clock;
}

TimeUnit timeUnitOf(const wire::RunInfo& run) {
  const double usual = profiler::secondsAt(run, run.usual_steps());
  if (!(usual > 0 && usual < 0.99 * kDay)) return {kDay, Words::tr("day"), Words::tr("days")};
  return usual > 3 * 3600 ? TimeUnit{3600, Words::tr("hour"), Words::tr("hours")}
                          : TimeUnit{60, Words::tr("minute"), Words::tr("minutes")};
}

QString kernelLabel(const std::string& name) { return text(profiler::readableName(name)); }

QString plainTooltip(const QString& plain) { return "<qt>" + plain.toHtmlEscaped().replace('\n', "<br>") + "</qt>"; }

double niceCeiling(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double mantissa : {1.0, 2.0, 2.5, 5.0}) {
    if (mantissa * power >= value * (1 - 1e-9)) return mantissa * power;
  }
  return 10 * power;
}

}  // namespace isobar::views
