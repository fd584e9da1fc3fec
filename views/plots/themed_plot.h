#pragma once

#include <qcustomplot.h>

namespace isobar::views {

/// A QCustomPlot whose background, axes and legend follow the palette.
class ThemedPlot : public QCustomPlot {
 public:
  ThemedPlot();

 protected:
  /// Call it after adding axes.
  void applyPalette();
  void dressAxis(QCPAxis& axis) const;
  /// As one row, for a legend that has its own place in the layout.
  void dressLegend(QCPLegend& key) const;
  /// Called when the palette or the font changes, to set the colours of what is plotted, and to replot.
  virtual void refresh() = 0;
  void changeEvent(QEvent* event) override;

  QColor colour(QPalette::ColorRole role) const { return palette().color(QPalette::Active, role); }

 private:
  void thicken(double factor);
};

}  // namespace isobar::views
