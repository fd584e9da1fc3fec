#pragma once

#include <QApplication>
#include <functional>
#include <memory>
#include "engine/core/installation.h"

namespace isobar::app {

/// The application with its name, icon, OpenGL format and remembered theme.
std::unique_ptr<QApplication> makeApplication(int& argc, char** argv);

/// Runs the event loop until `isDone`, which is asked after every pass. Returns false after `seconds`.
bool runUntil(const std::function<bool()>& isDone, double seconds);

/// `isobar`, which lies beside the running program.
inline QString workerProgram() { return QString::fromStdString(engine::programNamed("isobar")); }

}  // namespace isobar::app
