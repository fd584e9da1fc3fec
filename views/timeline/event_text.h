#pragma once

#include "views/timeline/lane_layer.h"

namespace isobar::views {

/// A tooltip for what is under the pointer.
QString describeHit(const RunModel& model, const LaneLayer::Hit& hit);

}  // namespace isobar::views
