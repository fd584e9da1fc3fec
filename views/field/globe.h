#pragma once

#include <QOpenGLWidget>
#include <QTimer>
#include <memory>

#include "views/field/colour_scale.h"

namespace isobar::wire {
class FieldFrame;
class Mesh;
}  // namespace isobar::wire

namespace isobar::views {

/// A field on a globe with coastlines, drawn by VTK. Drag or arrow keys turn it, the wheel zooms.
///
/// Debian's VTK widget is built for Qt 5, so this one owns a generic VTK window and lends it Qt's context.
class Globe final : public QOpenGLWidget {
 public:
  Globe();
  ~Globe() override;

  /// Call before the application is made.
  static void chooseSurfaceFormat();

  /// With no frame, only the outlines are drawn.
  void setField(const std::shared_ptr<const wire::Mesh>& mesh, const std::shared_ptr<const wire::FieldFrame>& frame,
                const ColourScale& scale);
  const std::shared_ptr<const wire::FieldFrame>& frame() const { return frame_; }

  /// Known once the globe has been drawn.
  bool isDrawnByCpu() const { return isDrawnByCpu_; }

  /// Smooth lines halve a CPU's frame rate, so there they wait until the picture has stopped moving.
  bool isSmooth() const { return !isDrawnByCpu_ || !moving_.isActive(); }

 private:
  struct Scene;
  struct Viewpoint {
    double latitude = 42;
    double longitude = 105;
    double zoom = 1;
  };

  void initializeGL() override;
  void paintGL() override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void turn(QPointF degrees, double zoomFactor = 1);
  void aimCamera();
  void redrawMoved();

  std::unique_ptr<Scene> scene_;
  std::shared_ptr<const wire::Mesh> mesh_;
  std::shared_ptr<const wire::FieldFrame> frame_;
  ColourScale scale_;
  Viewpoint viewpoint_;
  QPointF pointer_;
  bool isDrawnByCpu_ = false;
  QTimer moving_;
};

}  // namespace isobar::views
