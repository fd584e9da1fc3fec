#include "views/inspect/plot_axes.h"

#include "profiler/capture/field_axes.h"
#include "views/inspect/inspect_plot.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

/// Ticks at times that the files hold, for only those have labels in their calendar.
class DateTicker final : public QCPAxisTicker {
 public:
  DateTicker(const QCustomPlot& plot, const wire::RunInfo& run) : plot_(plot), run_(run) {}

  void generate(const QCPRange& range, const QLocale&, QChar, int, QVector<double>& ticks, QVector<double>*,
                QVector<QString>* labels) override {
    ticks.clear();
    if (labels) labels->clear();
    const double labelWidth = plot_.fontMetrics().horizontalAdvance(momentLabel(run_, 0)) + 24;
    const double gap = range.size() * labelWidth / std::max(plot_.viewport().width() - 90, 1);
    for (int step = 0; step < run_.times_size(); ++step) {
      const double position = run_.times(step) / unit_;
      if (!range.contains(position) || (!ticks.isEmpty() && position < ticks.back() + gap)) continue;
      ticks << position;
      if (labels) *labels << momentLabel(run_, step);
    }
  }

 private:
  const QCustomPlot& plot_;
  const wire::RunInfo& run_;
  double unit_ = timeUnitOf(run_).seconds;
};

}  // namespace

VerticalAxis::VerticalAxis(const wire::RunInfo& run, int field) {
  const profiler::Levels levels = profiler::levelsOf(run, field);
  positions_.assign(levels.values.begin(), levels.values.end());
  const auto isOrdered = [this](auto isBefore) {
    return std::ranges::adjacent_find(positions_, std::not_fn(isBefore)) == positions_.end();
  };
  if (!isOrdered(std::less()) && !isOrdered(std::greater())) {
    std::iota(positions_.begin(), positions_.end(), 1);
    name_ = InspectPlot::tr("Level");
    return;
  }
  const bool isHeight = levels.unit == "m" && !positions_.empty() && positions_.back() >= positions_.front();
  const bool isPressure =
      QStringList{"Pa", "hPa", "kPa", "mb", "mbar", "millibar", "millibars"}.contains(text(levels.unit));
  name_ = isHeight ? InspectPlot::tr("Height") : isPressure ? InspectPlot::tr("Pressure") : InspectPlot::tr("Level");
  const double scale = isHeight && positions_.back() >= 2000 ? 1e-3 : levels.unit == "Pa" ? 1e-2 : 1;
  unit_ = scale == 1 ? text(levels.unit) : isHeight ? "km" : "hPa";
  for (double& position : positions_) position *= scale;
  if (isHeight && run.fields(field).levels().empty()) perMetre_ = scale;
}

double VerticalAxis::positionOf(int level) const { return level < std::ssize(positions_) ? positions_[level] : NAN; }

std::pair<double, double> VerticalAxis::extent() const {
  const std::vector<double>& at = positions_;
  if (at.size() < 2) return at.empty() ? std::pair(0.0, 1.0) : std::pair(at[0] - 0.5, at[0] + 0.5);
  if (perMetre_ == 0) return std::minmax(at.front(), at.back());
  // A model's heights are those of the middles of its layers.
  const bool startsAtSea = at[0] > 0 && at[0] < at[1] - at[0];
  return {startsAtSea ? 0 : 1.5 * at[0] - 0.5 * at[1], 1.5 * at.back() - 0.5 * at[at.size() - 2]};
}

QString VerticalAxis::describe(double position) const {
  return unit_.isEmpty() ? name_ + " " + numberLabel(position) : numberLabel(position) + " " + unit_;
}

void VerticalAxis::dress(QCPAxis& axis) const {
  axis.setLabel(nameWithUnit(name_.toStdString(), unit_.toStdString()));
  axis.setRangeReversed(positions_.size() > 1 && positions_.back() < positions_.front());
}

void dressTimeAxis(QCPAxis& axis, const wire::RunInfo& run) {
  const bool hasDates = profiler::isReadFromFiles(run);
  axis.setTicker(QSharedPointer<QCPAxisTicker>(hasDates ? new DateTicker(*axis.parentPlot(), run) : new QCPAxisTicker));
  axis.setLabel(hasDates ? QString() : InspectPlot::tr("Time (%1)").arg(timeUnitOf(run).plural));
}

double timePosition(const wire::RunInfo& run, std::int64_t step) {
  return profiler::secondsAt(run, step) / timeUnitOf(run).seconds;
}

std::int64_t stepAtPosition(const wire::RunInfo& run, double position) {
  return profiler::stepAt(run, position * timeUnitOf(run).seconds);
}

}  // namespace isobar::views
