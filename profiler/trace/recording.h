#pragma once

#include <unordered_map>

#include "profiler/capture/shapes.h"
#include "profiler/trace/event_store.h"
#include "profiler/trace/findings.h"
#include "profiler/trace/frame_store.h"
#include "profiler/trace/step_index.h"
#include "profiler/trace/totals.h"

namespace isobar::profiler {

class CaptureWriter;

/// A record stream folded into what views ask of it. Live, saved and reopened data all come through `apply`.
class Recording {
 public:
  /// A live recording keeps its totals whole but a bounded amount of detail, however long it runs.
  enum class Keep { Everything, Bounded };
  explicit Recording(Keep keep = Keep::Everything);

  /// Throws InputError, with a predicate, for a record that contradicts those before it.
  /// A `run` record starts afresh.
  void apply(wire::Record&& record);
  /// Call it after the last record of a file. A traced program's events came as they ended, and are put in order.
  void settle();
  /// Writes records from which `apply` rebuilds this recording.
  void save(CaptureWriter& writer) const;

  bool hasRun() const { return hasRun_; }
  const wire::RunInfo& run() const { return run_; }
  const std::shared_ptr<const wire::Mesh>& mesh() const { return mesh_; }
  const wire::Status& status() const { return status_; }
  const std::string& failure() const { return failure_; }
  const std::vector<std::string>& remarks() const { return remarks_; }
  const Totals& totals() const { return totals_; }
  const EventStore& events() const { return events_; }
  /// Those that count in the totals but are not in the store.
  std::uint64_t eventsOmitted() const { return totals_.eventsOmitted() + events_.dropped(); }
  const StepIndex& steps() const { return steps_; }
  const FrameStore& frames() const { return frames_; }
  /// The workload's metrics, by step.
  const std::map<std::int64_t, wire::Readings>& readings() const { return readings_; }
  const Findings& findings() const { return findings_; }

  /// The tunable kernels, each with its latest shape.
  const std::vector<wire::KernelInfo>& kernels() const { return kernels_; }
  /// Null for an unknown name.
  const wire::KernelInfo* kernel(const std::string& name) const;
  /// Whether a kernel has had a shape, and was timed with it.
  bool canRecall(const std::string& kernel, const wire::Shape& shape) const;
  /// Makes that its shape again, and its step the latest work. Returns false if it cannot.
  bool recall(const std::string& kernel, const wire::Shape& shape);
  /// Every launch of a kernel with one shape.
  Tally launches(const std::string& kernel, const wire::Shape& shape) const;

  /// The highest step that any record has named, or the last time of fields that are read from files.
  std::int64_t furthestStep() const { return furthestStep_; }
  /// When the device did its latest step, real or trial.
  std::optional<TimeSpan> latestWork() const { return latestWork_; }
  std::vector<Event> eventsWithin(TimeSpan span, wire::EventType::Kind kind) const;

 private:
  void addActivity(const wire::Activity& activity);
  void addFrame(wire::FieldFrame frame);
  void addReadings(wire::Readings readings);
  void addKernel(const wire::KernelInfo& info);
  void noteWork(const wire::Activity& activity);
  void reach(std::int64_t step);
  void saveActivity(CaptureWriter& writer) const;

  Keep keep_;
  bool hasRun_ = false;
  wire::RunInfo run_;
  std::shared_ptr<const wire::Mesh> mesh_;
  std::vector<wire::KernelInfo> kernels_;
  std::unordered_map<std::string, std::size_t> kernelNumbers_;
  std::map<std::string, wire::KernelInfo> earlierShapes_;  // By `launchText`.
  Findings findings_;
  wire::Status status_;
  wire::Status ownStatus_;  // The last whose metrics were those of its own step.
  bool hasStatus_ = false;
  std::string failure_;
  std::vector<std::string> remarks_;
  Totals totals_;
  EventStore events_;
  StepIndex steps_;
  FrameStore frames_;
  std::map<std::int64_t, wire::Readings> readings_;
  std::int64_t furthestStep_ = 0;
  std::optional<TimeSpan> latestWork_;
};

}  // namespace isobar::profiler
