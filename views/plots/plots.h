#pragma once

// The plots, behind plain widgets, so that only their own sources pay for QCustomPlot's header.

class QWidget;

namespace isobar::views {

class RunModel;

/// Occupancy and measured time against the selected kernel's block size; on a CPU, time against tile size.
/// A click applies the size under it.
QWidget* makeShapePlot(RunModel& model);

/// Each of a workload's fields that is a curve or an image, one above another.
QWidget* makeCurvePlots(RunModel& model);

}  // namespace isobar::views
