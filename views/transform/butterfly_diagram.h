#pragma once

#include <QWidget>

#include "views/transform/butterfly_flow.h"

namespace isobar::views {

/// Draws a flow with one stage opened out to show its values. The pointer or the arrow keys pick a row of that stage.
class ButterflyDiagram final : public QWidget {
  Q_OBJECT

 public:
  ButterflyDiagram();

  const ButterflyFlow& flow() const { return flow_; }
  void setFlow(ButterflyFlow flow);
  int stage() const { return stage_; }
  void setStage(int stage);
  /// What the stage does, and the arithmetic of the picked row.
  QString explanation() const;

 signals:
  void changed();

 private:
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

  void pickRow(int row);
  int pickedButterfly() const;
  double rowHeight() const;
  /// A narrow diagram puts each imaginary part under its real part.
  bool stacksValues() const;
  double valueWidth() const;
  /// Where the lines into a column end, or where those out of it start.
  QPointF node(int column, int row, bool isStart) const;
  void drawStage(QPainter& painter, int stage) const;
  void drawColumn(QPainter& painter, int column) const;

  ButterflyFlow flow_;
  int stage_ = 1;
  int row_ = 1;
};

/// "1.25 − 0.50i"
QString complexLabel(ButterflyFlow::Value value);

}  // namespace isobar::views
