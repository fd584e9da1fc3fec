#pragma once

#include <QFontMetricsF>
#include <set>

#include "profiler/trace/recording.h"

namespace isobar::views {

/// Which rows the timeline has, and where. Pinned rows stay at the top while the others scroll.
class RowLayout {
 public:
  /// Lanes are named by index, because the recording may have grown since the rows were arranged.
  struct Row {
    std::size_t track;  ///< Of a heading, the group's first.
    int lane;           ///< Or one of the constants below.
    bool isPinned = false;
    double top = 0;  ///< From the top of the plot's area, as scrolled.
    double height = 0;
  };

  static constexpr int kHeading = -1;
  static constexpr int kOccupancyTrack = -2;
  static constexpr int kDramTrack = -3;

  /// A stacked lane has a row only while it holds something in view.
  void arrange(const profiler::Recording& recording, profiler::TimeSpan view, const QFontMetricsF& metrics,
               double room);

  const std::vector<Row>& rows() const { return rows_; }
  const Row* rowAt(double y) const;
  /// Where a lane is drawn; or its track's top lane, or its group's heading, if that is folded.
  const Row* rowOf(std::size_t track, std::size_t lane) const;
  double pinnedHeight() const { return pinnedHeight_; }
  double widestName() const { return widestName_; }
  std::optional<std::size_t> messageTrack() const { return messageTrack_; }

  double scroll = 0;
  double mostScroll() const { return mostScroll_; }

  std::set<std::string> foldedGroups;
  std::set<std::size_t> foldedTracks;  ///< They show only their top lane.
  std::set<std::size_t> pinnedTracks;

 private:
  void addTrack(const profiler::Recording& recording, std::size_t track, profiler::TimeSpan view);
  void place(const QFontMetricsF& metrics, double room, bool isDense);

  std::vector<profiler::TrackGroup> groups_;
  std::vector<std::size_t> firstRows_;  // By track.
  std::vector<Row> rows_;
  std::optional<std::size_t> messageTrack_;
  double lineHeight_ = 0;
  double widestName_ = 0;
  double pinnedHeight_ = 0;
  double mostScroll_ = 0;
};

}  // namespace isobar::views
