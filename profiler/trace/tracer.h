#pragma once

#include <cstdint>

namespace isobar::profiler {

/// Turns what one executor does into events, in the ActivityBuilder that it was made with.
/// This base records nothing, and serves a run that is not traced.
class Tracer {
 public:
  virtual ~Tracer() = default;

  /// Marks the work queued until endStep as one step's. Step 0 is a trial, which will be undone.
  virtual void beginStep(std::int64_t /*step*/) {}
  virtual void endStep() {}

  /// Brings the builder up to date. The device must be idle.
  virtual void collect() {}

  /// Nothing is recorded between these. The device must be idle for both.
  virtual void suspend() {}
  virtual void resume() {}
};

/// Of the track that holds what the calling thread does: launches, CUDA calls and waits.
inline constexpr int kCallingTrackOrder = 1;
inline constexpr const char* kStepRangeName = "Step";
inline constexpr const char* kTrialRangeName = "Trial step";
/// Holds both ends of every message between ranks, which are drawn as arrows.
inline constexpr const char* kMessageTrackName = "Messages";

}  // namespace isobar::profiler
