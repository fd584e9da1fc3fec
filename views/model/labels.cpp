#include "views/model/labels.h"

#include <QCoreApplication>
#include <cmath>

#include "engine/core/text.h"
#include "profiler/capture/stream.pb.h"

namespace isobar::views {

QString durationLabel(double nanoseconds) { return text(engine::durationText(nanoseconds)); }
QString bytesLabel(double bytes) { return text(engine::bytesText(bytes)); }
QString numberLabel(double value) { return text(engine::numberText(value)); }
QString percentLabel(double fraction, int decimals) { return QString::number(100 * fraction, 'f', decimals) + "%"; }

QString shapeLabel(const wire::Shape& shape) {
  const QString block = shape.y() == 1 ? QString::number(shape.x()) : QString("%1×%2").arg(shape.x()).arg(shape.y());
  return shape.knobs().empty() ? block : block + ", " + text(shape.knobs()).replace(",", ", ");
}

QString momentLabel(const wire::RunInfo& run, std::int64_t step) {
  if (!(run.step_seconds() > 0)) return QCoreApplication::translate("labels", "Step %1").arg(step);
  const double minutes = std::floor(run.step_seconds() * static_cast<double>(step) / 60 + 1e-9);
  return QCoreApplication::translate("labels", "Day %1, %2:%3")
      .arg(std::floor(minutes / 1440), 0, 'f', 0)
      .arg(std::floor(std::fmod(minutes, 1440) / 60), 2, 'f', 0, '0')
      .arg(std::fmod(minutes, 60), 2, 'f', 0, '0');
}

QString plainTooltip(const QString& plain) { return "<qt>" + plain.toHtmlEscaped().replace('\n', "<br>") + "</qt>"; }

double niceCeiling(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double mantissa : {1.0, 2.0, 2.5, 5.0}) {
    if (mantissa * power >= value * (1 - 1e-9)) return mantissa * power;
  }
  return 10 * power;
}

}  // namespace isobar::views
