#pragma once

#include <QMenu>

#include "app/desktop/run_controller.h"

namespace isobar::app {

/// "Run on": this computer, the places that have been used, and a dialog for another. A choice calls `use`.
QMenu* makeHostMenu(QWidget& window, const RunController& controller, std::function<void(Placement)> use);

}  // namespace isobar::app
