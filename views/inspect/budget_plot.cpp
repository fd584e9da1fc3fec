// Mass, energy and the lowest pressure against time, from the run's readings.

#include "views/inspect/plot_axes.h"
#include "views/inspect/query_plot.h"
#include "views/model/labels.h"
#include "views/model/throttle.h"

namespace isobar::views {
namespace {

struct Budget {
  const char* key;
  bool isRelative;  // Plotted as its change, for that is too small to see against the whole.
};
constexpr std::array kBudgets{Budget{"mass", true}, Budget{"energy", true}, Budget{"min_surface_pressure_hpa", false}};

const wire::Metric* metricOf(const wire::Readings& readings, const char* key) {
  const auto found = std::ranges::find(readings.metrics(), key, &wire::Metric::key);
  return found == readings.metrics().end() ? nullptr : &*found;
}

class BudgetPlot final : public InspectPlot {
 public:
  explicit BudgetPlot(RunModel& model)
      : InspectPlot(model, "budgetPlot"), margins_(new QCPMarginGroup(this)), throttle_(200, [this] { refresh(); }) {
    for (std::size_t row = 0; row < kBudgets.size(); ++row)
      panes_.push_back(makePane(row == 0 ? axisRect() : new QCPAxisRect(this)));
  }

 private:
  struct Pane {
    QCPAxisRect* rect;
    QCPGraph* curve;
    QCPItemStraightLine* marker;
    QCPItemText* caption;
  };

  Pane makePane(QCPAxisRect* rect) {
    if (!rect->layout()) plotLayout()->addElement(plotLayout()->rowCount(), 0, rect);
    QCPAxis* time = rect->axis(QCPAxis::atBottom);
    QCPAxis* up = rect->axis(QCPAxis::atLeft);
    const Pane pane{rect, addGraph(time, up), new QCPItemStraightLine(this), new QCPItemText(this)};
    rect->setMarginGroup(QCP::msLeft, margins_);
    rect->setMinimumMargins({15, fontMetrics().height() + 4, 15, 0});
    rect->setMinimumSize(50, 20);
    rect->setRangeDrag(Qt::Horizontal);
    rect->setRangeZoom(Qt::Horizontal);
    up->ticker()->setTickCount(3);
    up->setNumberFormat("g");
    for (QCPAxis* axis : {time, up}) {
      axis->setLayer("axes");
      axis->grid()->setLayer("grid");
    }
    pane.marker->setClipAxisRect(rect);
    for (QCPItemPosition* point : {pane.marker->point1, pane.marker->point2, pane.caption->position}) {
      point->setAxes(time, up);
      point->setAxisRect(rect);
    }
    pane.caption->setClipToAxisRect(false);
    pane.caption->position->setType(QCPItemPosition::ptAxisRectRatio);
    pane.caption->position->setCoords(0, 0);
    pane.caption->setPositionAlignment(Qt::AlignLeft | Qt::AlignBottom);
    pane.caption->setPadding({4, 0, 0, 1});
    connect(time, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, [this](const QCPRange& range) {
      for (const Pane& other : panes_) other.rect->axis(QCPAxis::atBottom)->setRange(range);
    });
    return pane;
  }

  void follow(int changes) override {
    if (changes & (RunModel::Status | RunModel::Cursor)) throttle_.request(changes & RunModel::Cursor);
  }

  void plotBudget(const Pane& pane, const Budget& budget, const wire::Metric& first) {
    const bool isRelative = budget.isRelative && first.value() != 0;
    for (const auto& [step, readings] : model_.recording().readings()) {
      const wire::Metric* metric = metricOf(readings, budget.key);
      if (!metric || !std::isfinite(metric->value())) continue;
      pane.curve->addData(timePosition(run(), step),
                          isRelative ? (metric->value() - first.value()) / first.value() : metric->value());
    }
    dressCurve(*pane.curve);
    pane.curve->setName(text(first.label()));
    pane.caption->setText(
        isRelative ? tr("%1, relative change from %2").arg(text(first.label()), valueLabel(first.value(), first.unit()))
                   : nameWithUnit(first.label(), first.unit()));
    pane.caption->setFont(font());
    pane.caption->setColor(colour(QPalette::Text));
    bool hasValues = false;
    const QCPRange values = pane.curve->getValueRange(hasValues);
    if (hasValues) fit(*pane.curve->valueAxis(), values.lower, values.upper, 0.08);
    fit(*pane.curve->keyAxis(), 0, timePosition(run(), model_.lastStep()), 0.01);
    placeMarker(*pane.marker, Qt::Vertical, timePosition(run(), model_.shownStep()));
  }

  void refresh() override {
    const auto& readings = model_.recording().readings();
    QCPAxis* lowest = nullptr;
    for (std::size_t row = 0; row < kBudgets.size(); ++row) {
      const Pane& pane = panes_[row];
      const wire::Metric* first = readings.empty() ? nullptr : metricOf(readings.begin()->second, kBudgets[row].key);
      pane.curve->data()->clear();
      for (QCPLayerable* part : std::initializer_list<QCPLayerable*>{pane.rect, pane.marker, pane.caption})
        part->setVisible(first != nullptr);
      pane.rect->setSizeConstraintRect(first ? QCPLayoutElement::scrInnerRect : QCPLayoutElement::scrOuterRect);
      pane.rect->setMinimumSize(first ? QSize(50, 20) : QSize(1, 1));
      pane.rect->setMaximumSize(QWIDGETSIZE_MAX, first ? QWIDGETSIZE_MAX : 1);
      if (!first) continue;
      plotBudget(pane, kBudgets[row], *first);
      dressTimeAxis(*(lowest = pane.curve->keyAxis()), run());
    }
    if (!lowest) return presentHint(tr("A run of the atmosphere plots its mass, energy and lowest pressure here."));
    for (const Pane& pane : panes_) {
      pane.curve->keyAxis()->setTickLabels(pane.curve->keyAxis() == lowest);
      if (pane.curve->keyAxis() != lowest) pane.curve->keyAxis()->setLabel({});
      // The lowest pane also holds the time axis.
      plotLayout()->setRowStretchFactor(static_cast<int>(&pane - panes_.data()) + 1,
                                        pane.curve->keyAxis() == lowest ? 1.35 : 1);
    }
    applyPalette();
    present(tr("Budgets"), text(run().title()));
  }

  QString valueAt(QPointF pixel) const override {
    const auto& readings = model_.recording().readings();
    const auto distance = [&](const auto& entry) {
      return std::abs(xAxis->coordToPixel(timePosition(run(), entry.first)) - pixel.x());
    };
    const auto nearest = std::ranges::min_element(readings, {}, distance);
    if (nearest == readings.end()) return {};
    QStringList lines{momentLabel(run(), nearest->first)};
    for (const wire::Metric& metric : nearest->second.metrics())
      lines << text(metric.label()) + ": " + valueLabel(metric.value(), metric.unit());
    return lines.join('\n');
  }

  void clicked(QPointF pixel) override { model_.pickStep(stepAtPosition(run(), xAxis->pixelToCoord(pixel.x()))); }

  QCPMarginGroup* margins_;
  std::vector<Pane> panes_;
  Throttle throttle_;
};

}  // namespace

InspectPlot* makeBudgetPlot(RunModel& model) { return new BudgetPlot(model); }

}  // namespace isobar::views
