#include "views/timeline/lane_layer.h"

#include <numeric>
#include <unordered_map>

#include "profiler/trace/rank_merger.h"
#include "profiler/trace/rank_totals.h"
#include "profiler/trace/tracer.h"
#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

constexpr double kGap = 3;

}  // namespace

void LaneLayer::arrange() {
  const profiler::Recording& recording = model_.recording();
  const std::vector<wire::Track>& tracks = recording.totals().tracks();
  std::vector<std::size_t> order(tracks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t track) { return tracks[track].order(); });

  rows_.clear();
  messageTrack_.reset();
  const QFontMetricsF metrics(mParentPlot->font());
  double widestName = 0;
  int headings = 0;
  for (const std::size_t track : order) {
    if (recording.run().ranks() > 1 && tracks[track].name() == profiler::kMessageTrackName) {
      messageTrack_ = track;
      continue;
    }
    if (rows_.empty() || tracks[rows_.back().track].group() != tracks[track].group()) {
      rows_.push_back({track, kHeading});
      ++headings;
    }
    widestName = std::max(widestName, metrics.horizontalAdvance(text(tracks[track].name())));
    const std::vector<profiler::Lane>& lanes = recording.events().lanes(track);
    rows_.push_back({track, 0});
    for (int lane = 1; lane < std::ssize(lanes); ++lane) {
      const auto [first, last] =
          lanes[lane].touching(std::llround(axis().range().lower), std::llround(axis().range().upper));
      if (first < last) rows_.push_back({track, lane});
    }
  }
  const auto isInView = [this](const wire::Samples& burst) {
    return burst.start_ns(0)<axis().range().upper&& * burst.end_ns().rbegin()> axis().range().lower;
  };
  if (!rows_.empty() && std::ranges::any_of(recording.findings().samples(), isInView)) {
    for (const int kind : {kOccupancyTrack, kDramTrack}) rows_.push_back({rows_.back().track, kind});
  }
  const int axisHeight = static_cast<int>(2 * metrics.height()) + 18;
  mParentPlot->axisRect()->setMargins(
      {static_cast<int>(std::min(widestName, 11 * metrics.height())) + 22, 4, 10, axisHeight});

  const double room = mParentPlot->height() - axisHeight - 4;
  const double headingHeight = metrics.height() + 8;
  const double share = (room - headings * headingHeight) / std::max<double>(1, std::ssize(rows_) - headings);
  const double laneHeight = std::floor(std::clamp(share, 0.85 * metrics.height(), 4.5 * metrics.height()));
  contentHeight_ = 0;
  for (Row& row : rows_) {
    row.top = contentHeight_;
    contentHeight_ += row.height = row.lane == kHeading ? headingHeight : laneHeight;
  }
  scroll_ = std::clamp(scroll_, 0.0, std::max(0.0, contentHeight_ - room));
}

bool LaneLayer::scroll(int pixels) {
  scroll_ += pixels;
  return contentHeight_ > mParentPlot->axisRect()->height();
}

const profiler::Lane* LaneLayer::laneOf(const Row& row) const {
  const std::vector<profiler::Lane>& lanes = model_.recording().events().lanes(row.track);
  return row.lane >= 0 && row.lane < std::ssize(lanes) ? &lanes[row.lane] : nullptr;
}

QRectF LaneLayer::bandOf(const Row& row) const {
  const QRect area = mParentPlot->axisRect()->rect();
  return {1.0 * area.left(), area.top() + row.top - scroll_, 1.0 * area.width(), row.height - kGap};
}

QColor LaneLayer::colourOf(const wire::EventType& type) const {
  switch (type.kind()) {
    case wire::EventType::KERNEL:
    case wire::EventType::THREAD_SPAN:
      return profiler::isPacking(type) ? kPackingColour : kernelColour(model_.recording(), type.name());
    case wire::EventType::WAIT:
      return kWaitingColour;
    case wire::EventType::COPY:
    case wire::EventType::MEMSET:
      return type.name() == "Copy to host" ? 0xb59468 : 0xd9c3a5;
    case wire::EventType::API_CALL:
      return 0x98a4b5;
    default:
      return 0xc5ccd6;
  }
}

void LaneLayer::draw(QCPPainter* painter) {
  const std::vector<wire::Track>& tracks = model_.recording().totals().tracks();
  const QRect area = mParentPlot->axisRect()->rect();
  painter->setClipRect(0, area.top(), mParentPlot->width(), area.height());
  bool hasMarks = false;
  for (const Row& row : rows_) {
    const QRectF band = bandOf(row);
    if (row.track >= tracks.size() || band.bottom() < area.top() || band.top() > area.bottom()) continue;
    QFont font = mParentPlot->font();
    font.setBold(row.lane == kHeading);
    painter->setFont(font);
    painter->setPen(colour(row.lane == kHeading ? QPalette::Text : QPalette::PlaceholderText));
    if (row.lane == kHeading) {
      const QRectF heading(0, band.top(), mParentPlot->width(), band.height());
      painter->fillRect(heading, colour(QPalette::AlternateBase));
      painter->drawText(heading.adjusted(8, 0, 0, 0), Qt::AlignVCenter, text(tracks[row.track].group()));
    } else if (row.lane < 0) {
      drawSamples(*painter, row);
    } else if (row.lane == 0) {
      painter->drawText(QRectF(14, band.top(), band.left() - 18, band.height()), Qt::AlignVCenter,
                        text(tracks[row.track].name()));
    }
    if (const profiler::Lane* lane = laneOf(row)) hasMarks = drawLane(*painter, *lane, band) || hasMarks;
  }
  drawMessages(*painter);
  drawCursor(*painter);
  if (hasMarks) return;
  painter->setFont(mParentPlot->font());
  painter->setPen(colour(QPalette::PlaceholderText));
  painter->drawText(area.adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, emptyText());
}

QString LaneLayer::emptyText() const {
  const profiler::Recording& recording = model_.recording();
  if (!recording.hasRun()) return tr("Kernels appear here as a run goes. Start one, or open a capture.");
  if (!recording.run().why_untraced().empty())
    return tr("This run is not traced. ") + text(recording.run().why_untraced());
  if (recording.steps().runs().empty()) return tr("No step has run yet.");
  const auto stepAt = [&](double ns) { return recording.steps().stepAt(std::llround(ns)); };
  return stepAt(axis().range().lower) != stepAt(axis().range().upper)
             ? tr("Only totals were kept for this part of the run.")
             : tr("Nothing ran here. Press F to see the whole run.");
}

bool LaneLayer::drawLane(QPainter& painter, const profiler::Lane& lane, const QRectF& band) const {
  const QCPRange range = axis().range();
  const auto pixelNs = std::max<std::int64_t>(1, std::llround(range.size() / band.width()));
  const std::vector<profiler::Slice> slices =
      lane.slices(std::llround(range.lower), std::llround(range.upper), pixelNs);
  const wire::KernelInfo* selected = model_.selectedKernel();
  const QFontMetrics metrics = painter.fontMetrics();
  for (const profiler::Slice& slice : slices) {
    const profiler::Event event = lane[slice.longest];
    const wire::EventType& type = model_.recording().totals().types()[event.type];
    const double left = std::floor(std::max(axis().coordToPixel(slice.startNs), band.left()));
    const double width = std::floor(std::min(axis().coordToPixel(slice.endNs), band.right())) - left;
    const QRectF mark(left, band.top(), std::max(1.0, width > 3 ? width - 1 : width), band.height());
    const bool isGap = type.kind() == wire::EventType::GAP;
    painter.fillRect(mark, isGap ? QBrush(colour(QPalette::Mid), Qt::BDiagPattern) : QBrush(colourOf(type)));

    if (event == highlighted_) {
      painter.setPen(QPen(colour(QPalette::Text), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
      painter.setBrush(Qt::NoBrush);
      painter.drawRect(mark);
    } else if (selected && type.kind() == wire::EventType::KERNEL && type.name() == selected->name()) {
      painter.fillRect(mark.adjusted(0, mark.height() - 3, 0, 0), colour(QPalette::Text));
    }
    if (mark.width() < 4 * metrics.averageCharWidth() + 6 || mark.height() < 0.7 * metrics.height()) continue;
    QString label = text(type.name());
    if (type.kind() == wire::EventType::RANGE && event.step > 0) label += " " + QString::number(event.step);
    const int room = static_cast<int>(mark.width()) - 6;
    label = metrics.elidedText(label, Qt::ElideRight, room);
    const QString duration = durationLabel(event.durationNs());
    if (mark.height() > 2.3 * metrics.height() && metrics.horizontalAdvance(duration) <= room) label += "\n" + duration;
    painter.setPen(isGap ? colour(QPalette::Text) : kInkOnColour);
    painter.drawText(mark.adjusted(4, 0, 0, 0), Qt::AlignVCenter, label);
  }
  return !slices.empty();
}

void LaneLayer::drawSamples(QPainter& painter, const Row& row) const {
  const bool isOccupancy = row.lane == kOccupancyTrack;
  const QRectF band = bandOf(row);
  std::vector<std::pair<QRectF, double>> bars;
  double peak = 0;
  for (const wire::Samples& burst : model_.recording().findings().samples()) {
    for (int i = 0; i < burst.start_ns_size(); ++i) {
      const QRectF box = band
                         & QRectF(QPointF(axis().coordToPixel(burst.start_ns(i)), band.top()),
                                  QPointF(axis().coordToPixel(burst.end_ns(i)), band.bottom()));
      const double value =
          isOccupancy ? burst.occupancy(i) : burst.dram_bytes(i) / (burst.end_ns(i) - 1.0 * burst.start_ns(i));
      if (box.isEmpty() || !std::isfinite(value)) continue;
      bars.emplace_back(box, value);
      peak = std::max(peak, value);
    }
  }
  const double top = isOccupancy ? 1 : niceCeiling(std::max(peak, 1.0));
  painter.drawText(QRectF(14, band.top(), band.left() - 18, band.height()), Qt::AlignVCenter,
                   isOccupancy ? tr("Occupancy") : tr("DRAM"));
  for (const auto& [box, value] : bars)
    painter.fillRect(box.adjusted(0, box.height() * (1 - std::min(value / top, 1.0)), 1, 0),
                     colour(QPalette::Highlight));
  painter.setPen(colour(QPalette::Text));
  painter.drawText(band.adjusted(2, 0, 0, 0), Qt::AlignLeft | Qt::AlignTop,
                   isOccupancy ? tr("top: 100%") : tr("top: %1 GB/s").arg(numberLabel(top)));
}

/// Only while there are few enough to tell apart.
void LaneLayer::drawMessages(QPainter& painter) const {
  if (!messageTrack_) return;
  const profiler::Recording& recording = model_.recording();
  const QRect area = mParentPlot->axisRect()->rect();
  const QCPRange range = axis().range();
  std::unordered_map<QString, double> heights;
  for (const Row& row : rows_) {
    if (row.lane == 0 && row.track < recording.totals().tracks().size())
      heights[text(recording.totals().tracks()[row.track].name())] = bandOf(row).center().y();
  }
  std::unordered_map<std::int64_t, std::array<std::optional<QPointF>, 2>> messages;
  for (const profiler::Lane& lane : recording.events().lanes(*messageTrack_)) {
    const auto [first, last] =
        lane.touching(std::llround(range.lower - range.size()), std::llround(range.upper + range.size()));
    if (last - first > 8U * area.width()) return;
    for (std::size_t index = first; index < last; ++index) {
      const profiler::Event end = lane[index];
      const wire::EventType& type = recording.totals().types()[end.type];
      const auto height = heights.find(text(profiler::rankTrackName(type.rank())));
      if (height != heights.end())
        messages[end.correlation][type.kind() == wire::EventType::SEND ? 0 : 1] =
            QPointF(axis().coordToPixel(end.startNs), height->second);
    }
  }
  QColor ink = colour(QPalette::Text);
  ink.setAlphaF(messages.size() > 300 ? 0.55F : 0.85F);
  painter.save();
  painter.setClipRect(area);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(ink, lineWeight(*mParentPlot)));
  painter.setBrush(ink);
  for (const auto& [number, ends] : messages) {
    const auto& [from, to] = ends;
    if (!from || !to) continue;
    const QLineF back = QLineF(*to, *from).unitVector();
    const QPointF along(back.dx(), back.dy());
    const QPointF across(along.y(), -along.x());
    painter.drawLine(*from, *to);
    painter.drawPolygon(QPolygonF{*to, *to + 6 * along + 2 * across, *to + 6 * along - 2 * across});
  }
  painter.restore();
}

void LaneLayer::drawCursor(QPainter& painter) const {
  const std::optional<std::int64_t> cursor = model_.cursorNs();
  if (!cursor || !axis().range().contains(*cursor)) return;
  const QRect area = mParentPlot->axisRect()->rect();
  const double x = std::round(axis().coordToPixel(*cursor));
  painter.fillRect(QRectF(x - 1, area.top(), 2, area.height()), colour(QPalette::LinkVisited));
  const QString moment = momentLabel(model_.recording().run(), model_.shownStep());
  painter.setFont(mParentPlot->font());
  QRectF flag(x, area.top(), painter.fontMetrics().horizontalAdvance(moment) + 12, painter.fontMetrics().height() + 5);
  if (flag.right() > area.right()) flag.moveRight(x);
  painter.fillRect(flag, colour(QPalette::LinkVisited));
  painter.setPen(colour(QPalette::Base));
  painter.drawText(flag, Qt::AlignCenter, moment);
}

std::optional<LaneLayer::Hit> LaneLayer::hitAt(QPointF point) const {
  if (!mParentPlot->axisRect()->rect().contains(point.toPoint())) return std::nullopt;
  const auto row = std::ranges::find_if(rows_, [&](const Row& candidate) { return bandOf(candidate).contains(point); });
  const profiler::Lane* lane = row == rows_.end() ? nullptr : laneOf(*row);
  if (!lane) return std::nullopt;
  // The pixel itself comes first; failing that, a mark a few pixels away is what was meant.
  for (const double reach : {0.5, 3.0}) {
    const auto [first, last] = lane->touching(std::llround(axis().pixelToCoord(point.x() - reach)),
                                              std::llround(axis().pixelToCoord(point.x() + reach)));
    if (first < last) return Hit{(*lane)[lane->longest(first, last)], last - first};
  }
  return std::nullopt;
}

}  // namespace isobar::views
