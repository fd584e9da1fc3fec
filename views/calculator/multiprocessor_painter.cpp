#include "views/calculator/multiprocessor_painter.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "views/style/theme.h"

namespace isobar::views {
namespace {

using profiler::Limiter;

/// The rows of the full grid of `count` cells whose cells are nearest to square.
int squarestRows(QSize area, int count) {
  const auto side = [&](int rows) { return std::min(1.0 * area.width() * rows / count, 1.0 * area.height() / rows); };
  int best = 1;
  for (int rows = 2; rows <= count; ++rows) {
    if (count % rows == 0 && side(rows) > side(best)) best = rows;
  }
  return best;
}

/// Cells that fill an area in reading order, on whole pixels so that their edges are sharp.
std::vector<QRect> cellsOf(QRect area, int count, int rows) {
  const int columns = count / rows;
  const int gap = std::clamp(std::min(area.width() / columns, area.height() / rows) / 8, 1, 3);
  const auto x = [&](int column) { return area.left() + (area.width() + gap) * column / columns; };
  const auto y = [&](int row) { return area.top() + (area.height() + gap) * row / rows; };
  std::vector<QRect> cells;
  cells.reserve(count);
  for (int i = 0; i < count; ++i) {
    const int row = i / columns;
    const int column = i % columns;
    cells.emplace_back(x(column), y(row), std::max(x(column + 1) - x(column) - gap, 1),
                       std::max(y(row + 1) - y(row) - gap, 1));
  }
  return cells;
}

/// The room for words in a cell of a row. Cells differ by a pixel, which must not give them different words.
QRect evenRoom(QRect cell, QRect row, int count) {
  return {cell.left() + 1, cell.top(), row.width() / count - 4, cell.height()};
}

}  // namespace

MultiprocessorPainter::MultiprocessorPainter(QPainter& painter, const QPalette& palette,
                                             const profiler::Architecture& sm, const profiler::Occupancy& result,
                                             QColor colour)
    : painter_(painter),
      palette_(palette),
      sm_(sm),
      result_(result),
      colour_(colour),
      words_(sm),
      line_(painter.fontMetrics().height()) {}

void MultiprocessorPainter::drawOutline(QRect area) {
  painter_.save();
  painter_.setRenderHint(QPainter::Antialiasing);
  painter_.setPen(palette_.color(QPalette::Mid));
  painter_.setBrush(palette_.base());
  painter_.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
  painter_.restore();
}

void MultiprocessorPainter::drawUnits(QRect area) {
  const profiler::ExecutionUnits& units = sm_.units;
  if (units.simds > 0) return drawSimds(area);
  const QRect schedulers(area.topLeft(), QSize(area.width(), std::clamp(area.height() / 6, line_, 2 * line_)));
  for (const QRect& cell : cellsOf(schedulers, units.schedulers, 1)) {
    painter_.fillRect(cell, tint(QPalette::Text, 0.17));
    write(evenRoom(cell, schedulers, units.schedulers), Qt::AlignCenter, palette_.color(QPalette::Text),
          {tr("Warp scheduler"), tr("Scheduler"), tr("Sched.")});
  }
  area.setTop(schedulers.bottom() + 1 + area.height() / 30);
  const auto takeFromRight = [&](const QString& caption, int percent) {
    const int width = std::max(widthOf(caption), schedulers.width() * percent / 100);
    const QRect taken(area.right() + 1 - width, area.top(), width, area.height());
    area.setRight(taken.left() - line_ * 2 / 3);
    return taken;
  };
  const QString sfus = (units.areSfusConfirmed ? tr("%1 SFUs") : tr("%1 SFUs*")).arg(units.sfus);
  drawBank(takeFromRight(sfus, 24), units.sfus, sfus, tr("SFU"), tint(QPalette::Text, 0.36));
  if (units.fp64Units > 0) {
    const QString fp64 = tr("%1 FP64").arg(units.fp64Units);
    drawBank(takeFromRight(fp64, 12), units.fp64Units, fp64, tr("FP64"), tint(QPalette::Text, 0.31));
  }
  drawBank(area, units.cores, tr("%1 FP32 cores").arg(units.cores), tr("Core"), tint(QPalette::Text, 0.26));
}

void MultiprocessorPainter::drawSimds(QRect area) {
  const int simds = sm_.units.simds;
  write(QRect(area.topLeft(), QSize(area.width(), line_)), Qt::AlignLeft, palette_.color(QPalette::PlaceholderText),
        {sm_.isWorkgroupProcessor ? tr("Workgroup processor, wave%1").arg(sm_.warpSize)
                                  : tr("Compute unit, wave%1").arg(sm_.warpSize)});
  const QString waves = tr("%1 waves").arg(sm_.warps / simds);
  const QString vgprs = tr("%1 VGPRs a lane").arg(sm_.registers / simds / sm_.warpSize);
  const QString simd = tr("SIMD");
  for (const QRect& cell : cellsOf(area.adjusted(0, line_ + 2, 0, 0), simds, 1)) {
    painter_.fillRect(cell, tint(QPalette::Text, 0.17));
    write(evenRoom(cell, area, simds), Qt::AlignCenter, palette_.color(QPalette::Text),
          {simd + '\n' + waves + '\n' + vgprs, simd + '\n' + waves, simd});
  }
}

void MultiprocessorPainter::drawBank(QRect area, int count, const QString& caption, const QString& unit,
                                     QColor colour) {
  write(QRect(area.topLeft(), QSize(area.width(), line_)), Qt::AlignLeft, palette_.color(QPalette::PlaceholderText),
        {caption});
  area.setTop(area.top() + line_ + area.height() / 40);
  const std::vector<QRect> cells = cellsOf(area, count, squarestRows(area.size(), count));
  const bool isNamed = cells.front().width() >= widthOf(unit) + 6 && cells.front().height() > line_;
  for (const QRect& cell : cells) {
    painter_.fillRect(cell, colour);
    if (isNamed) write(cell, Qt::AlignCenter, palette_.color(QPalette::Text), {unit});
  }
}

void MultiprocessorPainter::drawResource(QRect area, Limiter resource, bool isCompact) {
  if (result_.blocksPerSm > 0 && resource == result_.limiter) {
    painter_.setPen(palette_.color(QPalette::LinkVisited));
    painter_.setBrush(tint(QPalette::LinkVisited, 0.1));
    painter_.drawRect(area.adjusted(0, 0, -1, -1));
  }
  area.adjust(inset(line_), 0, -inset(line_), 0);
  const QRect picture = isCompact ? writeBeside(area, resource) : writeAbove(area, resource);
  if (resource == Limiter::Warps || resource == Limiter::Blocks) {
    drawSlots(picture, result_.use(resource));
  } else {
    drawPool(picture, result_.use(resource));
  }
}

QRect MultiprocessorPainter::writeBeside(QRect area, Limiter resource) {
  write(area, Qt::AlignLeft, palette_.color(QPalette::Text), {words_.shortName(resource)});
  if (result_.blocksPerSm > 0) {
    write(area, Qt::AlignRight, roomInk(resource), {words_.room(result_.use(resource), true)});
  }
  int nameWidth = 0;
  for (const Limiter each : {Limiter::Warps, Limiter::Registers, Limiter::SharedMemory, Limiter::Blocks}) {
    nameWidth = std::max(nameWidth, widthOf(words_.shortName(each)));
  }
  const int roomWidth = std::max(widthOf(words_.room({.blocks = 888}, true)), widthOf(words_.room({}, true)));
  return area.adjusted(nameWidth + 4, 3, -roomWidth - 3, -3);
}

QRect MultiprocessorPainter::writeAbove(QRect area, Limiter resource) {
  const int padding = std::clamp(area.height() / 14, 1, line_ / 4);
  QRect heading(area.left(), area.top() + padding, area.width(), line_);
  const QString name = words_.name(resource);
  const QString amount = Wording::amount(resource, result_);
  write(heading, Qt::AlignLeft, palette_.color(QPalette::Text), {name});
  heading.setLeft(heading.left() + widthOf(name) + line_ / 2);
  if (result_.blocksPerSm > 0) {
    // The width alone picks the form, so that all four rows agree.
    const QString room = words_.room(result_.use(resource), area.width() < 23 * line_);
    write(heading, Qt::AlignRight, roomInk(resource), {room});
    heading.setRight(heading.right() - widthOf(room) - line_ / 2);
  }
  write(heading, Qt::AlignLeft, palette_.color(QPalette::PlaceholderText), {amount});
  return area.adjusted(0, line_ + 2 * padding, 0, -padding - 2);
}

void MultiprocessorPainter::drawSlots(QRect area, const profiler::ResourceUse& use) {
  const auto count = static_cast<int>(use.capacity);
  // A thin strip reads as a gauge, and in two rows a quarter would look like a half.
  const bool isThin = area.height() < 2 * line_;
  if (isThin && area.width() < 3 * count) return drawPool(area, use);
  const std::vector<QRect> cells = cellsOf(area, count, isThin ? 1 : squarestRows(area.size(), count));
  const bool isNumbered = holdsNumbers(cells.front().size());
  for (int slot = 0; slot < count; ++slot) {
    if (slot >= use.allotted * result_.blocksPerSm) {
      painter_.fillRect(cells[slot], tint(QPalette::Text, 0.12));
      continue;
    }
    const auto block = static_cast<int>(slot / use.allotted);
    painter_.fillRect(cells[slot], blockColour(block));
    if (isNumbered) write(cells[slot], Qt::AlignCenter, kInkOnColour, {QString::number(block + 1)});
  }
}

void MultiprocessorPainter::drawPool(QRect area, const profiler::ResourceUse& use) {
  painter_.fillRect(area, tint(QPalette::Text, 0.12));
  if (use.allotted == 0) return;
  const auto pixels = [&](std::int64_t amount) { return static_cast<int>(area.width() * amount / use.capacity); };
  const int gap = pixels(use.allotted) >= 4 ? 1 : 0;
  const bool isNumbered = holdsNumbers({pixels(use.allotted) - gap, area.height()});
  QColor hatching = kInkOnColour;
  hatching.setAlpha(150);
  for (int block = 0; block < result_.blocksPerSm; ++block) {
    const int left = pixels(block * use.allotted);
    const QRect share(area.left() + left, area.top(), pixels((block + 1) * use.allotted) - left - gap, area.height());
    if (share.isEmpty()) continue;
    painter_.fillRect(share, blockColour(block));
    // The excess lies along the bottom, so that it stays visible in a narrow share.
    const auto excess = static_cast<int>(std::lround(area.height() * (1 - 1.0 * use.asked / use.allotted)));
    const QRect asked = share.adjusted(0, 0, 0, -excess);
    if (excess > 0) painter_.fillRect(share.adjusted(0, asked.height(), 0, 0), QBrush(hatching, Qt::BDiagPattern));
    hasHatched_ = hasHatched_ || excess > 0;
    if (isNumbered) write(asked, Qt::AlignCenter, kInkOnColour, {QString::number(block + 1)});
  }
}

void MultiprocessorPainter::drawFootnote(QRect area) {
  const QColor ink = palette_.color(QPalette::PlaceholderText);
  const QString footnote = words_.footnote();
  write(area, Qt::AlignLeft, ink, {footnote});
  if (!hasHatched_) return;
  area.setLeft(area.left() + widthOf(footnote) + line_);
  write(area, Qt::AlignRight, ink, {tr("Hatched: rounded up or reserved"), tr("Hatched: overhead")});
}

void MultiprocessorPainter::write(QRect area, Qt::Alignment alignment, QColor ink, const QStringList& forms) {
  for (const QString& form : forms) {
    const QSize size = painter_.fontMetrics().size(0, form);
    if (size.width() > area.width() || size.height() > area.height() + 2) continue;
    painter_.setPen(ink);
    painter_.drawText(area, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip, form);
    return;
  }
}

int MultiprocessorPainter::widthOf(const QString& words) const { return painter_.fontMetrics().size(0, words).width(); }

bool MultiprocessorPainter::holdsNumbers(QSize cell) const {
  return cell.height() >= line_ - 1 && cell.width() > widthOf(QString::number(result_.blocksPerSm)) + 2;
}

QColor MultiprocessorPainter::tint(QPalette::ColorRole role, double strength) const {
  const QColor from = palette_.color(QPalette::Base);
  const QColor to = palette_.color(role);
  const auto mix = [strength](int a, int b) { return qRound(std::lerp(a, b, strength)); };
  return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor MultiprocessorPainter::blockColour(int block) const { return block % 2 == 0 ? colour_ : colour_.darker(125); }

QColor MultiprocessorPainter::roomInk(Limiter resource) const {
  const bool runsOut = result_.use(resource).blocks == result_.blocksPerSm;
  return palette_.color(runsOut ? QPalette::LinkVisited : QPalette::PlaceholderText);
}

}  // namespace isobar::views
