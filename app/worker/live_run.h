#pragma once

#include <set>

#include "app/worker/query_desk.h"

namespace isobar::app {

/// A session as a view drives it: playing at a pace, pausing, and showing any earlier step.
///
/// Commands only note what is wanted, and `work` then does it. A burst of commands, as from a dragged slider,
/// therefore costs one trial step or one recomputation rather than one each.
class LiveRun {
 public:
  /// Sends nothing until `open`, so that a run which cannot be made leaves the old one standing.
  LiveRun(const wire::Start& request, RecordSender& sender, const CommandQueue& commands);
  /// Before `open`; see Session::takeOver.
  void takeOver(LiveRun& old) { session_.takeOver(old.session_); }
  void open();

  /// Only one run in a process can be traced, so an old one stops while a new one is made.
  void stopTracing() { session_.stopTracing(); }
  void startTracing() { session_.startTracing(); }
  double bytesHeld() const { return static_cast<double>(session_.executor().bytesHeld()); }

  /// Any command but Start. Throws InputError, and changes nothing, if it is impossible.
  void apply(const wire::Command& command);

  /// Does the next short piece of work, leaving a long one early for a command. Returns the seconds until
  /// there is more. Throws RunError if the device itself has failed.
  double work();

 private:
  void setState(wire::Status::State state);
  void play(bool mustReport);
  void advance(std::int64_t steps);
  void report();
  void sendFrames(bool inFull);
  std::int64_t framePeriodNs() const;
  bool isFrameDue() const;
  bool areReadingsDue() const;
  void sendReadings();
  void show(std::int64_t step);
  void watch(const wire::Watch& request);
  /// Where playing ends.
  std::int64_t lastStep() const;
  void probe(const wire::Command& command);
  void tune(const wire::Tune& request);
  std::int64_t shownStep() const { return shown_.value_or(session_.step()); }

  wire::Start request_;
  profiler::Session session_;
  RecordSender& sender_;
  const CommandQueue& commands_;
  const bool readsFiles_;
  QueryDesk queries_;
  wire::Status status_;
  wire::Play goal_;
  std::vector<wire::Slice> watched_;
  std::set<std::pair<int, int>> sentConstants_;  // Field and level, of those being watched.
  std::optional<std::int64_t> shown_;            // An earlier step on show in place of the latest.

  double pace_ = 0;
  std::int64_t nextStepNs_ = 0;
  std::int64_t lastFrameNs_ = 0;
  double frameCostSeconds_ = 0;
  std::int64_t lastMetricsNs_ = 0;
  std::int64_t nextReadingsNs_ = 0;
  std::int64_t nextReadingsStep_ = 0;
  std::int64_t rateSteps_ = 0;
  double rateStartSeconds_ = 0;

  std::int64_t singleSteps_ = 0;
  bool needsTrial_ = false;
  bool needsReport_ = true;
  std::deque<wire::Command> probes_;  // Measurements that are waiting their turn.
  bool hasCeilings_ = false;
};

void sendNotice(RecordSender& sender, wire::Notice::Level level, const std::string& text, bool wantsGrid = false);

}  // namespace isobar::app
