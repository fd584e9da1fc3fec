#pragma once

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "engine/core/error.h"
#include "engine/fields/history.h"
#include "profiler/session/session.h"

namespace isobar::app {

/// The history, checkpoints and result of a run, each when it is due. Times count from step 0, so a restart keeps the
/// beat.
class RunFiles {
 public:
  /// Throws InputError for options that the workload cannot meet.
  RunFiles(const RunOptions& options, engine::Overwrite overwrite, profiler::Session& session, std::int64_t endStep);

  /// Refuses, before any long work, outputs that cannot be written or that would replace another file of the run.
  static void requireWritable(const WorkloadOptions& workload, const RunOptions& options);

  /// Until the next is due.
  std::int64_t stepsToNext() const;
  /// Writes what is due at the session's step. Throws RunError if a checkpoint cannot be written.
  void update();
  /// A history that cannot be written stops the run, but the state is sound and is still saved.
  bool hasFailed() { return history_ && !history_->failure().empty(); }
  /// Saves the present state, and waits for the history. Throws RunError if either could not be written.
  void finish();

  /// Writes the workload's one array, if that was asked for.
  void saveResult();

  void describe(Report& report) const;
  /// The sentence for a run that stopped short, from its first clause, with the way to go on if there is one.
  engine::RunError stoppage(std::string cause) const;
  /// A capture is shared, and a path may hold its owner's name.
  std::string withoutFolders(std::string sentence) const;

 private:
  void saveCheckpoint();

  const RunOptions& options_;
  engine::Overwrite overwrite_;
  profiler::Session& session_;
  std::int64_t endStep_;
  std::optional<engine::fields::History> history_;
  double historySteps_ = 0;
  std::int64_t nextRecord_ = 0;
  std::int64_t nextCheckpoint_ = 0;
  std::optional<std::int64_t> savedStep_;
};

}  // namespace isobar::app
