#include "views/timeline/row_layout.h"

#include <algorithm>

#include "profiler/trace/names.h"
#include "profiler/trace/tracer.h"
#include "views/model/labels.h"

namespace isobar::views {

void RowLayout::addTrack(const profiler::Recording& recording, std::size_t track, profiler::TimeSpan view) {
  const bool isPinned = pinnedTracks.contains(track);
  const std::vector<profiler::Lane>& lanes = recording.events().lanes(track);
  firstRows_[track] = rows_.size();
  rows_.push_back({track, 0, isPinned});
  for (int lane = 1; lane < std::ssize(lanes) && !foldedTracks.contains(track); ++lane) {
    if (const auto [first, last] = lanes[lane].touching(view.startNs, view.endNs); first < last)
      rows_.push_back({track, lane, isPinned});
  }
}

void RowLayout::arrange(const profiler::Recording& recording, profiler::TimeSpan view, const QFontMetricsF& metrics,
                        double room) {
  const std::vector<wire::Track>& tracks = recording.totals().tracks();
  if (std::exchange(lineHeight_, metrics.height()) != lineHeight_ || firstRows_.size() != tracks.size()) {
    groups_ = recording.totals().groups();
    widestName_ = 0;
    for (const wire::Track& track : tracks)
      widestName_ = std::max(widestName_, metrics.horizontalAdvance(text(track.name()).left(60)));
  }
  firstRows_.assign(tracks.size(), SIZE_MAX);
  rows_.clear();
  messageTrack_.reset();
  for (const std::size_t track : pinnedTracks) {
    if (track < tracks.size()) addTrack(recording, track, view);
  }
  for (const auto& [name, members] : groups_) {
    const std::size_t heading = rows_.size();
    const bool isFolded = foldedGroups.contains(name);
    rows_.push_back({members.front(), kHeading});
    for (const std::size_t track : members) {
      if (recording.run().ranks() > 1 && tracks[track].name() == profiler::kMessageTrackName) {
        messageTrack_ = track;
      } else if (!pinnedTracks.contains(track)) {
        isFolded ? void(firstRows_[track] = heading) : addTrack(recording, track, view);
      }
    }
  }
  const auto isInView = [&](const wire::Samples& burst) {
    return burst.start_ns(0) < view.endNs && view.startNs < burst.end_ns(burst.end_ns_size() - 1);
  };
  if (!rows_.empty() && std::ranges::any_of(recording.findings().samples(), isInView)) {
    for (const int kind : {kOccupancyTrack, kDramTrack}) rows_.push_back({rows_.back().track, kind});
  }
  place(metrics, room, profiler::isProgramTrace(recording.run()));
}

/// A run's few rows share the room. A trace's many keep one height, so that they hold still as the view moves.
void RowLayout::place(const QFontMetricsF& metrics, double room, bool isDense) {
  const auto headings = static_cast<double>(std::ranges::count(rows_, kHeading, &Row::lane));
  const double headingHeight = std::ceil(metrics.height()) + 8;
  const double share = (room - headings * headingHeight) / std::max(1.0, static_cast<double>(rows_.size()) - headings);
  const double laneHeight =
      std::floor(isDense ? metrics.height() + 6 : std::clamp(share, 0.85 * metrics.height(), 4.5 * metrics.height()));
  double bottom = pinnedHeight_ = 0;
  for (Row& row : rows_) {
    row.top = bottom;
    bottom += row.height = row.lane == kHeading ? headingHeight : laneHeight;
    if (row.isPinned) pinnedHeight_ = bottom;
  }
  mostScroll_ = std::max(0.0, bottom - room);
  scroll = std::round(std::clamp(scroll, 0.0, mostScroll_));
  for (Row& row : rows_) row.top -= row.isPinned ? 0 : scroll;
}

const RowLayout::Row* RowLayout::rowAt(double y) const {
  const auto found =
      std::ranges::find_if(rows_, [y](const Row& row) { return y >= row.top && y < row.top + row.height; });
  return found == rows_.end() ? nullptr : &*found;
}

const RowLayout::Row* RowLayout::rowOf(std::size_t track, std::size_t lane) const {
  if (track >= firstRows_.size() || firstRows_[track] >= rows_.size()) return nullptr;
  const auto first = rows_.begin() + static_cast<std::ptrdiff_t>(firstRows_[track]);
  for (auto row = first; row != rows_.end() && row->track == track && row->lane >= 0; ++row) {
    if (std::cmp_equal(row->lane, lane)) return &*row;
  }
  return &*first;
}

}  // namespace isobar::views
