#pragma once

namespace isobar::app {

/// Takes commands from one descriptor and sends records to the other, until either closes.
/// Throws InputError for an unreadable stream of commands, and RunError when the device has failed for good.
void serve(int input, int output);

}  // namespace isobar::app
