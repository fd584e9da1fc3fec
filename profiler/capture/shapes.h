#pragma once

// Shapes and axes between the engine's types and the stream's.

#include <functional>

#include "engine/core/block_shape.h"
#include "engine/core/error.h"
#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

using RecordSink = std::function<void(const wire::Record&)>;

inline wire::Shape toWire(const engine::BlockShape& shape) {
  wire::Shape message;
  message.set_x(shape.x);
  message.set_y(shape.y);
  message.set_knobs(shape.knobsText());
  return message;
}

inline std::string shapeText(const wire::Shape& shape) {
  return engine::shapeText({shape.x(), shape.y()}) + (shape.knobs().empty() ? "" : ",") + shape.knobs();
}

/// "columnSolve=128x2", as `--block` takes it.
inline std::string launchText(const std::string& kernel, const wire::Shape& shape) {
  return kernel + "=" + shapeText(shape);
}

/// Throws InputError for malformed knobs.
inline engine::BlockShape fromWire(const wire::Shape& shape) { return engine::parseShape(shapeText(shape)); }

inline bool hasLegibleKnobs(const wire::Shape& shape) {
  try {
    return fromWire(shape).knobsText() == shape.knobs();
  } catch (const engine::InputError&) {
    return false;
  }
}

inline bool sameShape(const wire::Shape& a, const wire::Shape& b) {
  return a.x() == b.x() && a.y() == b.y() && a.knobs() == b.knobs();
}

inline wire::Axis toWire(const engine::Axis& axis) {
  wire::Axis message;
  message.set_name(axis.name);
  message.mutable_values()->Add(axis.values.begin(), axis.values.end());
  message.set_fallback(axis.fallback);
  return message;
}

inline engine::Axis fromWire(const wire::Axis& axis) {
  return {axis.name(), {axis.values().begin(), axis.values().end()}, axis.fallback()};
}

}  // namespace isobar::profiler
