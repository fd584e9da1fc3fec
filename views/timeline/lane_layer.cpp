#include "views/timeline/lane_layer.h"

#include <future>

#include "views/model/labels.h"
#include "views/style/theme.h"
#include "views/timeline/arrows.h"

namespace isobar::views {
namespace {

constexpr double kGap = 3;
constexpr double kNameLeft = 18;

QRgb faded(QRgb ink, QRgb ground) { return 0xff000000 | (((ink & 0xfcfcfc) >> 2) + 3 * ((ground & 0xfcfcfc) >> 2)); }

/// Points down while what it stands for is unfolded.
void drawFoldSign(QPainter& painter, QPointF centre, bool isFolded) {
  const QPolygonF corners = isFolded ? QPolygonF{{-2, -4}, {3, 0}, {-2, 4}} : QPolygonF{{-4, -2}, {4, -2}, {0, 3}};
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(painter.pen().color());
  painter.setPen(Qt::NoPen);
  painter.drawPolygon(corners.translated(centre));
  painter.restore();
}

}  // namespace

void LaneLayer::reset() {
  layout = {};
  styles_ = {};
  highlighted.reset();
  matches.clear();
}

void LaneLayer::arrange() {
  const QFontMetricsF metrics(mParentPlot->font());
  const int axisHeight = static_cast<int>(2 * metrics.height()) + 18;
  layout.arrange(recording(), view(), metrics, mParentPlot->height() - axisHeight - 4);
  const double names = std::min(layout.widestName(), (model_.isTrace() ? 13 : 11) * metrics.height());
  mParentPlot->axisRect()->setMargins(
      {static_cast<int>(kNameLeft + names) + (model_.isTrace() ? 22 : 8), 4, 10, axisHeight});
}

const profiler::Lane* LaneLayer::laneOf(const Row& row) const {
  const std::vector<profiler::Lane>& lanes = recording().events().lanes(row.track);
  return row.lane >= 0 && row.lane < std::ssize(lanes) ? &lanes[row.lane] : nullptr;
}

QRectF LaneLayer::bandOf(const Row& row) const {
  const QRect area = mParentPlot->axisRect()->rect();
  return {1.0 * area.left(), area.top() + row.top, 1.0 * area.width(), row.height - kGap};
}

QRectF LaneLayer::pinOf(const Row& row) const {
  return {bandOf(row).left() - 19, bandOf(row).center().y() - 8, 16, 16};
}

bool LaneLayer::isOnScreen(const Row& row) const {
  return row.track < recording().totals().tracks().size() && row.top < mParentPlot->axisRect()->height()
         && (row.isPinned || row.top + row.height > layout.pinnedHeight());
}

/// In a large trace this waits mostly for memory, so a second thread takes every other row.
std::vector<LaneLayer::SlicedRow> LaneLayer::sliceRows() const {
  std::vector<SlicedRow> rows;
  for (const Row& row : layout.rows()) {
    if (isOnScreen(row)) rows.push_back({&row});
  }
  const std::int64_t pixelNs =
      std::max<std::int64_t>(1, std::llround(axis().range().size() / std::max(1, mParentPlot->axisRect()->width())));
  const auto sliceFrom = [&, span = view()](std::size_t first) {
    for (std::size_t index = first; index < rows.size(); index += 2) {
      if (const profiler::Lane* lane = laneOf(*rows[index].row))
        rows[index].slices = lane->slices(span.startNs, span.endNs, pixelNs);
    }
  };
  std::future<void> others = std::async(model_.isTrace() ? std::launch::async : std::launch::deferred, sliceFrom, 1);
  sliceFrom(0);
  others.get();
  return rows;
}

void LaneLayer::draw(QCPPainter* painter) {
  const QRect area = mParentPlot->axisRect()->rect();
  const QRect whole(0, area.top(), mParentPlot->width(), area.height());
  const int pinned = qRound(layout.pinnedHeight());
  styles_.suit(recording(), mParentPlot->font(), mParentPlot->bufferDevicePixelRatio());
  bool hasMarks = !layout.foldedGroups.empty();
  for (const auto& [shown, slices] : sliceRows()) {
    const Row& row = *shown;
    painter->setClipRect(whole.adjusted(0, row.isPinned ? 0 : pinned, 0, 0));
    if (row.lane <= 0) drawName(*painter, row);
    if (!slices.empty()) drawLane(*painter, *laneOf(row), slices, bandOf(row));
    hasMarks = hasMarks || !slices.empty();
  }
  painter->setClipRect(whole);
  if (pinned > 0) painter->fillRect(QRect(0, area.top() + pinned - 2, whole.width(), 1), colour(QPalette::Link));
  painter->setClipRect(area);
  drawHighlight(*painter);
  drawArrows(*painter, *this, colour(QPalette::Text), showsLaunches && model_.isTrace());
  drawCursor(*painter);
  drawRuler(*painter);
  if (hasMarks) return;
  painter->setPen(colour(QPalette::PlaceholderText));
  painter->drawText(area.adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, emptyText());
}

void LaneLayer::drawName(QPainter& painter, const Row& row) const {
  const wire::Track& track = recording().totals().tracks()[row.track];
  const QRectF band = bandOf(row);
  const bool isHeading = row.lane == RowLayout::kHeading;
  QFont font = mParentPlot->font();
  font.setBold(isHeading);
  painter.setFont(font);
  painter.setPen(colour(isHeading ? QPalette::Text : QPalette::PlaceholderText));
  if (row.lane < RowLayout::kHeading) return drawSamples(painter, row);
  const bool hasPin = !isHeading && (row.isPinned || hovered == row.track);
  const QRectF box(kNameLeft, band.top(), (isHeading ? band.right() : band.left()) - kNameLeft - (hasPin ? 20 : 2),
                   band.height());
  if (isHeading)
    painter.fillRect(QRectF(0, band.top(), mParentPlot->width(), band.height()), colour(QPalette::AlternateBase));
  painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine,
                   painter.fontMetrics().elidedText(text(isHeading ? track.group() : track.name()), Qt::ElideMiddle,
                                                    qCeil(box.width())));
  if (isHeading || recording().events().lanes(row.track).size() > 1)
    drawFoldSign(painter, {9, band.center().y()},
                 isHeading ? layout.foldedGroups.contains(track.group()) : layout.foldedTracks.contains(row.track));
  if (hasPin)
    themedIcon("pin").paint(&painter, pinOf(row).toRect().adjusted(1, 1, -1, -1), Qt::AlignCenter,
                            row.isPinned ? QIcon::Normal : QIcon::Disabled);
  painter.setFont(mParentPlot->font());
}

QString LaneLayer::emptyText() const {
  const profiler::Recording& recording = model_.recording();
  if (!recording.hasRun()) return tr("Kernels appear here as a run goes. Start one, or open a capture.");
  if (model_.isTrace())
    return recording.events().size() == 0 ? tr("This trace has no events.")
                                          : tr("Nothing is drawn here. Press F to see the whole trace.");
  if (!recording.run().why_untraced().empty())
    return tr("This run is not traced. ") + text(recording.run().why_untraced());
  if (recording.steps().runs().empty()) return tr("No step has run yet.");
  const auto stepAt = [&](double ns) { return recording.steps().stepAt(std::llround(ns)); };
  return stepAt(axis().range().lower) != stepAt(axis().range().upper)
             ? tr("Only totals were kept for this part of the run.")
             : tr("Nothing ran here. Press F to see the whole run.");
}

/// The marks go into one line of pixels, which is then stretched to the band's height.
void LaneLayer::drawLane(QPainter& painter, const profiler::Lane& lane, std::span<const profiler::Slice> slices,
                         const QRectF& band) {
  const QCPRange range = axis().range();
  const int width = std::max(1, static_cast<int>(band.width()));
  QImage lines(width, 2, QImage::Format_ARGB32_Premultiplied);
  lines.fill(0);
  auto* marks = reinterpret_cast<QRgb*>(lines.scanLine(0));
  auto* underlines = reinterpret_cast<QRgb*>(lines.scanLine(1));
  const std::span<const std::uint32_t> selected =
      recording().totals().typesOfKernel(model_.selectedKernel() ? model_.selectedKernel()->name() : "");
  const QRgb ground = colour(QPalette::Base).rgb();
  const QRgb ink = colour(QPalette::Text).rgb();
  const double leastLabelled = 4 * painter.fontMetrics().averageCharWidth() + 6;
  const auto pixelOf = [&, scale = width / range.size()](std::int64_t ns) {
    return static_cast<int>(std::clamp((static_cast<double>(ns) - range.lower) * scale, 0.0, 1.0 * width));
  };
  std::vector<std::pair<std::size_t, QRectF>> wide;
  bool hasUnderlines = false;
  for (const profiler::Slice& slice : slices) {
    const std::uint32_t type = slice.type;
    const int left = std::min(pixelOf(slice.startNs), width - 1);
    const int whole = pixelOf(slice.endNs) - left;
    const int length = std::max(1, whole > 3 ? whole - 1 : whole);
    const bool isFaded = type < matches.size() && !matches[type];
    const bool isGap = !model_.isTrace() && recording().totals().types()[type].kind() == wire::EventType::GAP;
    if (isGap)
      painter.fillRect(QRectF(band.left() + left, band.top(), length, band.height()),
                       QBrush(colour(QPalette::Mid), Qt::BDiagPattern));
    if (!isGap) std::fill_n(marks + left, length, isFaded ? faded(styles_.colour(type), ground) : styles_.colour(type));
    if (std::ranges::binary_search(selected, type)) {
      std::fill_n(underlines + left, length, ink);
      hasUnderlines = true;
    }
    if (length >= leastLabelled && !isFaded)
      wide.emplace_back(slice.longest, QRectF(band.left() + left, band.top(), length, band.height()));
  }
  painter.drawImage(band, lines, QRectF(0, 0, width, 1));
  if (hasUnderlines) painter.drawImage(band.adjusted(0, band.height() - 3, 0, 0), lines, QRectF(0, 1, width, 1));
  for (const auto& [index, mark] : wide) drawLabel(painter, lane[index], mark);
}

void LaneLayer::drawLabel(QPainter& painter, const profiler::Event& event, const QRectF& mark) {
  const QRectF box = mark.adjusted(4, 0, -2, 0);
  if (model_.isTrace()) return styles_.drawName(painter, event.type, box);
  const QFontMetrics metrics = painter.fontMetrics();
  if (mark.height() < 0.7 * metrics.height()) return;
  const wire::EventType& type = recording().totals().types()[event.type];
  QString label = text(type.name());
  if (type.kind() == wire::EventType::RANGE && event.step > 0) label += " " + QString::number(event.step);
  label = metrics.elidedText(label, Qt::ElideRight, static_cast<int>(box.width()));
  const QString duration = durationLabel(event.durationNs());
  if (mark.height() > 2.3 * metrics.height() && metrics.horizontalAdvance(duration) <= box.width())
    label += "\n" + duration;
  painter.setPen(type.kind() == wire::EventType::GAP ? colour(QPalette::Text) : kInkOnColour);
  painter.drawText(mark.adjusted(4, 0, 0, 0), Qt::AlignVCenter, label);
}

void LaneLayer::drawSamples(QPainter& painter, const Row& row) const {
  const bool isOccupancy = row.lane == RowLayout::kOccupancyTrack;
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

void LaneLayer::drawHighlight(QPainter& painter) const {
  const Row* row = highlighted ? layout.rowOf(highlighted->place.track, highlighted->place.lane) : nullptr;
  if (!highlighted || !row || !isOnScreen(*row)) return;
  const QRectF band = bandOf(*row);
  const auto pixelOf = [&](std::int64_t ns) {
    return std::floor(std::clamp(axis().coordToPixel(ns), band.left() - 4, band.right() + 4));
  };
  const double left = pixelOf(highlighted->event.startNs);
  painter.setPen(QPen(colour(QPalette::Text), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(
      QRectF(left, band.top(), std::max(1.0, pixelOf(highlighted->event.endNs) - left - 1), band.height()));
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

void LaneLayer::drawRuler(QPainter& painter) const {
  const std::optional<profiler::TimeSpan> marked = model_.markedRange();
  if (!marked || marked->endNs < view().startNs || marked->startNs > view().endNs) return;
  const QRect area = mParentPlot->axisRect()->rect();
  const auto pixelOf = [&](std::int64_t ns) {
    return std::round(std::clamp(axis().coordToPixel(ns), area.left() - 2.0, area.right() + 2.0));
  };
  const QRectF box(QPointF(pixelOf(marked->startNs), area.top()), QPointF(pixelOf(marked->endNs), area.bottom() + 1));
  QColor wash = colour(QPalette::Link);
  wash.setAlphaF(0.14F);
  painter.fillRect(box, wash);
  for (const double x : {box.left(), box.right()})
    painter.fillRect(QRectF(x, box.top(), 1, box.height()), colour(QPalette::Link));
  const QString length = durationLabel(marked->endNs - marked->startNs);
  QRectF flag(0, 0, painter.fontMetrics().horizontalAdvance(length) + 12, painter.fontMetrics().height() + 4);
  flag.moveBottomLeft(
      {std::max<double>(area.left(), std::min(box.center().x() - flag.width() / 2, area.right() - flag.width())),
       box.bottom() - 2});
  painter.fillRect(QRectF(box.left(), std::round(flag.center().y()), box.width(), 1), colour(QPalette::Link));
  painter.fillRect(flag, colour(QPalette::Link));
  painter.setPen(colour(QPalette::Base));
  painter.drawText(flag, Qt::AlignCenter, length);
}

const LaneLayer::Row* LaneLayer::rowAt(QPointF point) const {
  const QRect area = mParentPlot->axisRect()->rect();
  const Row* row = point.y() < area.bottom() ? layout.rowAt(point.y() - area.top()) : nullptr;
  return row && isOnScreen(*row) ? row : nullptr;
}

std::optional<LaneLayer::Hit> LaneLayer::hitAt(QPointF point) const {
  const Row* row = rowAt(point);
  const profiler::Lane* lane = row && bandOf(*row).contains(point) ? laneOf(*row) : nullptr;
  if (!lane) return std::nullopt;
  // The pixel itself comes first; failing that, a mark a few pixels away is what was meant.
  for (const double reach : {0.5, 3.0}) {
    const auto [first, last] = lane->touching(std::llround(axis().pixelToCoord(point.x() - reach)),
                                              std::llround(axis().pixelToCoord(point.x() + reach)));
    if (first == last) continue;
    const std::size_t index = lane->longest(first, last);
    return Hit{(*lane)[index],
               {lane->spans()[index].startNs, row->track, static_cast<std::size_t>(row->lane), index},
               last - first};
  }
  return std::nullopt;
}

}  // namespace isobar::views
