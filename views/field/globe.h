#pragma once

#include <QOpenGLWidget>
#include <QTimer>

#include "views/field/open_gl.h"
#include "views/field/sheet.h"

namespace isobar::views {

class Renderer;

/// A scene on the globe or on a map. It says what the pointer and the keys ask for, and changes nothing itself.
///
/// Debian's VTK widget is built for Qt 5, so this one lends Qt's context to a generic VTK window.
class Globe final : public QOpenGLWidget {
  Q_OBJECT

 public:
  Globe();
  ~Globe() override;

  void show(const Scene& scene, const Viewpoint& viewpoint);
  const Scene& scene() const { return scene_; }
  Projection projection() const;
  /// Then a plain drag marks a section, as one with Shift always does.
  void setDrawsSections(bool draws);

  bool isDrawn() const { return isDrawn_; }
  /// Smooth edges halve a CPU's frame rate, so there they wait until the picture has stopped moving.
  bool isSmooth() const { return !isDrawnByCpu_ || !moving_.isActive(); }

  /// One part, in device pixels, of a picture of any size, without its annotations.
  QImage drawTile(const Sheet& sheet, double density, QRect tile);
  /// Draws the scene and its annotations at once, off screen, and waits for the graphics card to finish.
  void drawAndFinish();

 signals:
  void moved(const isobar::views::Viewpoint& viewpoint);
  void homeRequested();
  void hovered();
  /// One place, the two ends of a section, or none.
  void picked(const std::vector<isobar::engine::Vector3>& places);
  void menuRequested(std::optional<isobar::engine::Vector3> place, QPoint onScreen);

 private:
  class Captions;
  enum class Drag { None, Undecided, Turn, Tilt, Section };

  void initializeGL() override;
  void resizeGL(int width, int height) override;
  void paintGL() override;
  void paintCaptions(QPainter& painter);
  const Sheet& sheet();

  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void tilt(double degrees);

  std::unique_ptr<Renderer> renderer_;
  Scene scene_;
  Viewpoint viewpoint_;
  SheetMaker maker_;
  std::optional<Sheet> sheet_;
  Captions* captions_;
  bool isDrawn_ = false;
  const bool isDrawnByCpu_ = openGl().isSoftware();
  QTimer moving_;

  std::optional<Pixel> pointer_;
  Drag drag_ = Drag::None;
  std::vector<Vector3> marking_;  ///< The ends of a section that is being dragged.
  bool drawsSections_ = false;
  Vector3 clicked_;
  QTimer clicking_;  ///< Runs while a click may still turn out to be half of a double one.
};

}  // namespace isobar::views
