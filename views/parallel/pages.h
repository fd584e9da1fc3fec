#pragma once

#include "views/model/run_model.h"
#include "views/model/side_job.h"

namespace isobar::views {

/// Bandwidth against size, the fits, the round trips, and a step's overlap against its chunks.
QWidget* makeLinkPage(RunModel& model, SideJob& job);

/// Speed-up and efficiency over threads and ranks.
QWidget* makeScalingPage(RunModel& model, SideJob& job);

/// Where each rank's time went, and what it sent to each other.
QWidget* makeRanksPage(RunModel& model);

}  // namespace isobar::views
