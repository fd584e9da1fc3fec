#include "views/model/run_model.h"

#include <algorithm>
#include <set>

namespace isobar::views {

RunModel::RunModel() {
  sinceRedraw_.start();
  redraw_.setSingleShot(true);
  redraw_.setTimerType(Qt::PreciseTimer);
  connect(&redraw_, &QTimer::timeout, this, [this] {
    sinceRedraw_.start();
    emit changed(std::exchange(pending_, 0));
  });
}

QString RunModel::provenance() const {
  const wire::Device& device = recording_.run().device();
  const QString name = QString::fromStdString(device.name());
  const QString where = isGpu()               ? name
                        : device.units() == 1 ? tr("%1, 1 thread").arg(name)
                                              : tr("%1, %2 threads").arg(name, QString::number(device.units()));
  return (isLive() ? tr("Live on %1") : tr("Recorded on %1")).arg(where);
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
  otherSlices_.clear();
  requestedShape_.reset();
  pickedStep_.reset();
  cursorNs_.reset();
  latestStep_ = recording_.status().step() > 0 ? recording_.status().step() : recording_.furthestStep();
  note(Everything);
}

void RunModel::applyLive(wire::Record&& record) {
  if (record.has_answer()) return emit answered(record.answer());
  const wire::Record::BodyCase body = record.body_case();
  const std::string previousWorkload = recording_.run().workload();
  if (record.has_run()) recording_ = profiler::Recording(profiler::Recording::Keep::Bounded);
  const bool wasMissing =
      record.has_activity() && selectedKernel()
      && recording_.launches(selectedKernel()->name(), selectedKernel()->current().shape()).count == 0;
  if (record.has_frame() && !pickedStep_) latestStep_ = record.frame().step();
  const std::size_t kernelsBefore = recording_.kernels().size();
  recording_.apply(std::move(record));

  if (body == wire::Record::kRun) {
    // A new size or case of the same workload keeps the variable on show.
    const profiler::SliceId before = std::exchange(slice_, {});
    restart(Source::Live);
    const wire::RunInfo& run = recording_.run();
    if (run.workload() == previousWorkload && before.field < run.fields_size()
        && run.fields(before.field).shape() == wire::FieldInfo::SPHERE) {
      watch({before.field, std::min(before.level, std::max(run.level_heights_size() - 1, 0))});
    }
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
    if (!recording_.mesh()) latestStep_ = recording_.status().step();
    note(Status);
  }
}

void RunModel::showFile(profiler::Recording recording) {
  recording_ = std::move(recording);
  setBuild(std::nullopt);
  const auto& slices = recording_.frames().slices();
  slice_ = slices.empty() ? profiler::SliceId() : slices.begin()->first;
  restart(Source::File);
}

void RunModel::markStopped() {
  if (!isLive()) return;
  source_ = Source::Stopped;
  isTuning_ = false;
  note(Everything & ~Run);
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
  if (!recording_.kernel(name) || name == selected_) return;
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

void RunModel::requestShape(const wire::Shape& shape) {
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
  note(Range);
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
  wire::Command command;
  *command.mutable_query() = query;
  if (isLive()) emit commandIssued(command);
}

void RunModel::pickPlaces(std::vector<wire::Place> places) {
  places_ = std::move(places);
  note(Places);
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
  if (!isLive() || !isNewStep) return;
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
