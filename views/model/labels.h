#pragma once

// The words and numbers that several views share.

#include <QString>

namespace isobar::wire {
class RunInfo;
class Shape;
}  // namespace isobar::wire

namespace isobar::views {

inline QString text(const std::string& utf8) { return QString::fromStdString(utf8); }

QString durationLabel(double nanoseconds);
QString bytesLabel(double bytes);
QString numberLabel(double value);
QString percentLabel(double fraction, int decimals = 0);
/// "256", "8×16" or "128, max_registers=96".
QString shapeLabel(const wire::Shape& shape);
/// "Day 9, 06:00", or "Step 12" for a workload with no model time.
QString momentLabel(const wire::RunInfo& run, std::int64_t step);

/// A tooltip that shows its text as it is, even if it came from a file and looks like markup.
QString plainTooltip(const QString& plain);

/// The smallest of 1, 2, 2.5 and 5 times a power of ten that is not less than a positive `value`.
double niceCeiling(double value);

}  // namespace isobar::views
