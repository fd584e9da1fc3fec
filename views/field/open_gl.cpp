#include "views/field/open_gl.h"

#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>

#include "views/field/glx.h"

namespace isobar::views {
namespace {

OpenGl tryOpenGl() {
  const auto unusable = [](const QString& cause) {
    return OpenGl{.whyUnusable = QObject::tr("The map needs OpenGL 3.2, and %1").arg(cause)};
  };
  if (QGuiApplication::platformName().startsWith("wayland"))
    return unusable(QObject::tr("VTK reaches it only through X11. Install XWayland, and unset QT_QPA_PLATFORM."));
  OpenGl lacking = unusable(
      QObject::tr("this display does not offer it. Install Mesa (libgl1-mesa-dri), or set LIBGL_ALWAYS_SOFTWARE=1. "
                  "In place of ssh -X, run the window on your own computer with --host."));
  const auto* x11 = qGuiApp->nativeInterface<QNativeInterface::QX11Application>();
  if (!x11 || !hasGlxFormat(x11->display())) return lacking;
  QOffscreenSurface surface;
  surface.create();
  QOpenGLContext context;
  if (!context.create() || !context.nativeInterface<QNativeInterface::QGLXContext>() || !context.makeCurrent(&surface)
      || context.format().version() < std::pair(3, 2))
    return lacking;
  const auto ask = [&](GLenum name) {
    return QString(reinterpret_cast<const char*>(context.functions()->glGetString(name)));
  };
  return {ask(GL_RENDERER), ask(GL_VERSION)};
}

}  // namespace

void prepareOpenGl() {
  // VTK loads OpenGL's functions through GLX, so on Wayland the window goes by way of XWayland.
  if (qEnvironmentVariableIsSet("DISPLAY") && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
    qputenv("QT_QPA_PLATFORM", "xcb");
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 2);
  format.setProfile(QSurfaceFormat::CoreProfile);
  QSurfaceFormat::setDefaultFormat(format);
}

const OpenGl& openGl() {
  static const OpenGl kFound = tryOpenGl();
  return kFound;
}

}  // namespace isobar::views
