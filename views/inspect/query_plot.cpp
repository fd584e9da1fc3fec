#include "views/inspect/query_plot.h"

#include "engine/core/text.h"
#include "profiler/capture/field_axes.h"
#include "views/model/labels.h"

namespace isobar::views {
namespace {

using Kind = wire::Query;

Extremes joined(Extremes a, Extremes b) {
  return a.least > a.most ? b : b.least > b.most ? a : Extremes{std::min(a.least, b.least), std::max(a.most, b.most)};
}

}  // namespace

QueryPlot::QueryPlot(RunModel& model, const MeanRange& mean, const char* name, wire::Query::Kind kind)
    : InspectPlot(model, name), mean_(mean), kind_(kind) {
  connect(&model, &RunModel::answered, this, &QueryPlot::receive);
  connect(&mean, &MeanRange::changed, this, [this] { isVisible() ? follow(0) : void(); });
  // The last picture is kinder than a blink, unless the next is long in coming.
  slow_.setSingleShot(true);
  slow_.setInterval(400);
  connect(&slow_, &QTimer::timeout, this, [this] {
    answer_.Clear();
    refresh();
  });
}

QString QueryPlot::obstacle() const {
  const int index = model_.slice().field;
  if (!model_.recording().mesh() || index >= run().fields_size())
    return tr("Run the atmosphere, or open fields from the File menu, to plot them here.");
  if (kind_ == Kind::SECTION && model_.places().size() < 2)
    return tr("Hold Shift and drag on the map for a cross-section along that line.");
  if (kind_ == Kind::PROFILE && profiler::levelsOf(run(), index).values.empty())
    return tr("%1 has no levels; choose another variable for a profile.").arg(text(run().fields(index).label()));
  if (kind_ == Kind::PROFILE && model_.places().empty()) return tr("Click the map for a vertical profile there.");
  if (kind_ == Kind::SERIES && model_.places().empty()) return tr("Click the map for a time series there.");
  return {};
}

void QueryPlot::complete(wire::Query& query) const {
  if (kind_ == Kind::SERIES) query.mutable_slice()->set_level(model_.slice().level);
  const int places = kind_ == Kind::SECTION ? 2 : kind_ == Kind::ZONAL_MEAN ? 0 : 1;
  query.mutable_places()->Add(model_.places().begin(), model_.places().begin() + places);
}

wire::Query QueryPlot::question() const {
  wire::Query query;
  query.set_asker(objectName().toStdString());
  if (!isVisible() || !obstacle().isEmpty()) return query;
  query.set_kind(kind_);
  query.mutable_slice()->set_field(model_.slice().field);
  complete(query);
  const auto steps = kind_ == Kind::SERIES ? std::nullopt : mean_.steps();
  query.set_follows(!steps);
  query.set_first_step(steps ? steps->first : 0);
  query.set_last_step(steps ? steps->second : 0);
  return query;
}

bool QueryPlot::isMeanBehind() const {
  const profiler::Recording& recording = model_.recording();
  return recording.status().state() != wire::Status::RUNNING
         && furthestWhenAsked_ < std::min(query_.last_step(), recording.furthestStep());
}

void QueryPlot::follow(int changes) {
  const bool isNewRun = changes & RunModel::Run;
  if (isNewRun) answer_.Clear();
  const wire::Query query = question();
  const bool isNew = isNewRun || query.SerializeAsString() != query_.SerializeAsString() || isMeanBehind();
  if (isNew) ask(query);
  // While time passes, answers bring the redraws; a series has a cursor to move between them.
  const bool hasMoved = std::exchange(level_, model_.slice().level) != model_.slice().level
                        || (kind_ == Kind::SERIES && (changes & RunModel::Cursor));
  if (answer_.samples() == 0 || (isAnswered_ && hasMoved)) refresh();
}

void QueryPlot::hideEvent(QHideEvent* event) {
  if (!event->spontaneous()) ask(question());
}

void QueryPlot::ask(const wire::Query& query) {
  const bool hadQuestion = std::exchange(query_, query).kind() != Kind::NONE;
  isAnswered_ = false;
  furthestWhenAsked_ = model_.recording().furthestStep();
  query.kind() == Kind::NONE ? slow_.stop() : slow_.start();
  if (query.kind() == Kind::NONE) answer_.Clear();
  if (query.kind() == Kind::NONE && !hadQuestion) return;
  model_.ask(query);
  asked(query);
}

void QueryPlot::receive(const wire::Answer& answer) {
  if (answer.query().asker() != query_.asker()) return;
  slow_.stop();
  answer_ = answer;
  if (!std::exchange(isAnswered_, true)) resetRanges();
  if (!query_.follows()) extremes_.clear();  // A mean narrows as it gathers samples.
  coverAnswer();
  refresh();
}

void QueryPlot::resetRanges() {
  InspectPlot::resetRanges();
  extremes_.clear();
  coverAnswer();
}

void QueryPlot::coverAnswer() {
  const std::size_t width = std::max(answer_.x_size(), 1);
  extremes_.resize(answer_.values_size() / width);
  for (std::size_t level = 0; level < extremes_.size(); ++level)
    extremes_[level] = joined(extremes_[level], Extremes::of({answer_.values().data() + level * width, width}));
}

Extremes QueryPlot::extremes() const { return std::accumulate(extremes_.begin(), extremes_.end(), Extremes(), joined); }

Extremes QueryPlot::showLevels(const VerticalAxis& levels) {
  levels.dress(*yAxis);
  auto [low, high] = levels.extent();
  if (top_ > low && top_ < high) (yAxis->rangeReversed() ? low : high) = *top_;
  fit(*yAxis, low, high);
  Extremes inView;
  const std::vector<double>& at = levels.positions();
  for (std::size_t level = 0; level < at.size(); ++level) {
    // A level colours everything as far as its neighbours.
    const QCPRange reach(at[std::max<std::size_t>(level, 1) - 1], at[std::min(level + 1, at.size() - 1)]);
    if (reach.upper >= yAxis->range().lower && reach.lower <= yAxis->range().upper)
      inView = joined(inView, extremes_[level]);
  }
  return inView;
}

void QueryPlot::setTop(std::optional<double> top) {
  if (std::exchange(top_, top) != top && isVisible()) refresh();
}

bool QueryPlot::isSettled() const {
  if (question().SerializeAsString() != query_.SerializeAsString() || isMeanBehind()) return false;
  if (query_.kind() == Kind::NONE) return true;
  const bool isAtRest = model_.isLive() && model_.recording().status().state() != wire::Status::RUNNING;
  const std::int64_t step = kind_ == Kind::SERIES ? model_.recording().furthestStep() : model_.shownStep();
  return isAnswered_ && answer_.progress() >= 1
         && (!isAtRest || !query_.follows() || !answer_.refusal().empty() || answer_.last_step() == step);
}

QString QueryPlot::placeLabel(int index) const {
  const wire::Place& place = answer_.query().places(index);
  return text(engine::placeText(place.latitude(), place.longitude()));
}

QString QueryPlot::timeDetail() const {
  const QString last = momentLabel(run(), answer_.last_step());
  const QString detail = kind_ == Kind::SERIES   ? placeLabel(0)
                         : answer_.samples() > 1 ? tr("Mean of %1 times, %2 to %3")
                                                       .arg(QString::number(answer_.samples()),
                                                            momentLabel(run(), answer_.first_step()), last)
                                                 : last;
  return answer_.progress() < 1 ? (tr("%1 done.").arg(percentLabel(answer_.progress())) + " " + detail).trimmed()
                                : detail;
}

void QueryPlot::refresh() {
  if (const QString why = obstacle(); !why.isEmpty()) return presentHint(why);
  if (!answer_.refusal().empty()) return presentHint(text(answer_.refusal()));
  if (answer_.samples() == 0 || fieldIndex() >= run().fields_size()) return presentHint(tr("Working…"));
  if (extremes().least > extremes().most)
    return presentHint(tr("%1 is missing there, as under the ground.").arg(text(field().label())));
  const QString title = plotAnswer();
  present(title, timeDetail());
}

}  // namespace isobar::views
