#pragma once

#include <QApplication>
#include <memory>

namespace isobar::app {

/// The application with its name, icon, OpenGL format and remembered theme.
std::unique_ptr<QApplication> makeApplication(int& argc, char** argv);

/// `isobar`, which lies beside the running program.
inline QString workerProgram() { return QCoreApplication::applicationDirPath() + "/isobar"; }

}  // namespace isobar::app
