#pragma once

#include "app/worker/link.h"
#include "profiler/session/session.h"

namespace isobar::app {

/// A session as a view drives it: playing at a pace, pausing, and showing any earlier step.
///
/// Commands only note what is wanted, and `work` then does it. A burst of commands, as from a dragged slider,
/// therefore costs one trial step or one recomputation rather than one each.
class LiveRun {
 public:
  LiveRun(const engine::Device& device, const engine::WorkloadType& type, const engine::Settings& settings,
          RecordSender& sender);

  /// Any command but Start. Throws InputError, and changes nothing, if it is impossible.
  void apply(const wire::Command& command);

  /// Does the next short piece of work, leaving a long one early if `interrupted` says so. Returns the seconds until
  /// there is more. Throws RunError if the device itself has failed.
  double work(const std::function<bool()>& interrupted);

 private:
  void setState(wire::Status::State state);
  void play();
  void advance(std::int64_t steps);
  void report();
  std::int64_t shownStep() const { return shown_.value_or(session_.step()); }

  profiler::Session session_;
  RecordSender& sender_;
  wire::Status status_;
  wire::Play goal_;
  std::vector<wire::Slice> watched_;
  std::optional<std::int64_t> shown_;  // An earlier step on show in place of the latest.

  double pace_ = 0;
  std::int64_t nextStepNs_ = 0;
  std::int64_t lastFrameNs_ = 0;
  std::int64_t lastMetricsNs_ = 0;
  std::int64_t rateSteps_ = 0;
  double rateStartSeconds_ = 0;

  std::int64_t singleSteps_ = 0;
  bool needsTrial_ = false;
  bool needsReport_ = true;
  std::optional<std::string> toMeasure_;
};

void sendNotice(RecordSender& sender, wire::Notice::Level level, const std::string& text);

}  // namespace isobar::app
