#include "views/compare/comparison.h"

#include "views/model/labels.h"

namespace isobar::views {
namespace {

constexpr const char* kAsker = "comparison";
constexpr std::size_t kMostTimes = 40;
constexpr double kUsualTwinSeconds = 90;

}  // namespace

Comparison::Comparison(RunModel& model) : model_(model) {
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (!baseline_) return;
    // A live run's mesh comes after the run itself.
    if (changes & RunModel::Run || comparedRun_.lock() != model_.recording().mesh()) return begin();
    if (changes & RunModel::Status) gather();
  });
  connect(&model, &RunModel::answered, this, &Comparison::take);
  connect(&twin_, &SideJob::received, this, [this](const wire::Record& record) {
    if (fields_ && record.has_spread()) fields_->addSpread(record.spread());
    emit changed();
  });
  connect(&twin_, &SideJob::ended, this, [this](const QString& why) {
    whyNoTwin_ = why;
    emit changed();
  });

  // The two maps share one time cursor.
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (fields_ && changes & (RunModel::Cursor | RunModel::Frames)) followCursor();
  });
  connect(&difference_, &RunModel::changed, this, [this](int changes) {
    const bool isUsersPick =
        changes & RunModel::Cursor && difference_.hasPick() && difference_.shownStep() != followedStep_;
    if (fields_ && isUsersPick) model_.pickStep(followedStep_ = difference_.shownStep());
  });
}

void Comparison::followCursor() {
  difference_.pickStep(model_.shownStep());
  followedStep_ = difference_.shownStep();
}

bool Comparison::isPlaying() const {
  return model_.isLive() && model_.recording().status().state() == wire::Status::RUNNING;
}

void Comparison::pin() { setBaseline(model_.recording(), {}); }

void Comparison::setBaseline(profiler::Recording recording, const QString& name) {
  baseline_ = std::make_unique<const profiler::Recording>(std::move(recording));
  name_ = name;
  begin();
}

void Comparison::clear() {
  baseline_.reset();
  begin();
}

void Comparison::begin() {
  const profiler::Recording& run = model_.recording();
  fields_.reset();
  twin_.end();
  whyNoTwin_.clear();
  if (std::exchange(asked_, std::nullopt)) {
    wire::Query none;
    none.set_asker(kAsker);
    model_.ask(none);
  }
  comparedRun_ = run.mesh();
  if (baseline_ && run.mesh() && run.mesh() != baseline_->mesh())
    fields_ = std::make_unique<profiler::FieldComparison>(*baseline_, run, model_.isLive(), kMostTimes);
  difference_.showFile(profiler::Recording());
  gather();
  emit changed();
}

void Comparison::gather() {
  const profiler::Recording& run = model_.recording();
  while (fields_ && !asked_) {
    const auto next = fields_->nextWanted();
    if (!next || next->second > run.furthestStep()) break;
    const auto [slice, step] = *next;
    const auto frame = run.frames().nearest(slice, step);
    if (frame && frame->step() == step) {
      add(slice, step, frame->values());
    } else if (!model_.isLive()) {
      fields_->drop(slice, step);
    } else {
      wire::Query query;
      query.set_asker(kAsker);
      query.set_kind(wire::Query::TIME_MEAN);
      query.mutable_slice()->set_field(slice.field);
      query.mutable_slice()->set_level(slice.level);
      query.set_first_step(step);
      query.set_last_step(step);
      asked_ = next;
      model_.ask(query);
    }
  }
  if (fields_ && isTwinDue_ && !asked_ && !isPlaying()) askForTwin(kUsualTwinSeconds);
}

void Comparison::add(profiler::SliceId slice, std::int64_t step, const google::protobuf::RepeatedField<float>& values) {
  wire::Record frame = fields_->add(slice, step, {values.data(), values.data() + values.size()});
  if (difference_.recording().hasRun()) {
    difference_.addToRecording(frame);
  } else {
    profiler::Recording recording;
    for (wire::Record& record : fields_->opening()) recording.apply(std::move(record));
    recording.apply(std::move(frame));
    difference_.showFile(std::move(recording));
  }
  if (slice == model_.slice() && !difference_.hasPick()) difference_.watch(slice);
  followCursor();
  isTwinDue_ = true;
  emit changed();
}

void Comparison::take(const wire::Answer& answer) {
  if (!asked_ || answer.query().asker() != kAsker || (answer.progress() < 1 && answer.refusal().empty())) return;
  const auto [slice, step] = *std::exchange(asked_, std::nullopt);
  answer.refusal().empty() && answer.last_step() == step ? add(slice, step, answer.values())
                                                         : fields_->drop(slice, step);
  gather();
}

void Comparison::askForTwin(double mostSeconds) {
  isTwinDue_ = false;
  const std::optional<wire::Twin> request = fields_ ? fields_->twinRequest() : std::nullopt;
  if (!request) return;
  wire::Command command;
  *command.mutable_twin() = *request;
  command.mutable_twin()->set_most_seconds(mostSeconds);
  whyNoTwin_.clear();
  twin_.start(command);
  emit changed();
}

}  // namespace isobar::views
