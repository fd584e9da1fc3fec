#pragma once

class QWidget;

namespace isobar::views {

class RunModel;
class SideJob;

/// The butterfly diagram, of the start of the run's signal or of a simple one.
QWidget* makeButterflyPage(RunModel& model);

/// Time and error against length, for our transform and its peers. `job` measures them.
QWidget* makeLengthPage(RunModel& model, SideJob& job);

}  // namespace isobar::views
