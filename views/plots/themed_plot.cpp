#include "views/plots/themed_plot.h"

#include "views/style/theme.h"

namespace isobar::views {

ThemedPlot::ThemedPlot() {
  setLocale(QLocale::c());
  setMinimumSize(240, 130);
  connect(this, &QCustomPlot::beforeReplot, this, [this] { thicken(lineWeight(*this)); });
  connect(this, &QCustomPlot::afterReplot, this, [this] { thicken(1 / lineWeight(*this)); });
}

void ThemedPlot::thicken(double factor) {
  for (int index = 0; factor != 1 && index < graphCount(); ++index) {
    QPen pen = graph(index)->pen();
    pen.setWidthF(factor * pen.widthF());
    graph(index)->setPen(pen);
    QCPScatterStyle mark = graph(index)->scatterStyle();
    mark.setSize(factor * mark.size());
    graph(index)->setScatterStyle(mark);
  }
}

void ThemedPlot::applyPalette() {
  setBackground(colour(QPalette::Base));
  for (const QCPAxisRect* rect : axisRects()) {
    for (QCPAxis* axis : rect->axes()) dressAxis(*axis);
  }
  if (legend) dressLegend(*legend);
}

void ThemedPlot::dressAxis(QCPAxis& axis) const {
  axis.setBasePen(colour(QPalette::Mid));
  axis.setTickPen(colour(QPalette::Mid));
  axis.setSubTicks(false);
  axis.setTickLength(0, 3);
  axis.setLabelFont(font());
  axis.setTickLabelFont(font());
  axis.setLabelColor(colour(QPalette::PlaceholderText));
  axis.setTickLabelColor(colour(QPalette::PlaceholderText));
  axis.grid()->setPen(QPen(colour(QPalette::Mid), 0, Qt::DotLine));
  axis.grid()->setZeroLinePen(Qt::NoPen);
}

void ThemedPlot::dressLegend(QCPLegend& key) const {
  key.setFont(font());
  key.setBrush(Qt::NoBrush);
  key.setBorderPen(Qt::NoPen);
  key.setTextColor(colour(QPalette::Text));
  key.setIconSize(QSize(16, 12) * lineWeight(*this));
  key.setMargins({8, 6, 4, 0});
  key.setFillOrder(QCPLegend::foColumnsFirst);
}

void ThemedPlot::changeEvent(QEvent* event) {
  QCustomPlot::changeEvent(event);
  if (event->type() != QEvent::PaletteChange && event->type() != QEvent::FontChange) return;
  applyPalette();
  refresh();
}

}  // namespace isobar::views
