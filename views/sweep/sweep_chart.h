#pragma once

#include <QWidget>

#include "views/model/run_model.h"

namespace isobar::views {

/// The selected kernel's trials along one axis, as a curve, or along two, as a heat map. The other axes are held
/// at the kernel's present shape. A click applies the shape under it.
class SweepChart final : public QWidget {
  Q_OBJECT

 public:
  explicit SweepChart(RunModel& model);

  /// `down` is empty for a curve.
  void setAxes(const std::string& across, const std::string& down);
  /// The middle of a shape's mark; null if it is not on the chart.
  QPoint positionOf(const wire::Shape& shape) const;

 private:
  struct Grid {
    std::vector<std::string> columns;
    std::vector<std::string> rows;
    std::vector<std::vector<const wire::Trial*>> cells;  ///< [row][column]; null where there is no trial.
    const wire::Trial* best = nullptr;
    double slowestNs = 0;
    QRectF area;

    QRectF cell(std::size_t row, std::size_t column) const;
  };

  Grid arrange() const;
  const wire::Trial* trialAt(QPointF point) const;
  void drawLabels(QPainter& painter, const Grid& grid) const;
  void drawCurve(QPainter& painter, const Grid& grid) const;
  void drawHeatMap(QPainter& painter, const Grid& grid) const;
  void drawFailure(QPainter& painter, const wire::Trial& trial, QPointF centre) const;
  bool isCurrent(const wire::Trial& trial) const;

  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

  RunModel& model_;
  std::string across_;
  std::string down_;
};

}  // namespace isobar::views
