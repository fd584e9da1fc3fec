#include "views/timeline/arrows.h"

#include <unordered_map>

#include "profiler/trace/names.h"
#include "profiler/trace/rank_merger.h"
#include "views/style/theme.h"
#include "views/timeline/lane_layer.h"

namespace isobar::views {
namespace {

void drawArrowLines(QPainter& painter, const std::vector<QLineF>& arrows, QColor ink, float opacity, double weight) {
  ink.setAlphaF(opacity);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(ink, weight));
  painter.setBrush(ink);
  const QRectF reach = painter.clipBoundingRect().adjusted(-10, -10, 10, 10);
  for (QLineF arrow : arrows) {
    // An end may lie millions of pixels away.
    const QLineF whole = arrow;
    if (std::max(whole.x1(), whole.x2()) < reach.left() || std::min(whole.x1(), whole.x2()) > reach.right()
        || whole.isNull())
      continue;
    const auto near = [&](QPointF end) {
      const double x = std::clamp(end.x(), reach.left(), reach.right());
      return x == end.x() ? end : whole.pointAt((x - whole.x1()) / whole.dx());
    };
    arrow.setPoints(near(whole.p1()), near(whole.p2()));
    const QPointF along = (whole.p1() - whole.p2()) / whole.length();
    const QPointF across(along.y(), -along.x());
    painter.drawLine(arrow);
    painter.drawPolygon(
        QPolygonF{arrow.p2(), arrow.p2() + 6 * along + 2 * across, arrow.p2() + 6 * along - 2 * across});
  }
  painter.restore();
}

std::vector<QLineF> messageArrows(const LaneLayer& lanes, std::size_t track) {
  const profiler::Recording& recording = lanes.recording();
  const auto [fromNs, toNs] = lanes.view();
  std::unordered_map<std::string, double> heights;
  for (const LaneLayer::Row& row : lanes.layout.rows()) {
    if (row.lane == 0 && row.track < recording.totals().tracks().size())
      heights[recording.totals().tracks()[row.track].name()] = lanes.bandOf(row).center().y();
  }
  std::unordered_map<std::int64_t, std::array<std::optional<QPointF>, 2>> messages;
  for (const profiler::Lane& lane : recording.events().lanes(track)) {
    const auto [first, last] = lane.touching(fromNs - (toNs - fromNs), toNs + (toNs - fromNs));
    if (last - first > 8U * lanes.axis().axisRect()->width()) return {};
    for (std::size_t index = first; index < last; ++index) {
      const profiler::Event end = lane[index];
      const wire::EventType& type = recording.totals().types()[end.type];
      const auto height = heights.find(profiler::rankTrackName(type.rank()));
      if (height != heights.end())
        messages[end.correlation][type.kind() == wire::EventType::SEND ? 0 : 1] =
            QPointF(lanes.axis().coordToPixel(end.startNs), height->second);
    }
  }
  std::vector<QLineF> arrows;
  for (const auto& [number, ends] : messages) {
    if (ends[0] && ends[1]) arrows.emplace_back(*ends[0], *ends[1]);
  }
  return arrows;
}

constexpr std::size_t kMostLaunchArrows = 48;

std::vector<std::int64_t> workInView(const LaneLayer& lanes) {
  std::vector<std::int64_t> correlations;
  const auto isWork = [&](std::uint32_t type) {
    return profiler::isDeviceWork(lanes.recording().totals().types()[type].kind());
  };
  for (const LaneLayer::Row& row : lanes.layout.rows()) {
    const profiler::Lane* lane = lanes.isOnScreen(row) ? lanes.laneOf(row) : nullptr;
    if (!lane) continue;
    const auto [first, last] = lane->touching(lanes.view().startNs, lanes.view().endNs);
    for (std::size_t index = first; index < std::min(last, first + kMostLaunchArrows + 1); ++index) {
      if (isWork(lane->types()[index])) correlations.push_back((*lane)[index].correlation);
    }
    if (correlations.size() > kMostLaunchArrows) return {};
  }
  return correlations;
}

std::vector<QLineF> launchArrows(const LaneLayer& lanes, const std::vector<profiler::LaunchLink>& links) {
  std::vector<QLineF> arrows;
  for (const auto& [call, work] : links) {
    const LaneLayer::Row* from = lanes.layout.rowOf(call.track, call.lane);
    const LaneLayer::Row* to = lanes.layout.rowOf(work.track, work.lane);
    if (!from || !to || arrows.size() == kMostLaunchArrows) continue;
    arrows.emplace_back(lanes.axis().coordToPixel(call.startNs), lanes.bandOf(*from).center().y(),
                        lanes.axis().coordToPixel(work.startNs),
                        from->top > to->top ? lanes.bandOf(*to).bottom() : lanes.bandOf(*to).top());
  }
  return arrows;
}

}  // namespace

void drawArrows(QPainter& painter, const LaneLayer& lanes, const QColor& ink, bool showsEveryLaunch) {
  const double weight = lineWeight(*lanes.parentPlot());
  if (const std::optional<std::size_t> track = lanes.layout.messageTrack()) {
    const std::vector<QLineF> arrows = messageArrows(lanes, *track);
    drawArrowLines(painter, arrows, ink, arrows.size() > 300 ? 0.55F : 0.85F, weight);
  }
  if (const auto inView = showsEveryLaunch ? workInView(lanes) : std::vector<std::int64_t>(); !inView.empty()) {
    std::vector<profiler::LaunchLink> links = profiler::launchLinks(lanes.recording(), inView);
    // One call launches all of a graph.
    std::erase_if(links, [view = lanes.view()](const profiler::LaunchLink& link) {
      return link.work.startNs < view.startNs || link.work.startNs > view.endNs;
    });
    drawArrowLines(painter, launchArrows(lanes, links), ink, 0.45F, weight);
  }
  if (!lanes.highlighted || lanes.highlighted->event.correlation <= 0) return;
  const profiler::EventPlace place = lanes.highlighted->place;
  std::vector<profiler::LaunchLink> links =
      profiler::launchLinks(lanes.recording(), {lanes.highlighted->event.correlation});
  std::erase_if(links, [&](const profiler::LaunchLink& link) { return link.call != place && link.work != place; });
  drawArrowLines(painter, launchArrows(lanes, links), ink, 1, 1.5 * weight);
}

}  // namespace isobar::views
