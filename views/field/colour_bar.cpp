#include "views/field/colour_bar.h"

#include <QPainter>
#include <cmath>

#include "views/model/labels.h"

namespace isobar::views {
namespace {

constexpr int kBarHeight = 12;

/// The closest round values whose labels do not touch.
std::vector<double> ticksOf(const ColourScale& scale, double pixels, const QFontMetrics& metrics) {
  const double span = scale.high - scale.low;
  const bool counts = span == scale.bands && scale.low + 0.5 == std::round(scale.low + 0.5);
  for (double every = counts ? 1 : niceCeiling(span / 26);; every = niceCeiling(1.01 * every)) {
    std::vector<double> ticks;
    int widest = 0;
    const double first = std::ceil(scale.low / every - 1e-6);
    for (int index = 0; index < 28 && (first + index) * every <= scale.high + 1e-6 * every; ++index) {
      ticks.push_back((first + index) * every + 0.0);
      widest = std::max(widest, metrics.horizontalAdvance(QString::number(ticks.back(), 'g', 7)));
    }
    const double inBands = every * scale.bands / span;
    const bool meetsBands = std::abs(inBands - std::round(inBands)) < 1e-4 || ticks.size() <= 6;
    if (ticks.size() < 3 || (meetsBands && pixels * every / span >= widest + 16)) return ticks;
  }
}

}  // namespace

int colourBarHeight(const QFontMetrics& metrics) { return kBarHeight + metrics.height() + 16; }

void paintColourBar(QPainter& painter, QRectF area, const ColourKey& key, const QPalette& palette) {
  const ColourScale& scale = key.scale;
  const QFontMetrics metrics = painter.fontMetrics();
  const QString unit = metrics.elidedText(key.unit, Qt::ElideRight, qRound(area.width() / 4));
  const QString noData = ColourBar::tr("no data");
  const int swatchWidth = key.hasMissing ? metrics.horizontalAdvance(noData) + 12 : 0;
  const auto overhang = [&](double end) { return metrics.horizontalAdvance(QString::number(end, 'g', 7)) / 2 + 4; };
  const int left = swatchWidth + std::max(24, overhang(scale.low));
  const int right = std::max(20 + metrics.horizontalAdvance(unit), overhang(scale.high));
  const QRectF bar(area.left() + left, area.top() + 8, area.width() - left - right, kBarHeight);
  const auto xOf = [&](double value) {
    return std::round(bar.left() + bar.width() * (value - scale.low) / (scale.high - scale.low));
  };
  const auto label = [&](double x, const QString& words) {
    painter.drawText(QRectF(x - 60, bar.bottom() + 3, 120, metrics.height()), Qt::AlignCenter, words);
  };
  painter.setRenderHint(QPainter::Antialiasing, false);
  for (int band = 0; band < scale.bands; ++band) {
    painter.fillRect(
        QRectF(QPointF(xOf(scale.boundary(band)), bar.top()), QPointF(xOf(scale.boundary(band + 1)), bar.bottom())),
        scale.colourOfBand(band));
  }
  painter.setPen(palette.color(QPalette::Text));
  painter.drawText(bar.adjusted(bar.width() + 13, -6, area.width(), 6), Qt::AlignVCenter, unit);
  painter.setPen(palette.color(QPalette::PlaceholderText));
  for (const double value : ticksOf(scale, bar.width(), metrics)) {
    painter.drawLine(QLineF(xOf(value), bar.bottom(), xOf(value), bar.bottom() + 3));
    label(xOf(value), QString::number(value, 'g', 7));
  }
  if (key.hasMissing) {
    painter.fillRect(QRectF(area.left() + swatchWidth / 2.0 - 10, bar.top(), 20, kBarHeight), kNoDataColour);
    label(area.left() + swatchWidth / 2.0, noData);
  }

  // A point at an end says that values lie beyond it.
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  const auto point = [&](double x, double reach, int band) {
    painter.setBrush(scale.colourOfBand(band));
    painter.drawPolygon(QPolygonF({{x, bar.top()}, {x + reach, bar.center().y()}, {x, bar.bottom()}}));
  };
  if (key.hasLower) point(xOf(scale.low), -9, 0);
  if (key.hasHigher) point(xOf(scale.high), 9, scale.bands - 1);
}

ColourBar::ColourBar() {
  setObjectName("colourBar");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void ColourBar::setKey(const std::optional<ColourKey>& key) {
  if (key == key_) return;
  key_ = key;
  setAccessibleName(key ? QString("%1 – %2 %3").arg(key->scale.low).arg(key->scale.high).arg(key->unit) : QString());
  update();
}

void ColourBar::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  if (key_) paintColourBar(painter, rect(), *key_, palette());
}

}  // namespace isobar::views
