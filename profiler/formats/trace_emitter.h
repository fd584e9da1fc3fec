#pragma once

#include "profiler/capture/shapes.h"
#include "profiler/formats/program_trace.h"
#include "profiler/trace/totals.h"

namespace isobar::profiler {

/// Turns ProgramTraces into one record stream.
class TraceEmitter {
 public:
  explicit TraceEmitter(std::function<void(wire::Record&&)> sink) : sink_(std::move(sink)) {}

  /// For the traces to number their types with.
  ActivityBuilder& types() { return builder_; }

  /// The run's device is the first GPU that did anything in these traces.
  void begin(wire::RunInfo run, std::span<const ProgramTrace* const> traces);
  /// Takes the events that a trace holds, with `originNs` as time 0. A label goes before the names of its groups. The
  /// trace must outlive this.
  void emitEvents(ProgramTrace& trace, std::int64_t originNs, const std::string& label = {});
  /// Describes each kernel that is new, or has another shape that takes most of its time.
  void emitKernels();
  void emitRemarks(const ProgramTrace& trace, const std::string& label = {});

  /// Events beyond this many count in the totals alone.
  std::uint64_t mostInDetail = ProgramTrace::kMostEvents;

 private:
  static const Gpu* gpuOf(const ProgramTrace& trace, const Row& row);
  std::uint32_t declare(const ProgramTrace& trace, const Row& row, const std::string& label);
  void emitBatch();

  std::function<void(wire::Record&&)> sink_;
  ActivityBuilder builder_;
  Totals totals_;
  std::vector<const Gpu*> gpuOfType_;
  std::unordered_map<std::string, std::uint32_t> described_;  // The type last described, by kernel.
  std::size_t batched_ = 0;
  std::uint64_t emitted_ = 0;
};

}  // namespace isobar::profiler
