#include "views/field/globe.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCullerCollection.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkOpenGLState.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>

#include <QCoreApplication>
#include <QMouseEvent>
#include <algorithm>

#include "engine/mesh/vector3.h"
#include "views/field/coastlines.h"
#include "views/field/field_surface.h"

namespace isobar::views {
namespace {

constexpr double kCameraDistance = 3;
constexpr double kMargin = 1.05;

vtkSmartPointer<vtkActor> lineActor(vtkPolyData* lines, double opacity) {
  vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputData(lines);
  auto actor = vtkSmartPointer<vtkActor>::New();
  actor->SetMapper(mapper);
  actor->SetScale(1.001);
  actor->SetVisibility(lines != nullptr);
  actor->GetProperty()->SetLighting(false);
  // Drawn last and blended in the opaque pass; VTK's own translucent pass costs several full-screen copies.
  actor->GetProperty()->SetOpacity(opacity);
  actor->ForceOpaqueOn();
  return actor;
}

}  // namespace

struct Globe::Scene {
  vtkNew<vtkGenericOpenGLRenderWindow> window;
  vtkNew<vtkRenderer> renderer;
  FieldSurface surface{*window};
  vtkSmartPointer<vtkActor> grid = lineActor(graticule(), 0.12);
  vtkSmartPointer<vtkActor> coasts = lineActor(
      readCoastlines((QCoreApplication::applicationDirPath() + "/../share/isobar/ne_110m_land.shp").toStdString()),
      0.8);
};

void Globe::chooseSurfaceFormat() {
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 2);
  format.setProfile(QSurfaceFormat::CoreProfile);
  QSurfaceFormat::setDefaultFormat(format);
}

Globe::Globe() : scene_(std::make_unique<Scene>()) {
  setObjectName("globe");
  setAccessibleName(QCoreApplication::translate("Globe", "Globe"));
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(240, 200);
  setCursor(Qt::OpenHandCursor);
  scene_->window->SetReadyForRendering(false);
  scene_->window->SetFrameBlitModeToBlitToCurrent();
  moving_.setSingleShot(true);
  moving_.setInterval(250);
  connect(&moving_, &QTimer::timeout, this, qOverload<>(&QWidget::update));
  scene_->window->AddRenderer(scene_->renderer);
  scene_->renderer->SetBackgroundAlpha(1);
  scene_->renderer->GetCullers()->RemoveAllItems();  // They would reorder the actors.
  scene_->surface.actor()->SetVisibility(false);
  for (vtkActor* actor : {scene_->surface.actor(), scene_->grid.Get(), scene_->coasts.Get()})
    scene_->renderer->AddActor(actor);
}

Globe::~Globe() {
  if (!isValid()) return;
  makeCurrent();
  scene_->surface.release();
  scene_->window->Finalize();
  scene_.reset();
  doneCurrent();
}

void Globe::setField(const std::shared_ptr<const wire::Mesh>& mesh,
                     const std::shared_ptr<const wire::FieldFrame>& frame, const ColourScale& scale) {
  if (mesh == mesh_ && frame == frame_ && scale == scale_) return;
  if (mesh && mesh != mesh_) scene_->surface.setMesh(*mesh);
  mesh_ = mesh;
  frame_ = frame;
  scale_ = scale;
  scene_->surface.setFrame(frame, scale);
  scene_->surface.actor()->SetVisibility(frame != nullptr);
  redrawMoved();
}

void Globe::redrawMoved() {
  if (isDrawnByCpu_) moving_.start();
  update();
}

void Globe::initializeGL() {
  vtkGenericOpenGLRenderWindow& window = *scene_->window;
  window.SetIsCurrent(true);
  window.SetReadyForRendering(true);
  window.OpenGLInit();
  const QByteArray renderer(reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
  isDrawnByCpu_ = renderer.contains("llvmpipe") || renderer.contains("softpipe");
}

void Globe::aimCamera() {
  const engine::Vector3 eye = engine::pointAt(viewpoint_.latitude, viewpoint_.longitude);
  const engine::Vector3 up = engine::pointAt(viewpoint_.latitude + 90, viewpoint_.longitude);
  vtkCamera& camera = *scene_->renderer->GetActiveCamera();
  camera.SetParallelProjection(true);
  camera.SetParallelScale(kMargin / viewpoint_.zoom * std::max(1.0, static_cast<double>(height()) / width()));
  camera.SetFocalPoint(0, 0, 0);
  camera.SetPosition(kCameraDistance * eye.x, kCameraDistance * eye.y, kCameraDistance * eye.z);
  camera.SetViewUp(up.x, up.y, up.z);
  camera.SetClippingRange(1, kCameraDistance);  // The far hemisphere is cut away.
}

void Globe::paintGL() {
  const QColor background = palette().color(QPalette::Base);
  scene_->renderer->SetBackground(background.redF(), background.greenF(), background.blueF());
  const double ink = frame_ || background.lightness() > 128 ? 0.06 : 0.7;
  for (vtkActor* lines : {scene_->grid.Get(), scene_->coasts.Get()}) lines->GetProperty()->SetColor(ink, ink, ink);
  aimCamera();

  vtkGenericOpenGLRenderWindow& window = *scene_->window;
  const QSize pixels = size() * devicePixelRatioF();
  window.SetSize(pixels.width(), pixels.height());
  window.SetMultiSamples(!isSmooth() ? 0 : isDrawnByCpu_ ? 4 : 8);
  window.GetState()->Reset();  // Qt has used the context since VTK last did.
  window.GetState()->Push();
  window.GetState()->vtkglDepthFunc(GL_LEQUAL);
  if (frame_) scene_->surface.bind();
  window.Render();
  if (frame_) scene_->surface.unbind();
  window.GetState()->Pop();
}

void Globe::turn(QPointF degrees, double zoomFactor) {
  viewpoint_.longitude += degrees.x();
  viewpoint_.latitude = std::clamp(viewpoint_.latitude + degrees.y(), -90.0, 90.0);
  viewpoint_.zoom = std::clamp(viewpoint_.zoom * zoomFactor, 0.7, 40.0);
  redrawMoved();
}

void Globe::mousePressEvent(QMouseEvent* event) { pointer_ = event->position(); }

void Globe::mouseMoveEvent(QMouseEvent* event) {
  const QPointF moved = event->position() - std::exchange(pointer_, event->position());
  const double degreesPerPixel = 2 * kMargin / (viewpoint_.zoom * std::min(width(), height()) * engine::kDegree);
  const double parallel = std::max(std::cos(viewpoint_.latitude * engine::kDegree), 0.5);
  turn(degreesPerPixel * QPointF(-moved.x() / parallel, moved.y()));
}

void Globe::mouseDoubleClickEvent(QMouseEvent*) {
  viewpoint_ = {};
  redrawMoved();
}

void Globe::wheelEvent(QWheelEvent* event) { turn({}, std::pow(1.2, event->angleDelta().y() / 120.0)); }

void Globe::keyPressEvent(QKeyEvent* event) {
  const double degrees = 10 / viewpoint_.zoom;
  switch (event->key()) {
    case Qt::Key_Left:
      return turn({-degrees, 0});
    case Qt::Key_Right:
      return turn({degrees, 0});
    case Qt::Key_Up:
      return turn({0, degrees});
    case Qt::Key_Down:
      return turn({0, -degrees});
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      return turn({}, 1.2);
    case Qt::Key_Minus:
      return turn({}, 1 / 1.2);
    default:
      QOpenGLWidget::keyPressEvent(event);
  }
}

}  // namespace isobar::views
