#include "profiler/trace/rank_merger.h"

#include <algorithm>
#include <unordered_map>

#include "profiler/trace/tracer.h"

namespace isobar::profiler {

/// Rank 0's steps stand for all. A lone thread's spans would only repeat its launches.
std::uint32_t RankMerger::trackOf(const wire::Track& track, int rank, bool hasOneThread) {
  constexpr int kOrdersInRank = 10000;
  const int order = kOrdersInRank * (rank + 1) + track.order();
  if (track.name() == kMessageTrackName) return builder_.track("Ranks", kMessageTrackName, kOrdersInRank);
  if (track.order() == 0) return rank == 0 ? builder_.stepTrack() : kLeftOut;
  if (track.order() == kCallingTrackOrder) return builder_.track("Ranks", rankTrackName(rank), order);
  if (track.name() == "Steps" || (hasOneThread && track.name() == "Thread 0")) return kLeftOut;
  std::string name = track.name();
  name.front() = static_cast<char>(std::tolower(name.front()));
  return builder_.track("Ranks", rankTrackName(rank) + ", " + name, order);
}

void RankMerger::add(std::span<const wire::Activity> activities, std::span<const std::int64_t> leadsNs) {
  const auto count = static_cast<int>(activities.size());
  ranks_.resize(count);
  std::vector<Event> messages;
  for (int rank = 0; rank < count; ++rank) {
    const wire::Activity& activity = activities[rank];
    Numbers& numbers = ranks_[rank];
    const bool hasOneThread = std::ranges::count(activity.new_tracks(), "Thread 1", &wire::Track::name) == 0;
    for (const wire::Track& track : activity.new_tracks()) numbers.tracks.push_back(trackOf(track, rank, hasOneThread));
    for (const wire::EventType& type : activity.new_types()) {
      numbers.types.push_back(builder_.type(type.kind(), type.name(), launchOf(type), rank, type.peer()));
    }
    builder_.addLost(activity.records_lost());
    for (Event event : unpackEvents(activity.events())) {
      event.track = numbers.tracks[event.track];
      event.type = numbers.types[event.type];
      event.startNs -= leadsNs[rank];
      event.endNs -= leadsNs[rank];
      if (event.correlation > 0) event.correlation = event.correlation * count + rank;
      if (event.track != kLeftOut) event.correlation < 0 ? messages.push_back(event) : builder_.add(event);
    }
  }
  // Between hosts, the clocks may be out by about a message's time. It still arrives after it leaves.
  std::unordered_map<std::int64_t, std::int64_t> sentNs;
  for (const Event& end : messages) {
    if (builder_.kindOf(end.type) == wire::EventType::SEND) sentNs[end.correlation] = end.startNs;
  }
  for (Event& end : messages) {
    if (builder_.kindOf(end.type) == wire::EventType::RECEIVE && sentNs.contains(end.correlation))
      end.startNs = end.endNs = std::max(end.startNs, sentNs[end.correlation] + 1);
    builder_.add(end);
  }
}

}  // namespace isobar::profiler
