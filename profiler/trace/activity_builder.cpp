#include "profiler/trace/activity_builder.h"

#include <algorithm>
#include <utility>

#include "engine/core/error.h"
#include "profiler/trace/names.h"
#include "profiler/trace/totals.h"

namespace isobar::profiler {

LaunchShape launchOf(const wire::EventType& type) {
  LaunchShape launch{type.shape().x(), type.shape().y(),    type.blocks(),
                     type.registers(), type.shared_bytes(), type.shape().knobs()};
  if (type.extents_size() == std::ssize(launch.extents)) std::ranges::copy(type.extents(), launch.extents.begin());
  return launch;
}

std::uint32_t ActivityBuilder::track(const std::string& group, const std::string& name, int order) {
  const auto [entry, isNew] = tracks_.try_emplace({group, name}, tracks_.size());
  if (isNew) {
    wire::Track& added = *pending_.add_new_tracks();
    added.set_group(asUtf8(group));
    added.set_name(asUtf8(name));
    added.set_order(order);
  }
  return entry->second;
}

std::uint32_t ActivityBuilder::type(wire::EventType::Kind kind, std::string_view name, const LaunchShape& launch,
                                    int rank, int peer) {
  const std::array<std::int64_t, 9> numbers{kind,
                                            launch.x,
                                            launch.y,
                                            launch.blocks,
                                            launch.registers,
                                            static_cast<std::int64_t>(launch.sharedBytes),
                                            rank,
                                            peer,
                                            std::ssize(launch.knobs)};
  key_.assign(reinterpret_cast<const char*>(&numbers), sizeof numbers);
  key_.append(reinterpret_cast<const char*>(&launch.extents), sizeof launch.extents).append(launch.knobs).append(name);
  const auto [entry, isNew] = types_.try_emplace(key_, types_.size());
  if (isNew) {
    kinds_.emplace_back(kind, rank);
    wire::EventType& added = *pending_.add_new_types();
    added.set_kind(kind);
    added.set_name(asUtf8(name));
    added.mutable_shape()->set_x(launch.x);
    added.mutable_shape()->set_y(launch.y);
    added.mutable_shape()->set_knobs(launch.knobs);
    added.set_blocks(launch.blocks);
    added.set_registers(launch.registers);
    added.set_shared_bytes(launch.sharedBytes);
    added.set_rank(rank);
    added.set_peer(peer);
    if (launch.extents != LaunchShape().extents)
      added.mutable_extents()->Add(launch.extents.begin(), launch.extents.end());
  }
  return entry->second;
}

void ActivityBuilder::addTotals() {
  std::unordered_map<std::uint32_t, Tally> tallies;
  wire::StepTotal* step = nullptr;
  for (const Event& event : events_) {
    const auto duration = static_cast<std::uint64_t>(event.durationNs());
    Tally& tally = tallies[event.type];
    tally.addOne(duration, event.bytes);
    const auto [kind, rank] = kinds_[event.type];
    if (kind != wire::EventType::KERNEL) continue;
    tally.recentNs.push_back(duration);
    if (event.step == 0 || rank > 0) continue;
    if (!step || step->step() != event.step) {
      step = pending_.add_steps();
      step->set_step(event.step);
      step->set_count(1);
      step->set_start_ns(event.startNs - originNs_);
    }
    step->set_end_ns(std::max<std::int64_t>(step->end_ns(), event.endNs - originNs_));
    step->set_kernel_ns(step->kernel_ns() + duration);
  }
  for (const auto& [id, tally] : tallies) *pending_.add_totals() = tally.toWire(id);
  std::sort(pending_.mutable_totals()->pointer_begin(), pending_.mutable_totals()->pointer_end(),
            [](const wire::TypeTotal* a, const wire::TypeTotal* b) { return a->type() < b->type(); });
}

wire::Activity ActivityBuilder::take() {
  if (!std::ranges::is_sorted(events_, {}, &Event::startNs)) std::ranges::stable_sort(events_, {}, &Event::startNs);
  addTotals();
  *pending_.mutable_events() = packEvents(events_, originNs_);
  events_.clear();
  return std::exchange(pending_, {});
}

wire::Events packEvents(std::span<const Event> events, std::int64_t originNs) {
  wire::Events columns;
  Event previous{.startNs = originNs};
  for (const Event& event : events) {
    columns.add_track(event.track);
    columns.add_type(event.type);
    columns.add_start_delta(event.startNs - previous.startNs);
    columns.add_duration(event.durationNs());
    columns.add_step_delta(event.step - previous.step);
    columns.add_correlation_delta(event.correlation - previous.correlation);
    columns.add_bytes(event.bytes);
    previous = event;
  }
  return columns;
}

std::vector<Event> unpackEvents(const wire::Events& columns) {
  // Anything within this bound can be added to or subtracted from anything else within it.
  constexpr std::int64_t kBound = std::int64_t{1} << 62;
  const auto sum = [](std::int64_t base, auto change) {
    std::int64_t result = 0;
    if (__builtin_add_overflow(base, change, &result) || result <= -kBound || result >= kBound) {
      throw engine::InputError("has an event at an impossible time");
    }
    return result;
  };
  std::vector<Event> events(columns.track_size());
  Event previous;
  for (int i = 0; i < columns.track_size(); ++i) {
    const std::int64_t start = sum(previous.startNs, columns.start_delta(i));
    previous = events[i] = {columns.track(i),
                            columns.type(i),
                            start,
                            sum(start, columns.duration(i)),
                            sum(previous.step, columns.step_delta(i)),
                            sum(previous.correlation, columns.correlation_delta(i)),
                            columns.bytes(i)};
  }
  return events;
}

}  // namespace isobar::profiler
