#include "views/field/globe.h"

#include <QApplication>
#include <QMouseEvent>
#include <QOpenGLContext>
#include <QOpenGLFramebufferObject>
#include <QOpenGLFunctions>
#include <QPainter>

#include "views/field/annotations.h"
#include "views/field/render/renderer.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

Pixel pixelOf(QPointF point) { return {point.x(), point.y()}; }

}  // namespace

/// A clear pane over the map, for its text. A move of the pointer repaints this alone.
class Globe::Captions final : public QWidget {
 public:
  explicit Captions(Globe& globe) : QWidget(&globe), globe_(globe) { setAttribute(Qt::WA_TransparentForMouseEvents); }

 private:
  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    globe_.paintCaptions(painter);
  }

  Globe& globe_;
};

Globe::Globe() : captions_(new Captions(*this)) {
  setObjectName("globe");
  setAccessibleName(tr("Map"));
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(240, 200);
  setMouseTracking(true);
  setDrawsSections(false);
  for (QTimer* timer : {&moving_, &clicking_}) {
    timer->setSingleShot(true);
    timer->setInterval(250);
  }
  connect(&moving_, &QTimer::timeout, this, qOverload<>(&QWidget::update));
  connect(&clicking_, &QTimer::timeout, this, [this] { emit picked({clicked_}); });
}

Globe::~Globe() {
  makeCurrent();
  renderer_.reset();
  doneCurrent();
}

void Globe::show(const Scene& scene, const Viewpoint& viewpoint) {
  scene_ = scene;
  viewpoint_ = viewpoint;
  sheet_.reset();
  isDrawn_ = false;
  if (isDrawnByCpu_ && scene.hasHardEdges()) moving_.start();
  update();
  captions_->update();
}

void Globe::setDrawsSections(bool draws) {
  drawsSections_ = draws;
  setCursor(draws ? Qt::CrossCursor : Qt::ArrowCursor);
}

Projection Globe::projection() const {
  return {viewpoint_, static_cast<double>(width()), static_cast<double>(height()), scene_.lift};
}

const Sheet& Globe::sheet() {
  const QColor background = palette().color(QPalette::Base);
  if (!sheet_ || sheet_->projection != projection() || sheet_->background != background) {
    sheet_ = maker_.layOut(scene_, projection(), devicePixelRatioF(), background);
    for (Stroke& stroke : sheet_->strokes) stroke.width *= lineWeight(*this);
  }
  sheet_->scene.places = marking_.size() == 2 ? marking_ : scene_.places;
  return *sheet_;
}

// ---- Drawing

void Globe::initializeGL() { renderer_ = std::make_unique<Renderer>(); }

void Globe::resizeGL(int, int) { captions_->resize(size()); }

void Globe::paintGL() {
  const int multisamples = !scene_.hasHardEdges() || !isSmooth() ? 0 : isDrawnByCpu_ ? 4 : 8;
  renderer_->draw(sheet(), devicePixelRatioF(), {{}, size() * devicePixelRatioF()}, multisamples);
  isDrawn_ = true;
}

void Globe::paintCaptions(QPainter& painter) {
  paintAnnotations(painter, sheet(), palette());
  const std::optional<Vector3> place = pointer_ ? projection().pointAt(*pointer_) : std::nullopt;
  const QStringList readout = place ? readoutAt(sheet(), *place) : QStringList();
  const QRectF room = rect().adjusted(0, 0, 0, scene_.hasArrows && width() < 560 ? -fontMetrics().height() - 8 : 0);
  paintPlate(painter, room, Qt::AlignLeft | Qt::AlignBottom, readout, palette().color(QPalette::Text), palette());
  setAccessibleDescription((scene_.legend + scene_.warnings + readout).join('\n'));
}

QImage Globe::drawTile(const Sheet& sheet, double density, QRect tile) {
  makeCurrent();
  QOpenGLFramebufferObject target(tile.size());
  target.bind();
  renderer_->draw(sheet, density, tile, sheet.scene.hasHardEdges() ? 4 : 0);
  return target.toImage();
}

void Globe::drawAndFinish() {
  makeCurrent();
  paintGL();
  QImage captions(size() * devicePixelRatioF(), QImage::Format_ARGB32_Premultiplied);
  captions.setDevicePixelRatio(devicePixelRatioF());
  captions.fill(Qt::transparent);
  QPainter painter(&captions);
  paintCaptions(painter);
  context()->functions()->glFinish();
}

// ---- The pointer and the keys

void Globe::tilt(double degrees) {
  Viewpoint tilted = projection().viewpoint();
  tilted.tilt = std::clamp(tilted.tilt + degrees, 0.0, Viewpoint::kMostTilt);
  emit moved(tilted);
}

void Globe::mousePressEvent(QMouseEvent* event) {
  pointer_ = pixelOf(event->position());
  if (event->button() == Qt::RightButton) return;
  const std::optional<Vector3> place = projection().pointAt(*pointer_);
  if (event->button() == Qt::MiddleButton || event->modifiers() & Qt::ControlModifier) {
    drag_ = Drag::Tilt;
  } else if (place && (drawsSections_ || event->modifiers() & Qt::ShiftModifier)) {
    drag_ = Drag::Section;
    marking_ = {*place};
  } else {
    drag_ = Drag::Undecided;
  }
}

void Globe::mouseMoveEvent(QMouseEvent* event) {
  const Pixel at = pixelOf(event->position());
  const Pixel by = at - pointer_.value_or(at);
  if (drag_ == Drag::Undecided && by.length() < 4) return;
  if (drag_ == Drag::Undecided) drag_ = Drag::Turn;
  pointer_ = at;
  if (drag_ == Drag::Turn) emit moved(projection().dragged(by));
  if (drag_ == Drag::Tilt) tilt(-0.4 * by.y);
  if (const auto place = projection().pointAt(at); place && drag_ == Drag::Section)
    marking_ = {marking_.front(), *place};
  emit hovered();
  captions_->update();
}

void Globe::mouseReleaseEvent(QMouseEvent* event) {
  const Drag drag = std::exchange(drag_, Drag::None);
  const std::vector<Vector3> ends = std::exchange(marking_, {});
  const std::optional<Vector3> place = projection().pointAt(pixelOf(event->position()));
  if (ends.size() == 2 && norm(ends[1] - ends[0]) * projection().scale() >= 4) {
    emit picked(ends);
  } else if (place && (drag == Drag::Undecided || drag == Drag::Section)) {
    clicked_ = *place;
    clicking_.start();
  }
}

void Globe::mouseDoubleClickEvent(QMouseEvent*) {
  clicking_.stop();
  drag_ = Drag::None;
  emit homeRequested();
}

void Globe::leaveEvent(QEvent*) {
  pointer_.reset();
  captions_->update();
}

void Globe::wheelEvent(QWheelEvent* event) {
  emit moved(projection().zoomed(std::pow(1.2, event->angleDelta().y() / 120.0), pixelOf(event->position())));
}

void Globe::keyPressEvent(QKeyEvent* event) {
  constexpr double kStep = 36;
  const Pixel middle{width() / 2.0, height() / 2.0};
  switch (event->key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
      return emit moved(projection().dragged({event->key() == Qt::Key_Left ? kStep : -kStep, 0}));
    case Qt::Key_Up:
    case Qt::Key_Down:
      return emit moved(projection().dragged({0, event->key() == Qt::Key_Up ? kStep : -kStep}));
    case Qt::Key_Plus:
    case Qt::Key_Equal:
    case Qt::Key_Minus:
      return emit moved(projection().zoomed(event->key() == Qt::Key_Minus ? 1 / 1.2 : 1.2, middle));
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
      return tilt(event->key() == Qt::Key_PageUp ? 10 : -10);
    case Qt::Key_Home:
      return emit homeRequested();
    case Qt::Key_Escape:
      return emit picked({});
    default:
      QOpenGLWidget::keyPressEvent(event);
  }
}

void Globe::contextMenuEvent(QContextMenuEvent* event) {
  emit menuRequested(projection().pointAt(pixelOf(event->pos())), event->globalPos());
}

}  // namespace isobar::views
