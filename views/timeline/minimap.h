#pragma once

class QWidget;

namespace isobar::views {

class RunModel;
class TimelinePlot;

/// The whole of a trace in one strip: how busy its devices and its host are, and which part is in view. A click or a
/// drag goes there.
QWidget* makeMinimap(const RunModel& model, TimelinePlot& plot);

}  // namespace isobar::views
