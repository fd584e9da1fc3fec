#pragma once

class QWidget;

namespace isobar::views {

class RunModel;

/// The occupancy calculator: one launch on two generations of GPU, side by side. The launch is the selected GPU
/// kernel's until the user edits it. It never changes the run, and needs no GPU.
QWidget* makeCalculator(RunModel& model);

}  // namespace isobar::views
