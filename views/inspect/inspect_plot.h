#pragma once

#include "views/model/run_model.h"
#include "views/plots/themed_plot.h"

namespace isobar::views {

/// A plot of the fields, with what they all share: a heading, a hint in place of an empty plot, values under the
/// pointer, zooming, and drawing for export. A hidden one does no work.
class InspectPlot : public ThemedPlot {
  Q_DECLARE_TR_FUNCTIONS(InspectPlot)

 public:
  InspectPlot(RunModel& model, const char* name);

  bool isEmpty() const { return !hint_.isEmpty(); }
  /// Everything that it has asked for is drawn, or is known to be lacking.
  virtual bool isSettled() const { return true; }
  /// Lays the plot out afresh to fill a page or an image, with text that grows with the picture.
  void paintOn(QPaintDevice& device, QSize size, bool isVector);

 protected:
  /// Called while it is visible, with RunModel's flags, and with all of them as it comes into view.
  virtual void follow(int changes) = 0;
  /// For a tooltip; empty where there is nothing.
  virtual QString valueAt(QPointF pixel) const = 0;
  virtual void clicked(QPointF /*pixel*/) {}
  /// Back to the ranges that fit what is plotted.
  virtual void resetRanges() { isZoomed_ = false; }

  /// Each ends a `refresh`, and replots.
  void present(const QString& title, const QString& detail);
  void presentHint(const QString& hint);

  /// Unless the user has zoomed. An empty range is widened.
  void fit(QCPAxis& axis, double least, double most, double margin = 0) const;
  /// The same for a logarithmic axis, which it labels in powers of ten or else in plain numbers.
  void fitLogarithmic(QCPAxis& axis, double least, double most, bool isPlain) const;
  /// Makes a graph the main curve, with a dot on each point while they are few.
  void dressCurve(QCPGraph& curve) const;
  /// A dashed line across a plot, for the level or the time on show; none for NaN.
  void placeMarker(QCPItemStraightLine& marker, Qt::Orientation direction, double at) const;

  const wire::RunInfo& run() const { return model_.recording().run(); }
  void showEvent(QShowEvent* event) override;

  RunModel& model_;

 private:
  class Heading;

  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

  QString title_;
  QString detail_;
  QString hint_ = tr("Working…");
  bool isZoomed_ = false;
  QPoint pressedAt_;
};

/// "Temperature (K)"
QString nameWithUnit(const std::string& label, const std::string& unit);
/// "287.3 K", or "missing".
QString valueLabel(double value, const std::string& unit);

}  // namespace isobar::views
