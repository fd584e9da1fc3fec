#include "profiler/trace/event_store.h"

#include <algorithm>

namespace isobar::profiler {

std::vector<EventStore::Stack>& EventStore::ownTracks() {
  if (tracks_.use_count() != 1)
    tracks_ = std::make_shared<std::vector<Stack>>(tracks_ ? *tracks_ : std::vector<Stack>());
  return *tracks_;
}

void EventStore::add(const Event& event) {
  const TimeSpan before = extent_.value_or(TimeSpan{event.startNs, event.endNs});
  extent_ = {std::min(before.startNs, event.startNs), std::max(before.endNs, event.endNs)};
  std::vector<Stack>& tracks = ownTracks();
  if (event.track >= tracks.size()) tracks.resize(event.track + 1);
  auto& [stack, lastStartNs, isInOrder] = tracks[event.track];
  if (std::exchange(lastStartNs, event.startNs) > event.startNs) isInOrder = false;
  const auto free = std::ranges::find_if(stack, [&](const Lane& lane) { return lane.accepts(event); });
  if (free == stack.end() && stack.size() == kMostLanes) {
    ++dropped_;
    return;
  }
  (free == stack.end() ? stack.emplace_back(event.track) : *free).append(event);
  if (++size_ > capacity_) dropOlderHalf();
}

void EventStore::restack() {
  for (Stack& stack : ownTracks()) {
    if (stack.isInOrder) continue;
    const Stack old = std::exchange(stack, {});
    std::vector<const Lane*> lanes;
    for (const Lane& lane : old.lanes) size_ -= lanes.emplace_back(&lane)->size();
    forEachInOrder(lanes, kAllTime, [this](const Event& event) {
      add(event);
      return true;
    });
  }
}

const std::vector<Lane>& EventStore::lanes(std::size_t track) const {
  static const std::vector<Lane> kNone;
  return tracks_ && track < tracks_->size() ? (*tracks_)[track].lanes : kNone;
}

std::vector<const Lane*> EventStore::allLanes() const {
  std::vector<const Lane*> all;
  for (std::size_t track = 0; tracks_ && track < tracks_->size(); ++track) {
    for (const Lane& lane : lanes(track)) all.push_back(&lane);
  }
  return all;
}

void EventStore::dropOlderHalf() {
  // One cut for all lanes, at the middle of the fullest, so that what is left is whole from that time on.
  const Lane& fullest = *std::ranges::max(allLanes(), {}, &Lane::size);
  const std::int64_t cutNs = fullest[fullest.size() / 2].endNs + 1;
  for (Stack& stack : *tracks_) {
    for (Lane& lane : stack.lanes) {
      const std::size_t gone = lane.dropEndedBefore(cutNs);
      size_ -= gone;
      dropped_ += gone;
    }
  }
}

void forEachInOrder(std::span<const Lane* const> lanes, TimeSpan span, const std::function<bool(const Event&)>& visit) {
  struct Cursor {
    TimeSpan next;
    std::size_t lane;
    std::size_t index;
    std::size_t last;
  };
  const auto isLater = [](const Cursor& a, const Cursor& b) {
    return std::tie(a.next.startNs, b.next.endNs, a.lane) > std::tie(b.next.startNs, a.next.endNs, b.lane);
  };
  std::vector<Cursor> heap;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const auto [first, last] = lanes[lane]->touching(span.startNs, span.endNs);
    if (first < last) heap.push_back({lanes[lane]->spans()[first], lane, first, last});
  }
  std::ranges::make_heap(heap, isLater);
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, isLater);
    Cursor& cursor = heap.back();
    if (!visit((*lanes[cursor.lane])[cursor.index])) return;
    if (++cursor.index == cursor.last) {
      heap.pop_back();
      continue;
    }
    cursor.next = lanes[cursor.lane]->spans()[cursor.index];
    std::ranges::push_heap(heap, isLater);
  }
}

}  // namespace isobar::profiler
