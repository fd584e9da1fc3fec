#pragma once

#include <QSlider>
#include <QTimer>

#include "profiler/capture/stream.pb.h"

namespace isobar::views {

/// Steps through a kernel's shapes along one axis. Stops that cannot run are grey, and say why.
class ShapeSlider final : public QSlider {
  Q_OBJECT

 public:
  ShapeSlider();

  void setStops(const google::protobuf::RepeatedPtrField<wire::ShapeOption>& stops, const wire::Shape& current);
  const std::vector<wire::ShapeOption>& stops() const { return stops_; }
  /// Where a stop is drawn.
  QPoint positionOf(int stop) const;

 signals:
  /// The user has moved to a stop, legal or not.
  void moved(const isobar::wire::ShapeOption& stop);
  /// The user has let go, of the mouse or of a key.
  void settled();

 private:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void keyReleaseEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  int stopAt(double x) const;
  void settle();

  std::vector<wire::ShapeOption> stops_;
  int lastLegal_ = 0;
  bool isUnsettled_ = false;
  QTimer wheelRest_;
};

}  // namespace isobar::views
