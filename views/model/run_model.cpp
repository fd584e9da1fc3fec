#include "views/model/run_model.h"

#include <algorithm>
#include <set>

#include "profiler/capture/field_axes.h"
#include "views/model/labels.h"
#include "views/model/stored_answers.h"

namespace isobar::views {
namespace {

/// The same variable in another run, at the same pressure or else the same level. Failing that, the first.
profiler::SliceId sliceLike(profiler::SliceId slice, const wire::RunInfo& before, const wire::RunInfo& run) {
  if (slice.field >= before.fields_size()) return {};
  const auto same = std::ranges::find(run.fields(), before.fields(slice.field).name(), &wire::FieldInfo::name);
  if (same == run.fields().end() || same->shape() != wire::FieldInfo::SPHERE) return {};
  const auto field = static_cast<int>(same - run.fields().begin());
  const profiler::Levels old = profiler::levelsOf(before, slice.field);
  const profiler::Levels levels = profiler::levelsOf(run, field);
  const auto count = static_cast<int>(levels.values.size());
  const int above = slice.level - static_cast<int>(old.values.size());
  if (above < 0 || old.pressures.empty()) return {field, std::min(slice.level, std::max(count - 1, 0))};
  const auto pressure = std::ranges::find(levels.pressures, old.pressures[above]);
  return {field,
          pressure == levels.pressures.end() ? 0 : count + static_cast<int>(pressure - levels.pressures.begin())};
}

/// "a.nc", or "a.nc and 3 more".
QString filesNamed(const wire::RunInfo& run, const char* setting) {
  const auto found = run.settings().find(setting);
  const QStringList names = found == run.settings().end() ? QStringList{""} : text(found->second).split('\n');
  return names.size() == 1 ? names.front()
                           : RunModel::tr("%1 and %2 more").arg(names.front(), QString::number(names.size() - 1));
}

}  // namespace

RunModel::RunModel() {
  sinceRedraw_.start();
  redraw_.setSingleShot(true);
  redraw_.setTimerType(Qt::PreciseTimer);
  connect(&redraw_, &QTimer::timeout, this, &RunModel::flush);
}

void RunModel::flush() {
  if (pending_ == 0) return;
  sinceRedraw_.start();
  emit changed(std::exchange(pending_, 0));
}

bool RunModel::isQuiet() const {
  const wire::KernelInfo* kernel = selectedKernel();
  return pending_ == 0
         && (!requestedShape_ || !isLive() || !kernel
             || (profiler::sameShape(kernel->current().shape(), *requestedShape_)
                 && recording_.launches(kernel->name(), *requestedShape_).count > 0));
}

RunModel::~RunModel() = default;

QString RunModel::provenance() const {
  if (const wire::RunInfo& run = recording_.run(); profiler::isReadFromFiles(run)) {
    const QString read = tr("Read from %1").arg(filesNamed(run, "files"));
    return run.settings().contains("minus") ? tr("%1, minus %2").arg(read, filesNamed(run, "minus")) : read;
  }
  const wire::Device& device = recording_.run().device();
  if (isTrace() && !isGpu()) return source_ == Source::Watched ? tr("Live") : tr("Recorded");
  const QString name = QString::fromStdString(device.name());
  QString where = isGpu()               ? name
                  : device.units() == 1 ? tr("%1, 1 thread").arg(name)
                                        : tr("%1, %2 threads").arg(name, QString::number(device.units()));
  if (const int ranks = recording_.run().ranks(); ranks > 1)
    where = tr("%1 ranks of %2").arg(QString::number(ranks), where);
  if (source_ != Source::File && !isTrace() && !host_.isEmpty()) where = tr("%1, at %2").arg(where, host_);
  return (isLive() || source_ == Source::Watched ? tr("Live on %1") : tr("Recorded on %1")).arg(where);
}

void RunModel::note(int changes) {
  pending_ |= changes;
  const bool isProgress = (pending_ & ~(Activity | Frames | Status | Findings | Range)) == 0;
  const qint64 waitMs = isProgress ? redrawIntervalMs_ - sinceRedraw_.elapsed() : 0;
  if (!isProgress || !redraw_.isActive()) redraw_.start(static_cast<int>(std::max<qint64>(waitMs, 0)));
}

void RunModel::restart(Source source) {
  source_ = source;
  isTuning_ = false;
  range_.reset();
  marked_.reset();
  snapshot_.reset();
  otherSlices_.clear();
  queries_.clear();
  storedAnswers_.reset();
  requestedShape_.reset();
  pickedStep_.reset();
  cursorNs_.reset();
  latestStep_ = isLive() || recording_.status().step() > 0 ? recording_.status().step() : recording_.furthestStep();
  note(Everything);
}

void RunModel::beginLive(const wire::RunInfo& before) {
  const profiler::SliceId slice = sliceLike(std::exchange(slice_, {}), before, recording_.run());
  restart(Source::Live);
  watch(slice);
}

void RunModel::applyLive(wire::Record&& record) {
  if (record.has_answer()) return deliver(record.answer());
  const wire::Record::BodyCase body = record.body_case();
  const wire::RunInfo before = record.has_run() ? recording_.run() : wire::RunInfo();
  // A ladder or a study names its own size, and outlives the run, so that one rung after another can be tried.
  const bool keepsLadder = record.has_run() && source_ != Source::File && record.run().workload() == before.workload();
  std::vector<wire::Record> kept = keepsLadder ? recording_.findings().records() : std::vector<wire::Record>();
  std::erase_if(kept, [](const wire::Record& finding) { return !finding.has_rung() && !finding.has_curve(); });
  if (record.has_run()) recording_ = profiler::Recording(profiler::Recording::Keep::Bounded);
  const auto isConstant = [&run = recording_.run()](int field) {
    return field >= 0 && field < run.fields_size() && run.fields(field).is_constant();
  };
  const bool wasMissing =
      record.has_activity() && selectedKernel()
      && recording_.launches(selectedKernel()->name(), selectedKernel()->current().shape()).count == 0;
  if (record.has_frame() && !pickedStep_ && !isConstant(record.frame().field())) latestStep_ = record.frame().step();
  const std::size_t kernelsBefore = recording_.kernels().size();
  recording_.apply(std::move(record));

  if (body == wire::Record::kRun) {
    for (const wire::Record& finding : kept) addToRecording(finding);
    beginLive(before);
  } else if (body == wire::Record::kMesh || body == wire::Record::kFrame) {
    note(Frames);
  } else if (body == wire::Record::kKernel || body == wire::Record::kCounters) {
    note(recording_.kernels().size() == kernelsBefore ? Kernels : Kernels | Selection);
  } else if (body == wire::Record::kTuned) {
    isTuning_ = false;
    note(Findings | Kernels);
  } else if (body == wire::Record::kTrial || body == wire::Record::kBlockMap || body == wire::Record::kCeilings) {
    note(Findings);
  } else if (body == wire::Record::kSamples) {
    note(Samples);
  } else if (body == wire::Record::kActivity) {
    note(wasMissing ? Activity | Kernels : Activity);  // A shape's first time is shown without delay.
  } else {
    // The time on show is otherwise that of the latest frame.
    const bool hasNoFrames = !recording_.mesh() || isConstant(slice_.field);
    if (hasNoFrames) latestStep_ = recording_.status().step();
    note(hasNoFrames && recording_.mesh() ? Status | Frames : Status);
  }
}

void RunModel::applyWatched(wire::Record&& record) {
  const bool begins = record.has_run();
  if (!begins && source_ != Source::Watched) return;
  if (begins) recording_ = profiler::Recording(profiler::Recording::Keep::Bounded);
  note(record.has_kernel() ? Kernels | Selection : Activity | Status);
  recording_.apply(std::move(record));
  if (!begins) return;
  setBuild(std::nullopt);
  slice_ = {};
  restart(Source::Watched);
}

std::shared_ptr<const profiler::Recording> RunModel::snapshot() const {
  if (source_ != Source::File) return std::make_shared<profiler::Recording>(recording_);
  return snapshot_ ? snapshot_ : snapshot_ = std::make_shared<profiler::Recording>(recording_);
}

void RunModel::showFile(profiler::Recording recording) {
  recording_ = std::move(recording);
  setBuild(std::nullopt);
  const auto& slices = recording_.frames().slices();
  slice_ = slices.empty() ? profiler::SliceId() : slices.begin()->first;
  restart(Source::File);
}

void RunModel::addToRecording(wire::Record record) {
  note(record.has_frame() ? Frames | Status | Selection : Findings);
  recording_.apply(std::move(record));
}

void RunModel::markStopped() {
  if (!isLive()) return;
  source_ = Source::Stopped;
  isTuning_ = false;
  note(Everything & ~Run);
  repeatRequests();
}

void RunModel::repeatRequests() {
  if (recording_.mesh()) sendWatch();
  for (const auto& [asker, query] : queries_) submit(query);
}

void RunModel::noteRefusal() {
  requestedShape_.reset();
  note(Kernels);
}

const wire::KernelInfo* RunModel::selectedKernel() const {
  if (const wire::KernelInfo* chosen = recording_.kernel(selected_)) return chosen;
  // Until the user chooses, it is the one with the most memory to move.
  const auto heaviest = std::ranges::max_element(recording_.kernels(), {}, &wire::KernelInfo::bytes);
  return heaviest == recording_.kernels().end() ? nullptr : &*heaviest;
}

void RunModel::selectKernel(const std::string& name) {
  if ((!recording_.kernel(name) && !name.empty()) || name == selected_) return;
  selected_ = name;
  requestedShape_.reset();
  note(Selection);
}

void RunModel::issue(const std::function<void(wire::Command&)>& fill) {
  if (!isLive() || !selectedKernel()) return;
  wire::Command command;
  fill(command);
  emit commandIssued(command);
}

bool RunModel::canTake(const wire::Shape& shape) const {
  return selectedKernel() && (isLive() || recording_.canRecall(selectedKernel()->name(), shape));
}

void RunModel::requestShape(const wire::Shape& shape) {
  if (!isLive() && selectedKernel()) {
    // The timeline goes to the step that had this shape, while the map stays where it is.
    const bool isRecalled = recording_.recall(std::string(selectedKernel()->name()), shape);
    if (isRecalled) cursorNs_.reset();
    return note(isRecalled ? Kernels | Recalled : Kernels);
  }
  issue([&](wire::Command& command) {
    command.mutable_set_shape()->set_kernel(selectedKernel()->name());
    requestedShape_ = *command.mutable_set_shape()->mutable_shape() = shape;
  });
}

void RunModel::requestMissingCounters() {
  const wire::KernelInfo* kernel = selectedKernel();
  if (!isGpu() || !kernel || !recording_.findings().whyNoCounters().empty()) return;
  if (recording_.findings().counters(kernel->name(), requestedShape_.value_or(kernel->current().shape()))) return;
  issue([&](wire::Command& command) { command.mutable_measure()->set_kernel(kernel->name()); });
}

void RunModel::requestAllCounters() {
  if (isGpu()) issue([](wire::Command& command) { command.mutable_measure(); });
}

void RunModel::requestDetails() {
  issue([this](wire::Command& command) {
    command.mutable_measure()->set_kernel(selectedKernel()->name());
    command.mutable_measure()->set_in_detail(true);
  });
}

void RunModel::requestBlockMap() {
  issue([this](wire::Command& command) { command.set_map_blocks(selectedKernel()->name()); });
}

const wire::KernelCounters* RunModel::detailsOf(const wire::KernelInfo& kernel) const {
  const wire::KernelCounters* counters = recording_.findings().counters(kernel.name(), kernel.current().shape());
  return counters && !counters->details().empty() ? counters : nullptr;
}

void RunModel::requestSamples() {
  issue([](wire::Command& command) { command.mutable_sample(); });
}

void RunModel::requestTuning(const wire::Tune& request) {
  issue([&](wire::Command& command) {
    *command.mutable_tune() = request;
    isTuning_ = true;
    note(Findings | Kernels);
  });
}

void RunModel::cancelTuning() {
  issue([](wire::Command& command) { command.mutable_cancel(); });
}

void RunModel::forgetTuning() {
  issue([](wire::Command& command) { command.mutable_forget_tuning(); });
}

void RunModel::setBuild(std::optional<wire::Build> build) {
  build_ = std::move(build);
  note(Build);
}

void RunModel::chooseRange(std::optional<profiler::TimeSpan> range) {
  if (range == range_) return;
  range_ = range;
  if (!marked_) note(Range);
}

void RunModel::markRange(std::optional<profiler::TimeSpan> range) {
  if (std::exchange(marked_, range) != range) note(Range);
}

void RunModel::watch(profiler::SliceId slice) {
  if (slice == slice_) return;
  slice_ = slice;
  note(Frames);
  sendWatch();
}

void RunModel::watchAlso(std::vector<profiler::SliceId> slices) {
  if (slices == otherSlices_) return;
  otherSlices_ = std::move(slices);
  sendWatch();
}

void RunModel::sendWatch() {
  if (!isLive()) return;
  std::set<profiler::SliceId> slices(otherSlices_.begin(), otherSlices_.end());
  slices.insert(slice_);
  wire::Command command;
  for (const profiler::SliceId slice : slices) {
    wire::Slice& wanted = *command.mutable_watch()->add_slices();
    wanted.set_field(slice.field);
    wanted.set_level(slice.level);
  }
  emit commandIssued(command);
}

void RunModel::ask(const wire::Query& query) {
  query.kind() == wire::Query::NONE ? void(queries_.erase(query.asker())) : void(queries_[query.asker()] = query);
  submit(query);
}

void RunModel::submit(const wire::Query& query) {
  if (isLive()) {
    wire::Command command;
    *command.mutable_query() = query;
    return emit commandIssued(command);
  }
  if (!storedAnswers_) {
    storedAnswers_ =
        std::make_unique<StoredAnswers>(recording_, [this](const wire::Answer& answer) { deliver(answer); });
  }
  storedAnswers_->ask(query, shownStep());
}

void RunModel::deliver(const wire::Answer& answer) {
  const auto asked = queries_.find(answer.query().asker());
  if (asked == queries_.end() || asked->second.SerializeAsString() != answer.query().SerializeAsString()) return;
  if (answer.progress() >= 1 && !answer.query().follows()) queries_.erase(asked);
  emit answered(answer);
}

void RunModel::pickPlaces(std::vector<wire::Place> places) {
  places_ = std::move(places);
  note(Places);
}

std::optional<profiler::TimeSpan> RunModel::shownWork() const {
  const auto latest = recording_.latestWork();
  const bool isElsewhere = cursorNs_ && latest && (*cursorNs_ < latest->startNs || *cursorNs_ > latest->endNs);
  return isElsewhere ? recording_.steps().spanOf(std::max<std::int64_t>(shownStep(), 1)) : latest;
}

void RunModel::pickStep(std::int64_t step) {
  step = std::clamp<std::int64_t>(step, 0, recording_.furthestStep());
  const auto span = recording_.steps().spanOf(std::max<std::int64_t>(step, 1));
  pick(step, span ? std::optional(step == 0 ? span->startNs : span->endNs) : std::nullopt);
}

void RunModel::pick(std::int64_t step, std::optional<std::int64_t> ns) {
  const bool isNewStep = std::exchange(pickedStep_, step) != step;
  cursorNs_ = ns;
  note(Cursor | Frames);
  if (!isNewStep) return;
  if (!isLive()) {
    for (const auto& [asker, query] : queries_) {
      if (query.follows() && query.kind() != wire::Query::SERIES) submit(query);
    }
    return;
  }
  wire::Command command;
  command.mutable_show()->set_step(step);
  emit commandIssued(command);
}

void RunModel::followLatest() {
  pickedStep_.reset();
  cursorNs_.reset();
  latestStep_ = recording_.status().step();
  note(Cursor | Frames);
}

}  // namespace isobar::views
