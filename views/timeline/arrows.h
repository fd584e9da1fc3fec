#pragma once

class QColor;
class QPainter;

namespace isobar::views {

class LaneLayer;

/// An arrow for each message between ranks, and from a call to the work that it queued: for the highlighted event, and
/// if wanted for all the work in view. Each kind is drawn only while there are few enough to tell apart.
void drawArrows(QPainter& painter, const LaneLayer& lanes, const QColor& ink, bool showsEveryLaunch);

}  // namespace isobar::views
