#pragma once

#include <QString>

#include "engine/core/installation.h"

namespace isobar::views {

/// Of what is installed with the program: "cases", "demos", "kernels" or "lessons".
inline QString sharedFolder(const char* name) {
  return QString::fromStdString(engine::installed("share/isobar") / name);
}

}  // namespace isobar::views
