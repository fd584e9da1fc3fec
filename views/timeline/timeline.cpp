#include "views/timeline/timeline.h"

#include "views/model/labels.h"
#include "views/model/throttle.h"
#include "views/plots/themed_plot.h"
#include "views/style/theme.h"
#include "views/timeline/lane_layer.h"
#include "views/timeline/time_ticker.h"

namespace isobar::views {
namespace {

constexpr double kNarrowestNs = 50;

class TimelinePlot final : public ThemedPlot {
  Q_DECLARE_TR_FUNCTIONS(TimelinePlot)

 public:
  QAction* const follow = new QAction(themedIcon("follow"), tr("Follow"), this);
  QAction* const fit = new QAction(themedIcon("fit"), tr("Whole run"), this);
  QAction* const sample = new QAction(themedIcon("sample"), tr("Counter tracks"), this);

  explicit TimelinePlot(RunModel& model)
      : model_(model), lanes_(new LaneLayer(*this, model)), throttle_(125, [this] { refresh(); }) {
    setObjectName("timeline");
    setAccessibleName(tr("Timeline"));
    setFocusPolicy(Qt::StrongFocus);
    axisRect()->setAutoMargins(QCP::msNone);
    yAxis->setVisible(false);
    xAxis->setTicker(ticker_);
    xAxis->setRange(0, 1e6);
    applyPalette();

    follow->setObjectName("follow");
    follow->setToolTip(tr("Keep the latest step in view (End)"));
    follow->setCheckable(true);
    follow->setChecked(true);
    fit->setToolTip(tr("Zoom out to the whole run (F)"));
    connect(follow, &QAction::triggered, this, [this] { refresh(); });
    sample->setObjectName("sample");
    sample->setToolTip(tr("Sample the whole GPU's occupancy and DRAM traffic through a few trial steps"));
    sample->setVisible(false);
    connect(sample, &QAction::triggered, &model, &RunModel::requestSamples);
    connect(fit, &QAction::triggered, this, [this] { fitWholeRun(); });
    connect(&model, &RunModel::changed, this, [this](int changes) { onChange(changes); });
    refresh();
  }

 private:
  void onChange(int changes) {
    if (changes & RunModel::Run) {
      lanes_->highlight(std::nullopt);
      xAxis->setRange(0, 1e6);
      follow->setChecked(true);
      followedNs_ = 0;
    }
    if (changes & RunModel::Selection) sample->setVisible(model_.isGpu() && model_.isLive());
    const std::vector<wire::Samples>& bursts = model_.recording().findings().samples();
    if ((changes & RunModel::Samples) && !bursts.empty()) {
      moveTo(bursts.back().start_ns(0), *bursts.back().end_ns().rbegin() - 1.0 * bursts.back().start_ns(0));
    }
    if (changes & RunModel::Cursor) {
      follow->setChecked(!model_.hasPick());
      revealCursor();
    }
    if (changes & RunModel::Recalled) follow->setChecked(true);
    const bool isUrgent = (changes & (RunModel::Cursor | RunModel::Selection | RunModel::Kernels)) != 0;
    if (isUrgent || (changes & RunModel::Activity)) throttle_.request(isUrgent);
  }

  void refresh() override {
    if (const auto work = model_.recording().latestWork(); work && follow->isChecked()) {
      // The scale holds still unless the step no longer suits it, so that a faster kernel looks shorter.
      const double needed = std::max(1.08 * static_cast<double>(work->endNs - work->startNs), kNarrowestNs);
      if (needed > followedNs_ || needed < 0.75 * followedNs_) followedNs_ = 1.05 * needed;
      xAxis->setRange(work->startNs - 0.04 * followedNs_, followedNs_, Qt::AlignLeft);
      ticker_->setTickOrigin(work->startNs);
    } else {
      ticker_->keepOriginNear(xAxis->range());
    }
    const auto nanoseconds = [](double value) { return static_cast<std::int64_t>(value); };
    model_.chooseRange(follow->isChecked() ? std::nullopt
                                           : std::optional(profiler::TimeSpan{nanoseconds(xAxis->range().lower),
                                                                              nanoseconds(xAxis->range().upper)}));
    ticker_->setTickCount(std::max(2, width() / (9 * fontMetrics().height())));
    xAxis->setLabel(ticker_->tickOrigin() == 0 ? tr("Time")
                                               : tr("Time from %1 s").arg(1e-9 * ticker_->tickOrigin(), 0, 'f', 6));
    lanes_->arrange();
    replot(rpQueuedRefresh);
  }

  void revealCursor() {
    const std::optional<std::int64_t> cursor = model_.cursorNs();
    if (!cursor || xAxis->range().contains(*cursor)) return;
    const double size = xAxis->range().size();
    const auto step = model_.recording().steps().spanOf(model_.shownStep());
    const bool stepFits = step && step->endNs - step->startNs < size;
    xAxis->setRange(stepFits ? step->startNs + (step->endNs - step->startNs) / 2 : *cursor, size, Qt::AlignCenter);
  }

  std::optional<QCPRange> wholeRun() const {
    const profiler::Recording& recording = model_.recording();
    std::optional<profiler::TimeSpan> extent = recording.events().extent();
    if (const auto work = recording.latestWork()) extent = {0, std::max(work->endNs, extent.value_or(*work).endNs)};
    if (!extent) return std::nullopt;
    return QCPRange(extent->startNs, std::max<double>(extent->endNs, extent->startNs + kNarrowestNs));
  }

  /// Every move by the user ends here: it stops following, and keeps the run within reach.
  void moveTo(double startNs, double sizeNs) {
    const std::optional<QCPRange> whole = wholeRun();
    if (!whole) return;
    follow->setChecked(false);
    sizeNs = std::clamp(sizeNs, kNarrowestNs, 1.04 * whole->size());
    xAxis->setRange(std::clamp(startNs, whole->lower - 0.04 * sizeNs, whole->upper - sizeNs / 2), sizeNs,
                    Qt::AlignLeft);
    refresh();
  }

  void fitWholeRun() {
    if (const auto whole = wholeRun()) moveTo(whole->lower - 0.01 * whole->size(), 1.02 * whole->size());
  }

  void pan(double share) { moveTo(xAxis->range().lower + share * xAxis->range().size(), xAxis->range().size()); }

  void zoom(double factor, double x) {
    const QCPRange range = xAxis->range();
    const double anchor = std::clamp(xAxis->pixelToCoord(x), range.lower, range.upper);
    factor = std::max(factor, kNarrowestNs / range.size());
    moveTo(anchor - factor * (anchor - range.lower), factor * range.size());
  }

  void wheelEvent(QWheelEvent* event) override {
    const QPointF turns = QPointF(event->angleDelta()) / 120;
    if (event->position().x() < axisRect()->left() && lanes_->scroll(qRound(-40 * turns.y()))) {
      refresh();
    } else if (event->modifiers() & Qt::ShiftModifier || std::abs(turns.x()) > std::abs(turns.y())) {
      pan(-0.1 * (turns.x() + turns.y()));
    } else {
      zoom(std::pow(0.7, turns.y()), event->position().x());
    }
  }

  void keyPressEvent(QKeyEvent* event) override {
    const double x = underMouse() ? pointer_.x() : axisRect()->center().x();
    if (event->modifiers() & (Qt::ControlModifier | Qt::AltModifier)) return ThemedPlot::keyPressEvent(event);
    switch (event->key()) {
      case Qt::Key_W:
        return zoom(0.7, x);
      case Qt::Key_S:
        return zoom(1 / 0.7, x);
      case Qt::Key_A:
        return pan(-0.15);
      case Qt::Key_D:
        return pan(0.15);
      case Qt::Key_F:
        return fitWholeRun();
      case Qt::Key_End:
        follow->setChecked(true);
        return refresh();
      case Qt::Key_Left:
      case Qt::Key_Right:
        return model_.pickStep(model_.shownStep() + (event->key() == Qt::Key_Left ? -1 : 1));
      default:
        ThemedPlot::keyPressEvent(event);
    }
  }

  void mousePressEvent(QMouseEvent* event) override {
    pointer_ = pressedAt_ = event->position();
    isDragging_ = false;
    // While following, the picture moves on between press and release; what was pressed on is what is picked.
    pressedNs_ = std::llround(xAxis->pixelToCoord(pointer_.x()));
    pressedOn_ = lanes_->hitAt(pointer_);
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    const QPointF moved = event->position() - std::exchange(pointer_, event->position());
    if (event->buttons() == Qt::NoButton) return describeUnderPointer(event->globalPosition().toPoint());
    isDragging_ = isDragging_ || (pointer_ - pressedAt_).manhattanLength() > 3;
    if (!isDragging_) return;
    lanes_->scroll(qRound(-moved.y()));
    pan(-moved.x() / axisRect()->width());
  }

  void mouseReleaseEvent(QMouseEvent* event) override {
    if (isDragging_ || event->button() != Qt::LeftButton || pressedAt_.x() < axisRect()->left() || !wholeRun()) return;
    lanes_->highlight(pressedOn_ ? std::optional(pressedOn_->event) : std::nullopt);
    if (const wire::EventType* type = typeOf(pressedOn_)) model_.selectKernel(type->name());
    if (pressedOn_ && pressedOn_->event.step > 0) {
      model_.pickTime(std::clamp(pressedNs_, pressedOn_->event.startNs, pressedOn_->event.endNs),
                      pressedOn_->event.step);
    } else {
      model_.pickTime(pressedNs_, model_.recording().steps().stepAt(pressedNs_));
    }
  }

  void mouseDoubleClickEvent(QMouseEvent* event) override {
    isDragging_ = true;  // So that the release which follows picks nothing.
    if (const auto hit = lanes_->hitAt(event->position())) {
      moveTo(hit->event.startNs - 0.1 * hit->event.durationNs(), 1.2 * hit->event.durationNs());
    }
  }

  void resizeEvent(QResizeEvent* event) override {
    lanes_->arrange();
    ThemedPlot::resizeEvent(event);
  }

  const wire::EventType* typeOf(const std::optional<LaneLayer::Hit>& hit) const {
    const std::vector<wire::EventType>& types = model_.recording().totals().types();
    return hit && hit->event.type < types.size() ? &types[hit->event.type] : nullptr;
  }

  void describeUnderPointer(QPoint onScreen) {
    const std::optional<LaneLayer::Hit> hit = lanes_->hitAt(pointer_);
    const wire::EventType* type = typeOf(hit);
    if (!hit || !type) return QToolTip::hideText();
    const profiler::Event& event = hit->event;
    QStringList lines{text(type->name()) + ": " + durationLabel(event.durationNs())};
    if (event.step > 0) lines << tr("Step %1").arg(event.step);
    if (type->blocks() > 0) {
      lines << (model_.isGpu() ? tr("%1 blocks of %2 threads") : tr("%1 tiles of %2"))
                   .arg(type->blocks())
                   .arg(shapeLabel(type->shape()));
    }
    if (type->registers() > 0)
      lines << tr("%1 registers, %2 shared").arg(type->registers()).arg(bytesLabel(type->shared_bytes()));
    if (event.bytes > 0 && event.durationNs() > 0) {
      lines << tr("%1 at %2 GB/s").arg(bytesLabel(event.bytes), numberLabel(1.0 * event.bytes / event.durationNs()));
    }
    if (hit->count > 1) lines << tr("The longest of %1 events here").arg(hit->count);
    QToolTip::showText(onScreen, "<p style='white-space:pre'>" + lines.join('\n').toHtmlEscaped() + "</p>", this);
  }

  RunModel& model_;
  LaneLayer* lanes_;
  QSharedPointer<TimeTicker> ticker_ = QSharedPointer<TimeTicker>::create();
  double followedNs_ = 0;
  QPointF pointer_;
  QPointF pressedAt_;
  std::int64_t pressedNs_ = 0;
  std::optional<LaneLayer::Hit> pressedOn_;
  bool isDragging_ = false;
  Throttle throttle_;
};

}  // namespace

QWidget* makeTimeline(RunModel& model) {
  auto* plot = new TimelinePlot(model);
  auto* buttons = new QToolBar;
  buttons->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  buttons->setIconSize({16, 16});
  buttons->addActions({plot->follow, plot->fit, plot->sample});
  QLabel* hint = plainLabel(Voice::Quiet, TimelinePlot::tr("W S zoom, A D pan"));
  hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* bar = new QHBoxLayout;
  bar->setContentsMargins(0, 0, 8, 0);
  bar->addWidget(buttons);
  bar->addWidget(hint, 1);

  auto* panel = new QWidget;
  auto* layout = new QVBoxLayout(panel);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(bar);
  layout->addWidget(plot, 1);
  return panel;
}

}  // namespace isobar::views
