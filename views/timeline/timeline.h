#pragma once

class QWidget;

namespace isobar::views {

class RunModel;

/// Steps, host calls and kernels against time, with its buttons. It follows the latest step until the user moves it.
QWidget* makeTimeline(RunModel& model);
QWidget* makeSearchableTimeline(RunModel& model);

}  // namespace isobar::views
