#include "views/plots/themed_plot.h"

namespace isobar::views {

ThemedPlot::ThemedPlot() {
  setLocale(QLocale::c());
  setMinimumSize(240, 130);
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
  key.setIconSize(16, 12);
  key.setMargins({8, 6, 4, 0});
  key.setFillOrder(QCPLegend::foColumnsFirst);
}

void ThemedPlot::changeEvent(QEvent* event) {
  QCustomPlot::changeEvent(event);
  if (event->type() != QEvent::PaletteChange) return;
  applyPalette();
  refresh();
}

}  // namespace isobar::views
