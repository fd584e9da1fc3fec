#pragma once

class QWidget;

namespace isobar::views {

class RunModel;
class TimelinePlot;

/// Finds events by name. Those that do not match fade, and Enter goes from one that does to the next.
QWidget* makeSearchBar(RunModel& model, TimelinePlot& plot);

}  // namespace isobar::views
