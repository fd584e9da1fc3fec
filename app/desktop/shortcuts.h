#pragma once

class QWidget;

namespace isobar::app {

/// Lists the keys of a window's actions, and those of the views.
void showShortcuts(QWidget& window);

}  // namespace isobar::app
