#pragma once

#include <QString>

namespace isobar::views {

/// What this display has to draw the map with.
struct OpenGl {
  QString renderer;
  QString version;
  QString whyUnusable;  ///< With its remedy; empty if the map can be drawn.

  bool isUsable() const { return whyUnusable.isEmpty(); }
  bool isSoftware() const { return renderer.contains("llvmpipe") || renderer.contains("softpipe"); }
};

/// Call before the application is made.
void prepareOpenGl();

/// Found by trying, on the first call.
const OpenGl& openGl();

}  // namespace isobar::views
