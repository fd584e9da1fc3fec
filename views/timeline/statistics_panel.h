#pragma once

class QWidget;

namespace isobar::views {

class RunModel;

/// Figures of the range that is marked in the timeline, or else of what it shows: each device's use, each name's
/// durations, and a histogram of one name's.
QWidget* makeStatisticsPanel(RunModel& model);

}  // namespace isobar::views
