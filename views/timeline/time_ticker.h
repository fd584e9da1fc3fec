#pragma once

#include <qcustomplot.h>

namespace isobar::views {

/// Ticks for an axis in nanoseconds, labelled from an origin so that labels stay short at any zoom.
class TimeTicker final : public QCPAxisTicker {
 public:
  /// Keeps the origin while it is near the range, and otherwise moves it to a round time just before the range.
  void keepOriginNear(const QCPRange& range) {
    if (std::abs(range.lower - mTickOrigin) < 20 * range.size() && (mTickOrigin == 0 || range.size() < mTickOrigin / 4))
      return;
    const double round = std::pow(10, std::ceil(std::log10(range.size())));
    mTickOrigin = range.lower < 10 * range.size() ? 0 : std::floor(range.lower / round) * round;
  }

 private:
  double getTickStep(const QCPRange& range) override { return std::max(1.0, QCPAxisTicker::getTickStep(range)); }

  QVector<QString> createLabelVector(const QVector<double>& ticks, const QLocale&, QChar, int) override {
    const double reach =
        ticks.isEmpty() ? 0 : std::max(std::abs(ticks.first() - mTickOrigin), std::abs(ticks.last() - mTickOrigin));
    const int unit = std::clamp(static_cast<int>(std::log10(std::max(reach, 1.0)) / 3), 0, 3);
    QVector<QString> labels;
    for (const double tick : ticks) {
      labels.append(QString::number((tick - mTickOrigin) / std::pow(1000, unit), 'g', 6)
                    + QStringList{" ns", " µs", " ms", " s"}[unit]);
    }
    return labels;
  }
};

}  // namespace isobar::views
