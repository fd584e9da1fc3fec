#pragma once

// Bringing the window to what the command line asks for, and photographing it.

#include "app/desktop/main_window.h"
#include "engine/core/output_file.h"

namespace isobar::app {

/// Runs the event loop until `isDone`. Returns false if the window was closed, or shows a problem instead.
bool await(MainWindow& window, const std::function<bool()>& isDone);

/// Goes to the plan's moment, and sets the view. Returns false as `await` does.
bool reachView(MainWindow& window, const RunPlan& plan, const QMap<QString, QString>& asked, bool isForPicture);

/// Once the views have settled. Throws the problem that the window shows instead.
void takePicture(MainWindow& window, bool isReached, engine::OutputFile& picture);
void savePicture(QWidget& window, engine::OutputFile& picture);

}  // namespace isobar::app
