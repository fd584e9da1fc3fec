#include "views/field/colour_bar.h"

#include <QPainter>
#include <cmath>

#include "views/model/labels.h"

namespace isobar::views {
namespace {

constexpr int kBarHeight = 12;

}  // namespace

ColourBar::ColourBar() {
  setObjectName("colourBar");
  setFixedHeight(kBarHeight + fontMetrics().height() + 20);
}

void ColourBar::setScale(const std::optional<ColourScale>& scale, const QString& unit) {
  if (scale == scale_ && unit == unit_) return;
  scale_ = scale;
  unit_ = unit;
  setAccessibleName(scale ? QString("%1 – %2 %3").arg(scale->low).arg(scale->high).arg(unit) : QString());
  update();
}

void ColourBar::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  if (!scale_) return;
  const ColourScale& scale = *scale_;
  const QRectF bar(24, 10, width() - 48 - fontMetrics().horizontalAdvance(unit_), kBarHeight);
  const auto xOf = [&](double value) {
    return std::round(bar.left() + bar.width() * (value - scale.low) / (scale.high - scale.low));
  };
  for (int band = 0; band < scale.bands; ++band) {
    painter.fillRect(
        QRectF(QPointF(xOf(scale.boundary(band)), bar.top()), QPointF(xOf(scale.boundary(band + 1)), bar.bottom())),
        scale.colourOfBand(band));
  }
  painter.setPen(palette().color(QPalette::Text));
  painter.drawText(QRectF(bar.right() + 10, 4, width(), kBarHeight + 12), Qt::AlignVCenter, unit_);

  painter.setPen(palette().color(QPalette::PlaceholderText));
  const double labels = std::max(2.0, bar.width() / (fontMetrics().horizontalAdvance("-8888.8") + 4));
  const double every = niceCeiling((scale.high - scale.low) / labels);
  const double first = std::ceil(scale.low / every - 1e-6);
  for (int i = 0; i <= labels && (first + i) * every <= scale.high + 1e-6 * every; ++i) {
    const double value = (first + i) * every;
    painter.drawLine(QLineF(xOf(value), bar.bottom(), xOf(value), bar.bottom() + 3));
    painter.drawText(QRectF(xOf(value) - 40, bar.bottom() + 3, 80, fontMetrics().height()), Qt::AlignCenter,
                     QString::number(value, 'g', 6));
  }
}

}  // namespace isobar::views
