#include "profiler/compare/times.h"
#include "views/compare/compare_parts.h"
#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

QString words(const char* text) { return QCoreApplication::translate("StepPair", text); }

}  // namespace

StepPair::StepPair(RunModel& model, const Comparison& comparison) : model_(model), comparison_(comparison) {
  setObjectName("stepPair");
  setAccessibleName(words("One step of the baseline and one of this run, on one scale"));
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

QSize StepPair::sizeHint() const { return {200, static_cast<int>(2 * rowHeight()) + 6}; }

void StepPair::refresh() {
  const std::array recordings{comparison_.baseline(), &model_.recording()};
  for (std::size_t side = 0; side < rows_.size() && recordings[0]; ++side) {
    Row& row = rows_[side] = {words(side == 0 ? "Baseline" : "This run")};
    for (const profiler::Event& event : profiler::typicalStepOf(*recordings[side])) {
      const std::string& name = recordings[side]->totals().types()[event.type].name();
      const auto duration = static_cast<double>(event.durationNs());
      row.marks.push_back({{static_cast<double>(event.startNs), 0, duration, 1},
                           name,
                           kernelColour(model_.recording(), name),
                           text(name) + ", " + durationLabel(duration)});
      row.endNs = std::max(row.endNs, static_cast<double>(event.endNs));
    }
  }
  update();
}

QRectF StepPair::onScreen(const Mark& mark, std::size_t row) const {
  const double scale = (width() - labelWidth() - 8) / std::max({rows_[0].endNs, rows_[1].endNs, 1.0});
  return {labelWidth() + scale * mark.place.left(), 5 + static_cast<double>(row) * rowHeight(),
          std::max(1.0, scale * mark.place.width() - 1), rowHeight() - 4};
}

void StepPair::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  for (std::size_t side = 0; side < rows_.size(); ++side) {
    const Row& row = rows_[side];
    const QRectF label(8, 3 + static_cast<double>(side) * rowHeight(), labelWidth() - 14, rowHeight());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(label, Qt::AlignLeft | Qt::AlignVCenter, row.label);
    if (row.marks.empty()) {
      painter.drawText(label.translated(labelWidth() - 8, 0).adjusted(0, 0, width(), 0), Qt::AlignVCenter,
                       words("No step has been traced with the present shapes."));
      continue;
    }
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(label, Qt::AlignRight | Qt::AlignVCenter, durationLabel(row.endNs));
    painter.setPen(kInkOnColour);
    for (const Mark& mark : row.marks) {
      const QRectF box = onScreen(mark, side);
      painter.fillRect(box, mark.colour);
      if (fontMetrics().horizontalAdvance(text(mark.name)) + 4 < box.width())
        painter.drawText(box, Qt::AlignCenter, text(mark.name));
    }
  }
}

auto StepPair::markAt(QPointF point) const -> const Mark* {
  for (std::size_t side = 0; side < rows_.size(); ++side) {
    for (const Mark& mark : rows_[side].marks) {
      if (onScreen(mark, side).adjusted(-0.5, 0, 0.5, 0).contains(point)) return &mark;
    }
  }
  return nullptr;
}

bool StepPair::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip) {
    const Mark* mark = markAt(static_cast<QHelpEvent*>(event)->pos());
    setToolTip(plainTooltip(mark ? mark->tooltip : accessibleName()));
  }
  return QWidget::event(event);
}

void StepPair::mousePressEvent(QMouseEvent* event) {
  if (const Mark* mark = markAt(event->position())) model_.selectKernel(mark->name);
}

}  // namespace isobar::views
