#include "views/calculator/multiprocessor_view.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>

#include "views/calculator/multiprocessor_painter.h"
#include "views/calculator/wording.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

using profiler::Limiter;

/// From the top, each with its share of the height.
constexpr std::array<std::pair<Limiter, double>, 4> kRows{
    {{Limiter::Warps, 0.32}, {Limiter::Blocks, 0.2}, {Limiter::Registers, 0.24}, {Limiter::SharedMemory, 0.24}}};

}  // namespace

/// Where the parts go. It depends only on the size, so that two generations line up.
struct MultiprocessorView::Plan {
  QFont font;
  bool isCompact = false;
  QRect units;
  std::array<QRect, kRows.size()> rows;
  QRect footnote;
};

MultiprocessorView::MultiprocessorView()
    : sm_(&profiler::architectures().front()), result_(profiler::emptyOccupancy(*sm_)) {}

void MultiprocessorView::setContents(const profiler::Architecture& sm, const profiler::Occupancy& result,
                                     QColor colour) {
  sm_ = &sm;
  result_ = result;
  colour_ = colour;
  update();
}

void MultiprocessorView::setOverlay(QWidget* overlay) {
  overlay_ = overlay;
  overlay->setParent(this);
  placeOverlay();
}

QSize MultiprocessorView::minimumSizeHint() const { return QSize(14, 9) * fontMetrics().height(); }

QSize MultiprocessorView::sizeHint() const { return QSize(20, 18) * fontMetrics().height(); }

MultiprocessorView::Plan MultiprocessorView::plan() const {
  Plan plan;
  const double baseLine = fontMetrics().height();
  plan.font = font();
  plan.font.setPointSizeF(font().pointSizeF()
                          * std::clamp(std::min(width() / 24.0, height() / 25.0) / baseLine, 0.85, 1.6));
  const int line = QFontMetrics(plan.font).height();
  plan.isCompact = height() < 16 * line;
  const int margin = plan.isCompact ? 3 : line / 3;
  QRect room = rect().adjusted(margin, margin, -margin, -1);
  const int inset = MultiprocessorPainter::inset(line);
  plan.footnote = QRect(room.left() + inset, room.bottom() - line, room.width() - 2 * inset, line);
  room.setBottom(plan.footnote.top() - 1);
  const int unitsHeight = room.height() * (plan.isCompact ? 43 : 33) / 100;
  plan.units = QRect(room.left() + inset, room.top() + 2, room.width() - 2 * inset, unitsHeight - 2 - margin);
  room.setTop(room.top() + unitsHeight);
  int top = room.top();
  for (std::size_t row = 0; row < kRows.size(); ++row) {
    // Every row first gets its line of text.
    const int height =
        line + static_cast<int>((room.height() - 4 * line) * (plan.isCompact ? 0.25 : kRows[row].second));
    plan.rows[row] = QRect(room.left(), top, room.width(), height);
    top += height;
  }
  return plan;
}

void MultiprocessorView::placeOverlay() {
  if (!overlay_) return;
  const Plan parts = plan();
  // It hides whole rows, and where there is room only the slots, since the other two may explain a refusal.
  overlay_->setGeometry(parts.rows.front() | parts.rows[parts.isCompact ? 3 : 1]);
}

void MultiprocessorView::resizeEvent(QResizeEvent*) { placeOverlay(); }

void MultiprocessorView::paintEvent(QPaintEvent*) {
  const Plan parts = plan();
  QPainter painter(this);
  painter.setFont(parts.font);
  MultiprocessorPainter drawing(painter, palette(), *sm_, result_, colour_);
  drawing.drawOutline(rect());
  drawing.drawUnits(parts.units);
  for (std::size_t row = 0; row < kRows.size(); ++row) {
    drawing.drawResource(parts.rows[row], kRows[row].first, parts.isCompact);
  }
  drawing.drawFootnote(parts.footnote);
}

QString MultiprocessorView::tooltipAt(QPoint point) const {
  const Plan parts = plan();
  const Wording words(*sm_);
  if (parts.units.contains(point)) return words.unitsExplanation();
  for (std::size_t row = 0; row < kRows.size(); ++row) {
    if (parts.rows[row].contains(point)) return words.explanation(kRows[row].first, result_);
  }
  return parts.footnote.contains(point) ? words.doubts() : QString();
}

bool MultiprocessorView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const QString tip = tooltipAt(help->pos());
  QToolTip::showText(help->globalPos(), tip.isEmpty() ? tip : plainTooltip(tip), this);
  return true;
}

}  // namespace isobar::views
