#include "views/timeline/timeline_plot.h"

#include "views/model/labels.h"
#include "views/style/theme.h"
#include "views/timeline/event_text.h"

namespace isobar::views {
namespace {

constexpr double kNarrowestNs = 50;
constexpr double kFollowedTraceNs = 2e9;

template <class Key>
void toggle(std::set<Key>& set, const Key& key) {
  if (set.erase(key) == 0) set.insert(key);
}

}  // namespace

TimelinePlot::TimelinePlot(RunModel& model)
    : follow(new QAction(themedIcon("follow"), tr("Follow"), this)),
      fit(new QAction(themedIcon("fit"), tr("Whole run"), this)),
      sample(new QAction(themedIcon("sample"), tr("Counter tracks"), this)),
      launches(new QAction(themedIcon("launch"), tr("Launches"), this)),
      model_(model),
      lanes_(new LaneLayer(*this, model)),
      throttle_(125, [this] { refresh(); }) {
  setObjectName("timeline");
  setAccessibleName(tr("Timeline"));
  setFocusPolicy(Qt::StrongFocus);
  layer("overlay")->setMode(QCPLayer::lmLogical);  // A buffer of its own would only be one more to clear and blend.
  axisRect()->setAutoMargins(QCP::msNone);
  yAxis->setVisible(false);
  xAxis->setTicker(ticker_);
  xAxis->setRange(0, 1e6);
  applyPalette();

  follow->setObjectName("follow");
  follow->setToolTip(tr("Keep the latest work in view (End)"));
  fit->setToolTip(tr("Zoom out to the whole run (F)"));
  sample->setObjectName("sample");
  sample->setToolTip(tr("Sample the whole GPU's occupancy and DRAM traffic through a few trial steps"));
  launches->setObjectName("launches");
  launches->setToolTip(tr("Draw an arrow from each launch to its kernel, when few are in view"));
  for (QAction* action : {sample, launches}) action->setVisible(false);
  for (QAction* action : {follow, launches}) {
    action->setCheckable(true);
    action->setChecked(true);
    connect(action, &QAction::triggered, this, &TimelinePlot::refresh);
  }
  scrollBar->setObjectName("timelineRows");
  scrollBar->setAccessibleName(tr("Rows of the timeline"));
  scrollBar->setSingleStep(20);
  connect(scrollBar, &QScrollBar::valueChanged, this, [this](int value) {
    lanes_->layout.scroll = value;
    refresh();
  });
  connect(sample, &QAction::triggered, &model, &RunModel::requestSamples);
  connect(fit, &QAction::triggered, this, &TimelinePlot::fitWholeRun);
  connect(&model, &RunModel::changed, this, &TimelinePlot::onChange);
  refresh();
}

void TimelinePlot::onChange(int changes) {
  if (changes & RunModel::Run) {
    lanes_->reset();
    xAxis->setRange(0, 1e6);
    ticker_->setTickOrigin(0);
    follow->setChecked(true);
    followedNs_ = 0;
    launches->setVisible(model_.isTrace());
    follow->setVisible(!model_.isTrace() || model_.source() == RunModel::Source::Watched);
    if (!follow->isVisible()) return fitWholeRun();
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
  if (changes & RunModel::Recalled) follow->setChecked(follow->isVisible());
  const bool isUrgent = (changes & (RunModel::Cursor | RunModel::Selection | RunModel::Kernels)) != 0;
  if (isUrgent || (changes & RunModel::Activity)) throttle_.request(isUrgent);
}

void TimelinePlot::followLatest() {
  const auto extent = model_.recording().events().extent();
  if (const auto work = model_.recording().latestWork()) {
    // The scale holds still unless the step no longer suits it, so that a faster kernel looks shorter.
    const double needed = std::max(1.08 * static_cast<double>(work->endNs - work->startNs), kNarrowestNs);
    if (needed > followedNs_ || needed < 0.75 * followedNs_) followedNs_ = 1.05 * needed;
    xAxis->setRange(work->startNs - 0.04 * followedNs_, followedNs_, Qt::AlignLeft);
    ticker_->setTickOrigin(work->startNs);
  } else if (extent && model_.isTrace()) {
    xAxis->setRange(std::max<double>(extent->startNs, extent->endNs - kFollowedTraceNs), kFollowedTraceNs,
                    Qt::AlignLeft);
    ticker_->keepOriginNear(xAxis->range());
  }
}

void TimelinePlot::refresh() {
  follow->isChecked() ? followLatest() : ticker_->keepOriginNear(xAxis->range());
  model_.chooseRange(follow->isChecked() ? std::nullopt : std::optional(lanes_->view()));
  ticker_->setTickCount(std::max(2, width() / (9 * fontMetrics().height())));
  xAxis->setLabel(ticker_->tickOrigin() == 0 ? tr("Time")
                                             : tr("Time from %1 s").arg(1e-9 * ticker_->tickOrigin(), 0, 'f', 6));
  lanes_->showsLaunches = launches->isChecked();
  lanes_->arrange();
  const QSignalBlocker quiet(scrollBar);
  scrollBar->setRange(0, qRound(lanes_->layout.mostScroll()));
  scrollBar->setPageStep(axisRect()->height());
  scrollBar->setValue(qRound(lanes_->layout.scroll));
  scrollBar->setEnabled(scrollBar->maximum() > 0);
  replot(rpQueuedRefresh);
  emit moved();
}

void TimelinePlot::revealCursor() {
  const std::optional<std::int64_t> cursor = model_.cursorNs();
  if (!cursor || xAxis->range().contains(*cursor)) return;
  const double size = xAxis->range().size();
  const auto step = model_.recording().steps().spanOf(model_.shownStep());
  const bool stepFits = step && step->endNs - step->startNs < size;
  xAxis->setRange(stepFits ? step->startNs + (step->endNs - step->startNs) / 2 : *cursor, size, Qt::AlignCenter);
}

void TimelinePlot::reveal(const profiler::EventPlace& place) {
  const profiler::Event event = model_.recording().events().lanes(place.track)[place.lane][place.index];
  RowLayout& layout = lanes_->layout;
  lanes_->highlighted = {event, place, 1};
  layout.foldedGroups.erase(model_.recording().totals().tracks()[place.track].group());
  if (place.lane > 0) layout.foldedTracks.erase(place.track);
  const double lengthNs = std::max(static_cast<double>(event.durationNs()), 500.0);
  const double before = xAxis->range().size();
  const double size = before > 200 * lengthNs ? 30 * lengthNs : std::max(before, 1.2 * lengthNs);
  const bool isInView =
      size == before && xAxis->range().contains(event.startNs) && xAxis->range().contains(event.endNs);
  moveTo(isInView ? xAxis->range().lower : event.startNs + (event.durationNs() - size) / 2, size);
  const LaneLayer::Row* row = layout.rowOf(place.track, place.lane);
  if (row && !row->isPinned && (row->top < layout.pinnedHeight() || row->top + row->height > axisRect()->height()))
    scrollBar->setValue(qRound(layout.scroll + row->top - (layout.pinnedHeight() + axisRect()->height()) / 2));
  model_.selectKernel(model_.recording().totals().types()[event.type].name());
}

std::optional<QCPRange> TimelinePlot::wholeRun() const {
  const profiler::Recording& recording = model_.recording();
  std::optional<profiler::TimeSpan> extent = recording.events().extent();
  if (const auto work = recording.latestWork()) extent = {0, std::max(work->endNs, extent.value_or(*work).endNs)};
  if (!extent) return std::nullopt;
  return QCPRange(extent->startNs, std::max<double>(extent->endNs, extent->startNs + kNarrowestNs));
}

void TimelinePlot::moveTo(double startNs, double sizeNs) {
  if (const std::optional<QCPRange> whole = wholeRun()) {
    follow->setChecked(false);
    sizeNs = std::max(std::min(sizeNs, 1.04 * whole->size()), kNarrowestNs);
    xAxis->setRange(std::max(std::min(startNs, whole->upper - sizeNs / 2), whole->lower - 0.04 * sizeNs), sizeNs,
                    Qt::AlignLeft);
  }
  refresh();
}

void TimelinePlot::fitWholeRun() {
  const QCPRange whole = wholeRun().value_or(QCPRange());
  moveTo(whole.lower - 0.01 * whole.size(), 1.02 * whole.size());
}

void TimelinePlot::fitSpan(profiler::TimeSpan span) {
  const auto lengthNs = static_cast<double>(span.endNs - span.startNs);
  moveTo(span.startNs - 0.1 * lengthNs, 1.2 * lengthNs);
}

void TimelinePlot::zoom(double factor, double x) {
  const QCPRange range = xAxis->range();
  const double anchor = std::clamp(xAxis->pixelToCoord(x), range.lower, range.upper);
  factor = std::max(factor, kNarrowestNs / range.size());
  moveTo(anchor - factor * (anchor - range.lower), factor * range.size());
}

void TimelinePlot::wheelEvent(QWheelEvent* event) {
  const QPointF turns = QPointF(event->angleDelta()) / 120;
  if (event->position().x() < axisRect()->left() && scrollBar->maximum() > 0) {
    scrollBar->setValue(scrollBar->value() - qRound(60 * turns.y()));
  } else if (event->modifiers() & Qt::ShiftModifier || std::abs(turns.x()) > std::abs(turns.y())) {
    pan(-0.1 * (turns.x() + turns.y()));
  } else {
    zoom(std::pow(0.7, turns.y()), event->position().x());
  }
}

/// The keys that act on the highlighted event, or on the ruler.
bool TimelinePlot::takeRowKey(int key) {
  const std::optional<LaneLayer::Hit> hit = lanes_->highlighted;
  const std::optional<profiler::TimeSpan> marked = model_.markedRange();
  if (key == Qt::Key_Escape && (marked || (hit && model_.isTrace()))) {
    marked ? model_.markRange(std::nullopt) : lanes_->highlighted.reset();
  } else if (key == Qt::Key_M) {
    model_.markRange(hit ? profiler::TimeSpan{hit->event.startNs, hit->event.endNs} : lanes_->view());
  } else if (key == Qt::Key_Z && marked) {
    fitSpan(*marked);
  } else if (key == Qt::Key_Z && hit) {
    fitSpan({hit->event.startNs, hit->event.endNs});
  } else if (key == Qt::Key_P && hit) {
    toggle(lanes_->layout.pinnedTracks, hit->place.track);
  } else if (key == Qt::Key_L && hit) {
    const auto links = profiler::launchLinks(model_.recording(), {hit->event.correlation});
    if (!links.empty())
      reveal(links.front().call == hit->place ? std::ranges::min(links, {}, &profiler::LaunchLink::work).work
                                              : links.front().call);
  } else if ((key == Qt::Key_Left || key == Qt::Key_Right) && hit && model_.isTrace()) {
    profiler::EventPlace place = hit->place;
    const auto spans = model_.recording().events().lanes(place.track)[place.lane].spans();
    if ((key == Qt::Key_Left ? --place.index : ++place.index) >= spans.size()) return true;
    place.startNs = spans[place.index].startNs;
    reveal(place);
  } else {
    return false;
  }
  refresh();
  return true;
}

void TimelinePlot::keyPressEvent(QKeyEvent* event) {
  const double x = underMouse() ? pointer_.x() : axisRect()->center().x();
  if (event->modifiers() & (Qt::ControlModifier | Qt::AltModifier)) return ThemedPlot::keyPressEvent(event);
  model_.flush();  // The highlighted event may be of a recording that has gone.
  if (takeRowKey(event->key())) return;
  const int sign = event->key() == Qt::Key_Left || event->key() == Qt::Key_Up ? -1 : 1;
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
      follow->setChecked(follow->isVisible());
      return refresh();
    case Qt::Key_Up:
    case Qt::Key_Down:
      return scrollBar->setValue(scrollBar->value() + 60 * sign);
    case Qt::Key_Left:
    case Qt::Key_Right:
      return model_.isTrace() ? pan(0.15 * sign) : model_.pickStep(model_.shownStep() + sign);
    default:
      ThemedPlot::keyPressEvent(event);
  }
}

void TimelinePlot::mousePressEvent(QMouseEvent* event) {
  pointer_ = pressedAt_ = event->position();
  isDragging_ = false;
  isMeasuring_ = (event->modifiers() & Qt::ShiftModifier) || pointer_.y() > axisRect()->bottom();
  // While following, the picture moves on between press and release; what was pressed on is what is picked.
  pressedNs_ = timeAt(pointer_.x());
  pressedOn_ = lanes_->hitAt(pointer_);
}

void TimelinePlot::mouseMoveEvent(QMouseEvent* event) {
  const QPointF step = event->position() - std::exchange(pointer_, event->position());
  if (event->buttons() == Qt::NoButton) {
    const LaneLayer::Row* row = pointer_.x() < axisRect()->left() ? lanes_->rowAt(pointer_) : nullptr;
    const auto track = row && row->lane >= 0 ? std::optional(row->track) : std::nullopt;
    if (std::exchange(lanes_->hovered, track) != track) replot(rpQueuedReplot);
    const std::optional<LaneLayer::Hit> hit = lanes_->hitAt(pointer_);
    const QString tip = hit     ? describeHit(model_, *hit)
                        : track ? plainTooltip(text(model_.recording().totals().tracks()[*track].name()))
                                : "";
    return QToolTip::showText(event->globalPosition().toPoint(), tip, this);
  }
  isDragging_ = isDragging_ || (pointer_ - pressedAt_).manhattanLength() > 3;
  if (!isDragging_) return;
  const std::int64_t ns = timeAt(pointer_.x());
  if (isMeasuring_) model_.markRange(profiler::TimeSpan{std::min(ns, pressedNs_), std::max(ns, pressedNs_)});
  if (!isMeasuring_) lanes_->layout.scroll -= step.y();
  pan(isMeasuring_ ? 0 : -step.x() / axisRect()->width());
}

void TimelinePlot::mouseReleaseEvent(QMouseEvent* event) {
  if (isDragging_ || event->button() != Qt::LeftButton || !wholeRun()) return;
  if (isMeasuring_) model_.markRange(std::nullopt);
  if (!isMeasuring_) pressedAt_.x() < axisRect()->left() ? clickName(pressedAt_) : pick();
  refresh();
}

void TimelinePlot::pick() {
  const std::vector<wire::EventType>& types = model_.recording().totals().types();
  lanes_->highlighted = pressedOn_ && pressedOn_->event.type < types.size() ? pressedOn_ : std::nullopt;
  if (lanes_->highlighted) model_.selectKernel(types[lanes_->highlighted->event.type].name());
  if (model_.isTrace()) return follow->setChecked(false);
  if (pressedOn_ && pressedOn_->event.step > 0) {
    model_.pickTime(std::clamp(pressedNs_, pressedOn_->event.startNs, pressedOn_->event.endNs), pressedOn_->event.step);
  } else {
    model_.pickTime(pressedNs_, model_.recording().steps().stepAt(pressedNs_));
  }
}

void TimelinePlot::clickName(QPointF point) {
  const LaneLayer::Row* row = lanes_->rowAt(point);
  RowLayout& layout = lanes_->layout;
  if (row && row->lane == RowLayout::kHeading)
    toggle(layout.foldedGroups, model_.recording().totals().tracks()[row->track].group());
  if (row && row->lane >= 0)
    toggle(row->lane == 0 && lanes_->pinOf(*row).contains(point) ? layout.pinnedTracks : layout.foldedTracks,
           row->track);
}

void TimelinePlot::mouseDoubleClickEvent(QMouseEvent* event) {
  const auto hit = lanes_->hitAt(event->position());
  isDragging_ = event->position().x() >= axisRect()->left();  // So that the release which follows picks nothing.
  if (hit) fitSpan({hit->event.startNs, hit->event.endNs});
}

void TimelinePlot::contextMenuEvent(QContextMenuEvent* event) {
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  RowLayout& layout = lanes_->layout;
  const auto offer = [&](const QString& words, auto change) {
    menu->addAction(words, this, [this, change] {
      change();
      refresh();
    });
  };
  if (const LaneLayer::Row* row = lanes_->rowAt(event->pos()); row && row->lane >= 0)
    offer(row->isPinned ? tr("Un&pin this row") : tr("&Pin this row"),
          [&layout, track = row->track] { toggle(layout.pinnedTracks, track); });
  offer(tr("&Fold every group"), [this, &layout] {
    for (const wire::Track& track : model_.recording().totals().tracks()) layout.foldedGroups.insert(track.group());
  });
  offer(tr("Fold every &stack"), [this, &layout] {
    for (std::size_t track = 0; track < model_.recording().totals().tracks().size(); ++track)
      layout.foldedTracks.insert(track);
  });
  offer(tr("&Unfold everything"), [&layout] {
    layout.foldedGroups.clear();
    layout.foldedTracks.clear();
  });
  menu->popup(event->globalPos());
}

void TimelinePlot::leaveEvent(QEvent*) {
  if (std::exchange(lanes_->hovered, std::nullopt)) replot(rpQueuedReplot);
}

void TimelinePlot::resizeEvent(QResizeEvent* event) {
  lanes_->arrange();
  ThemedPlot::resizeEvent(event);
  refresh();
}

}  // namespace isobar::views
