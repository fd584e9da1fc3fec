#pragma once

#include "app/desktop/main_window.h"

namespace isobar::tests {

/// Clicks, drags, turns the wheel and presses keys at random in every window, and now and then kills a worker.
/// It turns down each dialog that would name a file or a host. It aborts if the window stops answering for a minute.
/// Returns how many workers it killed.
int runMonkey(app::MainWindow& window, unsigned seed, int actions);

}  // namespace isobar::tests
