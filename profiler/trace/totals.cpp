#include "profiler/trace/totals.h"

#include <algorithm>
#include <numeric>

#include "engine/core/error.h"

namespace isobar::profiler {
namespace {

void validate(const wire::Activity& activity, std::size_t tracks, std::size_t types) {
  const wire::Events& events = activity.events();
  for (const int size : {events.type_size(), events.start_delta_size(), events.duration_size(),
                         events.step_delta_size(), events.correlation_delta_size(), events.bytes_size()}) {
    if (size != events.track_size()) throw engine::InputError("has event columns of different lengths");
  }
  const auto undeclaredType = [&](std::size_t type) { return type >= types; };
  if (std::ranges::any_of(events.track(), [&](std::size_t track) { return track >= tracks; })
      || std::ranges::any_of(events.type(), undeclaredType)
      || std::ranges::any_of(activity.totals(), undeclaredType, &wire::TypeTotal::type)) {
    throw engine::InputError("has an event whose track or type it never declared");
  }
}

}  // namespace

void Tally::add(const Tally& other) {
  count += other.count;
  totalNs += other.totalNs;
  minNs = std::min(minNs, other.minNs);
  maxNs = std::max(maxNs, other.maxNs);
  bytes += other.bytes;
  recentNs.insert(recentNs.end(), other.recentNs.begin(), other.recentNs.end());
  if (recentNs.size() > kRecent) recentNs.erase(recentNs.begin(), recentNs.end() - kRecent);
}

double Tally::typicalNs() const {
  if (recentNs.empty()) return meanNs();
  std::vector<std::uint64_t> sorted = recentNs;
  const auto middle = sorted.begin() + (std::ssize(sorted) - 1) / 2;
  std::ranges::nth_element(sorted, middle);
  return static_cast<double>(*middle);
}

wire::TypeTotal Tally::toWire(std::uint32_t type) const {
  wire::TypeTotal total;
  total.set_type(type);
  total.set_count(count);
  total.set_total_ns(totalNs);
  total.set_min_ns(minNs);
  total.set_max_ns(maxNs);
  total.set_bytes(bytes);
  total.mutable_recent_ns()->Add(recentNs.end() - std::min<std::ptrdiff_t>(std::ssize(recentNs), kRecent),
                                 recentNs.end());
  return total;
}

void Totals::add(const wire::Activity& activity) {
  validate(activity, tracks_.size() + activity.new_tracks_size(), types_.size() + activity.new_types_size());
  tracks_.insert(tracks_.end(), activity.new_tracks().begin(), activity.new_tracks().end());
  for (const wire::EventType& type : activity.new_types()) {
    if (type.kind() == wire::EventType::KERNEL) kernelTypes_[type.name()].push_back(types_.size());
    types_.push_back(type);
  }
  tallies_.resize(types_.size());
  for (const wire::TypeTotal& total : activity.totals()) {
    tallies_[total.type()].add({total.count(),
                                total.total_ns(),
                                total.min_ns(),
                                total.max_ns(),
                                total.bytes(),
                                {total.recent_ns().begin(), total.recent_ns().end()}});
  }
  for (const wire::StepTotal& step : activity.steps()) steps_ += step.count();
  recordsLost_ += activity.records_lost();
  eventsOmitted_ += activity.events_omitted();
}

std::vector<TrackGroup> Totals::groups() const {
  std::vector<std::size_t> order(tracks_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [this](std::size_t track) { return tracks_[track].order(); });
  std::vector<TrackGroup> groups;
  std::map<std::string_view, std::size_t> places;
  for (const std::size_t track : order) {
    const auto [place, isNew] = places.try_emplace(tracks_[track].group(), groups.size());
    if (isNew) groups.push_back({tracks_[track].group()});
    groups[place->second].tracks.push_back(track);
  }
  return groups;
}

Tally Totals::ofKind(wire::EventType::Kind kind) const {
  Tally sum;
  for (std::size_t type = 0; type < types_.size(); ++type) {
    if (types_[type].kind() == kind) sum.add(tallies_[type]);
  }
  return sum;
}

Tally Totals::ofKernel(const std::string& name) const {
  Tally sum;
  for (const std::uint32_t type : typesOfKernel(name)) sum.add(tallies_[type]);
  return sum;
}

std::vector<NamedTally> Totals::kernels() const {
  std::vector<NamedTally> sorted;
  sorted.reserve(kernelTypes_.size());
  for (const auto& [name, types] : kernelTypes_) sorted.push_back({name, ofKernel(name)});
  std::ranges::stable_sort(sorted, std::greater(), [](const NamedTally& kernel) { return kernel.tally.totalNs; });
  return sorted;
}

std::span<const std::uint32_t> Totals::typesOfKernel(const std::string& name) const {
  const auto found = kernelTypes_.find(name);
  return found == kernelTypes_.end() ? std::span<const std::uint32_t>() : found->second;
}

void omitEvents(wire::Activity& activity) {
  activity.set_events_omitted(activity.events_omitted() + activity.events().track_size());
  activity.clear_events();
}

}  // namespace isobar::profiler
