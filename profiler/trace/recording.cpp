#include "profiler/trace/recording.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/core/error.h"
#include "profiler/capture/capture_file.h"
#include "profiler/capture/field_axes.h"
#include "profiler/trace/activity_builder.h"
#include "profiler/trace/names.h"
#include "profiler/trace/thinning.h"

namespace isobar::profiler {
namespace {

constexpr std::int64_t kLargestNumber = std::int64_t{1} << 61;  // Of steps or nanoseconds, so that sums are safe.

constexpr std::size_t kMostReadings = 1500;

void require(bool holds, const char* predicate) {
  if (!holds) throw engine::InputError(predicate);
}

void checkMesh(const wire::Mesh& mesh) {
  const auto corners = static_cast<std::uint32_t>(mesh.corners_size() / 3);
  const std::int64_t sides = std::accumulate(mesh.cell_sides().begin(), mesh.cell_sides().end(), std::int64_t{0});
  require(mesh.cell_sides_size() > 0 && mesh.centres_size() == std::int64_t{3} * mesh.cell_sides_size()
              && sides == mesh.cell_corners_size()
              && std::ranges::all_of(mesh.cell_corners(), [&](std::uint32_t corner) { return corner < corners; }),
          "has a mesh whose tables do not agree");
  const auto isNearSphere = [](float coordinate) { return std::abs(coordinate) < 1.01F; };
  require(std::ranges::all_of(mesh.centres(), isNearSphere) && std::ranges::all_of(mesh.corners(), isNearSphere),
          "has a mesh that is not on the unit sphere");
}

}  // namespace

Recording::Recording(Keep keep) : keep_(keep) {
  if (keep == Keep::Everything) return;
  events_ = EventStore(2'000'000);
  steps_ = StepIndex(250'000);
  frames_ = FrameStore(240, std::size_t{256} << 20);
}

void Recording::apply(wire::Record&& record) {
  if (record.has_run()) {
    *this = Recording(keep_);
    run_ = record.run();
    hasRun_ = true;
    reach(std::max(run_.times_size() - 1, 0));
  } else if (record.has_mesh()) {
    require(!mesh_, "has two meshes");
    checkMesh(record.mesh());
    mesh_ = std::make_shared<const wire::Mesh>(std::move(*record.mutable_mesh()));
  } else if (record.has_kernel()) {
    addKernel(record.kernel());
  } else if (record.has_activity()) {
    addActivity(record.activity());
    noteWork(record.activity());
  } else if (record.has_frame()) {
    addFrame(std::move(*record.mutable_frame()));
  } else if (record.has_readings()) {
    addReadings(std::move(*record.mutable_readings()));
  } else if (record.has_status()) {
    reach(record.status().step());
    status_ = record.status();
    hasStatus_ = true;
    if (!status_.has_metrics_step()) ownStatus_ = status_;
    if (status_.state() != wire::Status::FAILED) failure_.clear();
  } else if (record.has_notice() && record.notice().level() == wire::Notice::FAILURE) {
    failure_ = record.notice().text();
  } else if (record.has_notice() && record.notice().level() == wire::Notice::REMARK) {
    remarks_.push_back(record.notice().text());
  } else {
    findings_.apply(record);
  }
}

void Recording::settle() {
  if (isProgramTrace(run_)) events_.restack();
}

void Recording::reach(std::int64_t step) {
  require(step >= 0 && step < kLargestNumber, "has an impossible step number");
  furthestStep_ = std::max(furthestStep_, step);
}

void Recording::addKernel(const wire::KernelInfo& info) {
  require(hasLegibleKnobs(info.current().shape()) && hasLegibleKnobs(info.default_shape()),
          "has a shape that cannot be read");
  require(info.work_start_ns() > -kLargestNumber && info.work_start_ns() <= info.work_end_ns()
              && info.work_end_ns() < kLargestNumber,
          "has a step at an impossible time");
  const auto [number, isNew] = kernelNumbers_.try_emplace(info.name(), kernels_.size());
  if (isNew) return kernels_.push_back(info);
  wire::KernelInfo& known = kernels_[number->second];
  earlierShapes_[launchText(known.name(), known.current().shape())] = known;
  known = info;
}

bool Recording::canRecall(const std::string& name, const wire::Shape& shape) const {
  const wire::KernelInfo* present = kernel(name);
  return present
         && (sameShape(present->current().shape(), shape)
             || (earlierShapes_.contains(launchText(name, shape)) && launches(name, shape).count > 0));
}

bool Recording::recall(const std::string& name, const wire::Shape& shape) {
  if (!canRecall(name, shape)) return false;
  if (!sameShape(kernel(name)->current().shape(), shape))
    addKernel(wire::KernelInfo(earlierShapes_[launchText(name, shape)]));
  if (const wire::KernelInfo& info = *kernel(name); info.work_end_ns() > info.work_start_ns())
    latestWork_ = {info.work_start_ns(), info.work_end_ns()};
  return true;
}

void Recording::addActivity(const wire::Activity& activity) {
  totals_.add(activity);
  for (const wire::StepTotal& total : activity.steps()) {
    reach(total.step());
    require(total.count() > 0 && total.count() < kLargestNumber && total.start_ns() > -kLargestNumber
                && total.start_ns() <= total.end_ns() && total.end_ns() < kLargestNumber,
            "has a step at an impossible time");
    reach(total.step() + total.count() - 1);
    steps_.add({total.step(), total.count(), {total.start_ns(), total.end_ns()}, total.kernel_ns()});
    latestWork_ = steps_.runs().back().span;
    if (!hasStatus_) status_.set_step(total.step() + total.count() - 1);  // A capture that was cut off has no other.
  }
  const std::vector<Event> events = unpackEvents(activity.events());
  for (const Event& event : events) events_.add(event);
  if (isProgramTrace(run_)) return;

  // The latest work is the last step or trial that the host began, from its first kernel or copy to its last.
  const auto kindOf = [this](const Event& event) { return totals_.types()[event.type].kind(); };
  const auto isRange = [&](const Event& event) { return kindOf(event) == wire::EventType::RANGE; };
  const auto last = std::find_if(events.rbegin(), events.rend(), isRange);
  if (last == events.rend()) return;
  const auto begun = std::find_if(events.begin(), events.end(), [&](const Event& event) {
    return isRange(event) && event.step == last->step && (event.step > 0 || &event == &*last);
  });
  std::optional<TimeSpan> work;
  for (auto event = begun; event != events.end(); ++event) {
    // The copies around a trial only save and restore the state.
    const bool isWork =
        kindOf(*event) == wire::EventType::KERNEL || (kindOf(*event) == wire::EventType::COPY && event->step > 0);
    if (!isWork || event->step != last->step) continue;
    work = {work ? work->startNs : event->startNs, std::max(event->endNs, work ? work->endNs : 0)};
  }
  if (!work) return;
  // The calls that launched it belong in the picture too, unless they were made long before.
  if (work->startNs - begun->startNs < work->endNs - work->startNs) work->startNs = begun->startNs;
  if (!latestWork_ || work->endNs >= latestWork_->endNs) latestWork_ = work;
}

/// A saved recording's events come after all its kernels and without totals, and say nothing of any one shape.
void Recording::noteWork(const wire::Activity& activity) {
  if (!latestWork_ || activity.totals().empty() || activity.events().track().empty()) return;
  for (wire::KernelInfo& info : kernels_) {
    info.set_work_start_ns(latestWork_->startNs);
    info.set_work_end_ns(latestWork_->endNs);
  }
}

void Recording::addFrame(wire::FieldFrame frame) {
  require(frame.field() >= 0 && frame.field() < run_.fields_size(), "has a frame of a field that it never declared");
  const wire::FieldInfo& field = run_.fields(frame.field());
  require(frame.level() >= 0 && frame.level() < levelsOf(run_, frame.field()).slices(),
          "has a frame at a level that it never declared");
  const int runs = field.shape() == wire::FieldInfo::IMAGE ? field.columns() : field.series_size();
  require(
      field.shape() == wire::FieldInfo::SPHERE
          ? mesh_
                && frame.values_size() == (field.is_on_corners() ? mesh_->corners_size() / 3 : mesh_->cell_sides_size())
          : runs > 0 && frame.values_size() > 0 && frame.values_size() % runs == 0,
      "has a frame of the wrong size");
  reach(frame.step());
  if (field.is_constant()) frame.set_step(0);
  frames_.add(std::move(frame));
}

void Recording::addReadings(wire::Readings readings) {
  const std::int64_t step = readings.step();
  reach(step);
  readings_[step] = std::move(readings);
  if (keep_ == Keep::Bounded && readings_.size() > kMostReadings) readings_.erase(leastMissed(readings_, step));
}

const wire::KernelInfo* Recording::kernel(const std::string& name) const {
  const auto found = kernelNumbers_.find(name);
  return found == kernelNumbers_.end() ? nullptr : &kernels_[found->second];
}

Tally Recording::launches(const std::string& kernel, const wire::Shape& shape) const {
  Tally sum;
  for (const std::uint32_t type : totals_.typesOfKernel(kernel)) {
    if (sameShape(totals_.types()[type].shape(), shape)) sum.add(totals_.ofType(type));
  }
  return sum;
}

std::vector<Event> Recording::eventsWithin(TimeSpan span, wire::EventType::Kind kind) const {
  std::vector<Event> found;
  for (std::size_t track = 0; track < totals_.tracks().size(); ++track) {
    for (const Lane& lane : events_.lanes(track)) {
      for (auto [index, end] = lane.touching(span.startNs + 1, span.endNs - 1); index < end; ++index) {
        if (totals_.types()[lane[index].type].kind() == kind) found.push_back(lane[index]);
      }
    }
  }
  return found;
}

void Recording::save(CaptureWriter& writer) const {
  const auto write = [&](auto body, const auto& message) {
    wire::Record record;
    *(record.*body)() = message;
    writer.write(record);
  };
  write(&wire::Record::mutable_run, run_);
  if (mesh_) write(&wire::Record::mutable_mesh, *mesh_);
  for (const wire::KernelInfo& present : kernels_) {
    const std::string prefix = present.name() + "=";
    for (auto earlier = earlierShapes_.lower_bound(prefix);
         earlier != earlierShapes_.end() && earlier->first.starts_with(prefix); ++earlier) {
      if (earlier->second.name() == present.name()) write(&wire::Record::mutable_kernel, earlier->second);
    }
    write(&wire::Record::mutable_kernel, present);
  }
  saveActivity(writer);
  for (const auto& [slice, series] : frames_.slices()) {
    for (const auto& [step, frame] : series.byStep) write(&wire::Record::mutable_frame, *frame);
  }
  for (const auto& [step, figures] : readings_) write(&wire::Record::mutable_readings, figures);
  for (const wire::Record& record : findings_.records()) writer.write(record);
  for (const std::string& remark : remarks_) writer.write(noticeOf(wire::Notice::REMARK, remark));
  if (!failure_.empty()) writer.write(noticeOf(wire::Notice::FAILURE, failure_));
  // The figures of an earlier step on show are not the run's.
  wire::Status last = status_;
  last.clear_metrics_step();
  *last.mutable_metrics() = ownStatus_.metrics();
  if (ownStatus_.step() != last.step()) last.clear_metrics();
  write(&wire::Record::mutable_status, last);
}

/// One activity with all the totals, and then the events in batches.
void Recording::saveActivity(CaptureWriter& writer) const {
  wire::Record record;
  wire::Activity& summary = *record.mutable_activity();
  summary.mutable_new_tracks()->Add(totals_.tracks().begin(), totals_.tracks().end());
  summary.mutable_new_types()->Add(totals_.types().begin(), totals_.types().end());
  for (std::uint32_t type = 0; type < totals_.types().size(); ++type)
    *summary.add_totals() = totals_.ofType(type).toWire(type);
  for (const StepRun& run : steps_.runs()) {
    wire::StepTotal& total = *summary.add_steps();
    total.set_step(run.first);
    total.set_count(run.count);
    total.set_start_ns(run.span.startNs);
    total.set_end_ns(run.span.endNs);
    total.set_kernel_ns(run.kernelNs);
  }
  summary.set_records_lost(totals_.recordsLost());
  summary.set_events_omitted(eventsOmitted());
  writer.write(record);

  std::vector<Event> batch;
  std::size_t left = events_.size();
  forEachInOrder(events_.allLanes(), kAllTime, [&](const Event& event) {
    batch.push_back(event);
    if (--left > 0 && batch.size() < 65536) return true;
    record.Clear();
    *record.mutable_activity()->mutable_events() = packEvents(batch, 0);
    writer.write(record);
    batch.clear();
    return true;
  });
}

}  // namespace isobar::profiler
