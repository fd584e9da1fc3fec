#include "profiler/trace/event_store.h"

#include <algorithm>

namespace isobar::profiler {

void EventStore::add(const Event& event) {
  const TimeSpan before = extent_.value_or(TimeSpan{event.startNs, event.endNs});
  extent_ = {std::min(before.startNs, event.startNs), std::max(before.endNs, event.endNs)};
  if (event.track >= tracks_.size()) tracks_.resize(event.track + 1);
  std::vector<Lane>& stack = tracks_[event.track];
  const auto free = std::ranges::find_if(stack, [&](const Lane& lane) { return lane.accepts(event); });
  if (free == stack.end() && stack.size() == kMostLanes) {
    ++dropped_;
    return;
  }
  (free == stack.end() ? stack.emplace_back(event.track) : *free).append(event);
  if (++size_ > capacity_) dropOlderHalf();
}

const std::vector<Lane>& EventStore::lanes(std::size_t track) const {
  static const std::vector<Lane> kNone;
  return track < tracks_.size() ? tracks_[track] : kNone;
}

void EventStore::dropOlderHalf() {
  // One cut for all lanes, at the middle of the fullest, so that what is left is whole from that time on.
  const Lane* fullest = nullptr;
  for (const auto& stack : tracks_) {
    for (const Lane& lane : stack) fullest = fullest && fullest->size() >= lane.size() ? fullest : &lane;
  }
  const std::int64_t cutNs = (*fullest)[fullest->size() / 2].endNs + 1;
  for (auto& stack : tracks_) {
    for (Lane& lane : stack) {
      const std::size_t gone = lane.dropEndedBefore(cutNs);
      size_ -= gone;
      dropped_ += gone;
    }
  }
}

}  // namespace isobar::profiler
