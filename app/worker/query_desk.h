#pragma once

#include <list>

#include "app/worker/device_transforms.h"
#include "app/worker/link.h"
#include "profiler/inspect/inquiry.h"
#include "profiler/session/session.h"

namespace isobar::app {

/// Answers a live run's queries, a short piece at a time. While the run plays, a query that follows it takes at most
/// a fifth of the time, and those through time take at most half between them.
class QueryDesk {
 public:
  /// What the view is doing.
  struct Moment {
    std::int64_t shownStep = 0;
    bool isPlaying = false;
  };

  QueryDesk(profiler::Session& session, RecordSender& sender, const CommandQueue& commands)
      : session_(session), sender_(sender), commands_(commands) {}

  /// In place of the asker's last. Nothing is computed until `work`.
  void ask(const wire::Query& query);
  /// Does one piece if one is due, and returns 0. Otherwise returns the seconds until one may be.
  double work(Moment moment);

 private:
  struct Job {
    profiler::Inquiry inquiry;
    std::deque<std::int64_t> toSample;
    std::size_t planned = 0;
    std::int64_t plannedToStep = -1;  // How far the run had got then.
    std::int64_t followedStep = -1;
    std::int64_t followAgainNs = 0;
    std::int64_t sentNs = 0;
  };

  void admit(const wire::Query& query);
  void plan(Job& job);
  std::int64_t strideOf(const wire::Query& query, std::int64_t steps) const;
  bool isBehind(const Job& job, Moment moment) const;
  void follow(Job& job, Moment moment);
  void sampleThroughTime(Job& job, Moment moment);
  bool take(Job& job, std::int64_t step, const std::function<bool()>& abandon);
  void send(Job& job);
  void refuse(const wire::Query& query, const std::string& sentence);
  void withdraw(const std::string& asker);

  profiler::Session& session_;
  RecordSender& sender_;
  const CommandQueue& commands_;
  DeviceTransforms transforms_{session_.executor()};
  std::optional<profiler::Geometry> geometry_;
  std::map<std::string, wire::Query> asked_;  // By asker, until they are admitted.
  std::list<Job> jobs_;                       // Oldest first.
  std::int64_t sampleAgainNs_ = 0;
  bool canSampleWhilePlaying_ = true;
};

}  // namespace isobar::app
