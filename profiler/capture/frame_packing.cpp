#include "profiler/capture/frame_packing.h"

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"

namespace isobar::profiler {
namespace {

constexpr double kMostQuanta = 0x1p26;

std::int64_t quantaOf(float value, double quantum) {
  return std::llround(std::clamp(value / quantum, -kMostQuanta, kMostQuanta));
}

float valueOf(double quanta, double quantum) {
  const double largest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(quanta * quantum, -largest, largest));
}

/// A power of two, so that its multiples are exact.
int exponentFor(const wire::FieldFrame& frame) {
  double least = INFINITY;
  double most = -INFINITY;
  for (const double value : frame.values()) {
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  if (least > most) return 0;
  return std::ilogb(std::max({(most - least) / 1024, 0x1p-23 * std::max(most, -least), 0x1p-149}));
}

}  // namespace

std::vector<float>& FramePacking::before(const wire::PackedFrame& packed, int size) {
  std::vector<float>& values = last_[{packed.field(), packed.level()}];
  values.resize(size);
  return values;
}

wire::PackedFrame FramePacking::pack(const wire::FieldFrame& frame) {
  wire::PackedFrame packed;
  packed.set_step(frame.step());
  packed.set_field(frame.field());
  packed.set_level(frame.level());
  packed.set_exponent(exponentFor(frame));
  const double quantum = std::ldexp(1.0, packed.exponent());
  std::vector<float>& values = before(packed, frame.values_size());
  std::int64_t lastChange = 0;
  for (int item = 0, lastMissing = 0; item < frame.values_size(); ++item) {
    const std::int64_t old = quantaOf(values[item], quantum);
    const bool isMissing = !std::isfinite(frame.values(item));
    if (isMissing) packed.add_missing_delta(item - std::exchange(lastMissing, item));
    const std::int64_t change = isMissing ? 0 : quantaOf(frame.values(item), quantum) - old;
    packed.add_changes(static_cast<std::int32_t>(change - std::exchange(lastChange, change)));
    values[item] = valueOf(static_cast<double>(old + change), quantum);
  }
  return packed;
}

wire::FieldFrame FramePacking::unpack(const wire::PackedFrame& packed) {
  if (packed.exponent() < -149 || packed.exponent() > 127)
    throw engine::InputError("has a frame of an impossible scale");
  const double quantum = std::ldexp(1.0, packed.exponent());
  std::vector<float>& values = before(packed, packed.changes_size());
  std::int64_t change = 0;
  for (int item = 0; item < packed.changes_size(); ++item) {
    change += packed.changes(item);
    values[item] = valueOf(static_cast<double>(quantaOf(values[item], quantum) + change), quantum);
  }
  wire::FieldFrame frame;
  frame.set_step(packed.step());
  frame.set_field(packed.field());
  frame.set_level(packed.level());
  frame.mutable_values()->Add(values.begin(), values.end());
  std::size_t item = 0;
  for (const std::uint32_t delta : packed.missing_delta()) {
    if ((item += delta) >= values.size()) throw engine::InputError("has a frame that lacks a value beyond its end");
    frame.set_values(static_cast<int>(item), NAN);
  }
  return frame;
}

}  // namespace isobar::profiler
