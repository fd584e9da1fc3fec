#pragma once

// The words and numbers that several views share.

#include <QString>

#include "engine/core/error.h"

namespace isobar::wire {
class RunInfo;
class Shape;
}  // namespace isobar::wire

namespace isobar::views {

inline constexpr double kDay = 86400;
inline constexpr double kEarthRadius = 6371e3;

inline QString text(const std::string& utf8) { return QString::fromStdString(utf8); }

/// An InputError whose sentence has been through `tr`.
inline engine::InputError refusalOf(const QString& sentence) { return engine::InputError(sentence.toStdString()); }

QString durationLabel(double nanoseconds);
QString bytesLabel(double bytes);
QString numberLabel(double value);
QString percentLabel(double fraction, int decimals = 0);
/// Without namespaces or parameters.
QString kernelLabel(const std::string& name);
/// The same without template arguments too, for a sentence.
inline QString briefKernelLabel(const std::string& name) { return kernelLabel(name).section('<', 0, 0).left(48); }
/// "256", "8×16" or "128, max_registers=96".
QString shapeLabel(const wire::Shape& shape);
/// "Day 9, 06:00"; "00:12:30" in a run that usually lasts less than a day; the date of a time in files; or "Step 12"
/// for a workload with no model time.
QString momentLabel(const wire::RunInfo& run, std::int64_t step);

/// Days, hours or minutes: whichever suits the usual length of a run.
struct TimeUnit {
  double seconds = 0;
  QString name;  ///< "day"
  QString plural;
};
TimeUnit timeUnitOf(const wire::RunInfo& run);

/// A tooltip that shows its text as it is, even if it came from a file and looks like markup.
QString plainTooltip(const QString& plain);

/// The smallest of 1, 2, 2.5 and 5 times a power of ten that is not less than a positive `value`.
double niceCeiling(double value);

}  // namespace isobar::views
