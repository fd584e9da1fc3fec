#include "views/sweep/sweep_chart.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include "engine/exec/noise.h"
#include "profiler/tuner/results.h"
#include "views/field/colour_scale.h"
#include "views/model/labels.h"
#include "views/style/theme.h"

namespace isobar::views {
namespace {

bool passed(const wire::Trial* trial) { return trial && trial->outcome() == wire::Trial::OK && trial->time_ns() > 0; }
bool ties(const wire::Trial& a, const wire::Trial& b) {
  return engine::isTie({a.time_ns(), a.noise()}, {b.time_ns(), b.noise()});
}

}  // namespace

SweepChart::SweepChart(RunModel& model) : model_(model) {
  setObjectName("sweepChart");
  setAccessibleName(tr("Time of each shape tried"));
  setMouseTracking(true);
  setMinimumHeight(100);
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (changes & (RunModel::Findings | RunModel::Kernels | RunModel::Selection)) update();
  });
}

void SweepChart::setAxes(const std::string& across, const std::string& down) {
  across_ = across;
  down_ = down == across ? "" : down;
  update();
}

QRectF SweepChart::Grid::cell(std::size_t row, std::size_t column) const {
  const QSizeF size(area.width() / columns.size(), area.height() / rows.size());
  return {QPointF(area.left() + column * size.width(), area.bottom() - (row + 1) * size.height()), size};
}

SweepChart::Grid SweepChart::arrange() const {
  Grid grid;
  const wire::KernelInfo* kernel = model_.selectedKernel();
  if (!kernel) return grid;
  const auto axisNamed = [&](const std::string& name) {
    const auto found = std::ranges::find(kernel->axes(), name, &wire::Axis::name);
    return found == kernel->axes().end() ? engine::Axis{"", {""}} : profiler::fromWire(*found);
  };
  const engine::Axis across = axisNamed(across_);
  const engine::Axis down = axisNamed(down_);
  const engine::BlockShape current = profiler::fromWire(kernel->current().shape());
  const auto trialOf = [&](const std::string& column, const std::string& row) {
    return model_.recording().findings().trial(kernel->name(),
                                               profiler::toWire(current.with(across, column).with(down, row)));
  };
  // Rows and columns in which nothing could even be launched would only squeeze the others.
  const auto wasLaunched = [](const wire::Trial* trial) {
    return trial && trial->outcome() != wire::Trial::OVER_A_LIMIT;
  };
  std::ranges::copy_if(across.values, std::back_inserter(grid.columns), [&](const std::string& column) {
    return std::ranges::any_of(down.values, [&](const std::string& row) { return wasLaunched(trialOf(column, row)); });
  });
  for (const std::string& row : down.values) {
    std::vector<const wire::Trial*> cells;
    for (const std::string& column : grid.columns) cells.push_back(trialOf(column, row));
    if (std::ranges::none_of(cells, wasLaunched)) continue;
    for (const wire::Trial* trial : cells) {
      if (!passed(trial)) continue;
      grid.slowestNs = std::max(grid.slowestNs, trial->time_ns());
      if (!grid.best || trial->time_ns() < grid.best->time_ns()) grid.best = trial;
    }
    grid.rows.push_back(row);
    grid.cells.push_back(std::move(cells));
  }
  const int line = fontMetrics().height();
  grid.area =
      QRectF(rect()).adjusted(4.2 * line, 1.9 * line, down_.empty() && model_.isGpu() ? -3 * line : -10, -1.5 * line);
  return grid;
}

bool SweepChart::isCurrent(const wire::Trial& trial) const {
  return profiler::sameShape(trial.shape(), model_.selectedKernel()->current().shape());
}

void SweepChart::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  painter.setPen(palette().color(QPalette::PlaceholderText));
  const Grid grid = arrange();
  if (grid.columns.empty()) {
    painter.drawText(rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     model_.isLive() ? tr("Press Sweep to check and time every size along these axes.")
                                     : tr("This recording has no trials along these axes."));
    return;
  }
  drawLabels(painter, grid);
  down_.empty() ? drawCurve(painter, grid) : drawHeatMap(painter, grid);
}

void SweepChart::drawLabels(QPainter& painter, const Grid& grid) const {
  const int line = fontMetrics().height();
  double usedTo = 0;
  for (std::size_t column = 0; column < grid.columns.size(); ++column) {
    const QString label = text(grid.columns[column]);
    const double half = fontMetrics().horizontalAdvance(label) / 2.0;
    const double middle = grid.cell(0, column).center().x();
    if (middle - half < usedTo) continue;
    painter.drawText(QPointF(middle - half, grid.area.bottom() + line), label);
    usedTo = middle + half + 8;
  }
  double usedFrom = height();
  for (std::size_t row = 0; !down_.empty() && row < grid.rows.size(); ++row) {
    const QRectF box(0, grid.cell(row, 0).center().y() - line / 2.0, grid.area.left() - 6, line);
    if (box.bottom() > usedFrom + 2) continue;
    painter.drawText(box, Qt::AlignRight | Qt::AlignVCenter, text(grid.rows[row]));
    usedFrom = box.top();
  }
}

void SweepChart::drawFailure(QPainter& painter, const wire::Trial& trial, QPointF centre) const {
  if (trial.outcome() == wire::Trial::OVER_A_LIMIT) return;
  painter.setPen(QPen(palette().color(QPalette::Text), 2));
  for (const double slope : {-4.0, 4.0}) painter.drawLine(centre - QPointF(4, slope), centre + QPointF(4, slope));
}

void SweepChart::drawCurve(QPainter& painter, const Grid& grid) const {
  const QRectF& area = grid.area;
  const int line = fontMetrics().height();
  const double weight = lineWeight(*this);
  const QColor blue = palette().color(QPalette::Link);
  const QColor orange = palette().color(QPalette::LinkVisited);
  // A few hopeless shapes must not flatten the rest; they are drawn at the top.
  const double topNs =
      4 * niceCeiling(std::max(1.0, grid.best ? std::min(grid.slowestNs, 3 * grid.best->time_ns()) / 3.9 : 1));
  const auto yOf = [&](double share) { return area.bottom() - std::clamp(share, 0.0, 1.0) * area.height(); };
  for (int quarter = 0; quarter <= 4; quarter += area.height() < 7 * line ? 2 : 1) {
    const double y = yOf(quarter / 4.0);
    painter.setPen(QPen(palette().color(QPalette::Mid), 0, Qt::DotLine));
    painter.drawLine(QLineF(area.left(), y, area.right(), y));
    painter.setPen(orange);
    painter.drawText(QRectF(0, y - line, area.left() - 6, 2 * line), Qt::AlignRight | Qt::AlignVCenter,
                     quarter == 0 ? "0" : durationLabel(topNs * quarter / 4));
    painter.setPen(blue);
    if (model_.isGpu())
      painter.drawText(QRectF(area.right() + 6, y - line, 3 * line, 2 * line), Qt::AlignVCenter,
                       percentLabel(quarter / 4.0));
  }
  const QRectF legend(8, 2, width() - 16, line + 4);
  if (model_.isGpu())
    painter.drawText(legend, Qt::AlignRight | Qt::AlignVCenter, tr("Occupancy: — theoretical, ● achieved"));
  painter.setPen(orange);
  painter.drawText(legend, Qt::AlignVCenter, tr("Time ± noise; filled ties the best"));

  painter.setRenderHint(QPainter::Antialiasing);
  QPolygonF theoretical;
  QPolygonF times;
  for (std::size_t column = 0; column < grid.columns.size(); ++column) {
    const wire::Trial& trial = *grid.cells[0][column];
    const double x = grid.cell(0, column).center().x();
    if (isCurrent(trial)) {
      painter.setPen(QPen(palette().color(QPalette::Text), 1, Qt::DashLine));
      painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
    }
    if (trial.has_occupancy()) theoretical << QPointF(x, yOf(trial.occupancy()));
    painter.setPen(Qt::NoPen);
    painter.setBrush(blue);
    if (trial.has_achieved_occupancy()) painter.drawEllipse(QPointF(x, yOf(trial.achieved_occupancy())), 3, 3);
    if (!passed(&trial)) {
      drawFailure(painter, trial, {x, area.bottom() - 8});
      continue;
    }
    const double share = trial.time_ns() / topNs;
    times << QPointF(x, yOf(share));
    painter.setPen(QPen(orange, 1.5 * weight));
    painter.drawLine(QLineF(x, yOf(share * (1 - trial.noise())), x, yOf(share * (1 + trial.noise()))));
    painter.setBrush(ties(trial, *grid.best) ? QBrush(orange) : QBrush());
    painter.drawPolygon(QTransform::fromScale(weight, weight)
                            .map(QPolygonF({{-4.5, 0}, {0, -4.5}, {4.5, 0}, {0, 4.5}}))
                            .translated(times.back()));
  }
  painter.setPen(QPen(orange, weight, Qt::DotLine));
  painter.drawPolyline(times);
  painter.setPen(QPen(blue, 1.5 * weight));
  painter.drawPolyline(theoretical);
}

void SweepChart::drawHeatMap(QPainter& painter, const Grid& grid) const {
  constexpr int kBands = 20;
  const ColourScale scale{0, 1, kBands};
  const double worst = grid.best ? std::clamp(grid.slowestNs / grid.best->time_ns(), 1.05, 2.0) : 2;
  if (grid.best) {
    const QRectF legend(8, 2, width() - 16, fontMetrics().height() + 4);
    const QString fastest = durationLabel(grid.best->time_ns());
    const double left = legend.left() + fontMetrics().horizontalAdvance(fastest) + 6;
    for (int band = 0; band < kBands; ++band)
      painter.fillRect(QRectF(left + 3 * band, legend.top() + 5, 3, legend.height() - 10),
                       scale.colourOfBand(kBands - 1 - band));
    painter.drawText(legend, Qt::AlignVCenter, fastest);
    painter.drawText(legend.adjusted(left + 3 * kBands - 2, 0, 0, 0), Qt::AlignVCenter,
                     "≥ " + durationLabel(worst * grid.best->time_ns())
                         + (model_.isGpu() ? tr("    ● ties the best; bar: occupancy") : tr("    ● ties the best")));
  }
  for (std::size_t row = 0; row < grid.rows.size(); ++row) {
    for (std::size_t column = 0; column < grid.columns.size(); ++column) {
      const wire::Trial* trial = grid.cells[row][column];
      const QRectF box = QRectF(grid.cell(row, column).toRect()).adjusted(0, 0, -1, -1);
      if (trial && !passed(trial)) drawFailure(painter, *trial, box.center());
      if (!passed(trial)) continue;
      const double slowness = std::min(1.0, (trial->time_ns() / grid.best->time_ns() - 1) / (worst - 1));
      painter.fillRect(box, scale.colourOfBand(qRound((kBands - 1) * (1 - slowness))));
      const auto along = [&](double share) { return 2 + std::clamp(share, 0.0, 1.0) * (box.width() - 4); };
      if (trial->has_occupancy())
        painter.fillRect(QRectF(box.left() + 2, box.bottom() - 4, along(trial->occupancy()) - 2, 2), kInkOnColour);
      if (trial->has_achieved_occupancy())
        painter.fillRect(QRectF(box.left() + along(trial->achieved_occupancy()) - 1, box.bottom() - 8, 2, 6),
                         kInkOnColour);
      const QString label = (ties(*trial, *grid.best) ? "● " : "") + durationLabel(trial->time_ns());
      const bool fits =
          box.height() > fontMetrics().height() && box.width() > fontMetrics().horizontalAdvance("● 88.8 ms");
      painter.setPen(slowness > 0.7 ? QColor(Qt::white) : kInkOnColour);
      if (fits || ties(*trial, *grid.best))
        painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, fits ? label : "●");
      painter.setPen(QPen(palette().color(QPalette::Text), 2));
      if (isCurrent(*trial)) painter.drawRect(box);
    }
  }
}

const wire::Trial* SweepChart::trialAt(QPointF point) const {
  const Grid grid = arrange();
  for (std::size_t row = 0; row < grid.rows.size(); ++row) {
    for (std::size_t column = 0; column < grid.columns.size(); ++column) {
      if (grid.cell(row, column).contains(point)) return grid.cells[row][column];
    }
  }
  return nullptr;
}

QPoint SweepChart::positionOf(const wire::Shape& shape) const {
  const Grid grid = arrange();
  for (std::size_t row = 0; row < grid.rows.size(); ++row) {
    const auto found = std::ranges::find_if(
        grid.cells[row], [&](const wire::Trial* trial) { return trial && profiler::sameShape(trial->shape(), shape); });
    if (found != grid.cells[row].end()) return grid.cell(row, found - grid.cells[row].begin()).center().toPoint();
  }
  return {};
}

void SweepChart::mousePressEvent(QMouseEvent* event) {
  if (const wire::Trial* trial = trialAt(event->position()); passed(trial)) model_.requestShape(trial->shape());
}

void SweepChart::mouseMoveEvent(QMouseEvent* event) {
  const wire::Trial* trial = trialAt(event->position());
  if (!trial) return QToolTip::hideText();
  QStringList lines{shapeLabel(trial->shape()) + ": "
                    + (passed(trial) ? durationLabel(trial->time_ns()) + " ± " + percentLabel(trial->noise(), 1)
                                     : text(profiler::outcomeName(trial->outcome())))};
  if (!trial->detail().empty()) lines << text(trial->detail());
  if (trial->has_occupancy())
    lines << tr("Theoretical occupancy %1, at %2 registers")
                 .arg(percentLabel(trial->occupancy(), 1))
                 .arg(trial->registers());
  if (trial->has_achieved_occupancy())
    lines << tr("Achieved occupancy %1").arg(percentLabel(trial->achieved_occupancy(), 1));
  QToolTip::showText(event->globalPosition().toPoint(), plainTooltip(lines.join('\n')), this);
}

}  // namespace isobar::views
