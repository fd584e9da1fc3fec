#pragma once

#include <QCommandLineParser>
#include <QSize>

#include "app/desktop/main_window.h"

namespace isobar::app {

/// `isobar-ui --lesson`. The workbench stays hidden until it is asked for. With `photograph`, the program ends once
/// that has been called. Throws InputError.
int playLesson(const QCommandLineParser& parser, MainWindow& workbench, QSize size,
               const std::function<void(QWidget&)>& photograph);

}  // namespace isobar::app
