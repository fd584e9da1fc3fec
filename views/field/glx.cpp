// X11's headers define common words as macros, so this is a library of its own.

#include "views/field/glx.h"

#include <GL/glx.h>

#include <array>

namespace isobar::views {

bool hasGlxFormat(Display* display) {
  constexpr std::array kWanted{GLX_X_RENDERABLE, 1, GLX_RED_SIZE, 1, 0};
  int count = 0;
  XFree(glXChooseFBConfig(display, DefaultScreen(display), kWanted.data(), &count));
  return count > 0;
}

}  // namespace isobar::views
