#pragma once

#include <QCoreApplication>
#include <QDir>

namespace isobar::views {

/// Of what is installed with the program: "cases", "demos", "kernels" or "lessons".
inline QString sharedFolder(const char* name) {
  return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/isobar/" + name);
}

}  // namespace isobar::views
