#pragma once

#include "app/worker/link.h"

namespace isobar::app {

/// Runs a ladder, a twin or a study, with sessions of its own, and ends with an `ended` record however it went.
void runSideJob(const wire::Command& command, RecordSender& sender, const CommandQueue& commands);

}  // namespace isobar::app
