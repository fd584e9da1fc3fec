#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "engine/fields/history_file.h"

namespace isobar::engine::fields {

/// Takes records of a workload and writes them on a thread of its own. The caller waits for the disk only when the
/// records still unwritten have filled their share of memory; none is ever dropped. Of a workload on several ranks, no
/// process should hold a whole record, so the caller writes each slice as it is gathered.
class History {
 public:
  /// `fields` are numbers of the workload's fields. Throws as HistoryFile does.
  History(const std::filesystem::path& path, Overwrite overwrite, Workload& workload, std::vector<int> fields);
  History(const History&) = delete;
  History& operator=(const History&) = delete;
  /// Writes what has been taken.
  ~History();

  /// Takes the present state.
  void take(double seconds);
  /// Why a record could not be written, as a sentence without its full stop; empty if all is well. Later ones are
  /// then no longer taken.
  std::string failure();
  /// Waits for all that has been taken, and closes the file.
  void finish();

  std::size_t recordsTaken() const { return taken_; }
  /// How long `take` has kept its caller, in sampling and in waiting for room.
  double waitedSeconds() const { return waitedSeconds_; }

 private:
  struct Taken {
    double seconds = 0;
    std::vector<Deferred> volumes;
  };

  /// Returns why it failed, if it did.
  std::string append(double seconds, const HistoryFile::SliceOf& sliceOf);
  void writeAll();
  void join();

  Workload& workload_;
  std::vector<int> fields_;
  HistoryFile file_;
  std::size_t mostUnwritten_ = 0;
  std::size_t taken_ = 0;
  std::size_t written_ = 0;
  double waitedSeconds_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Taken> unwritten_;  // The first is being written.
  bool isEnding_ = false;
  std::string failure_;
  std::thread writer_;
};

}  // namespace isobar::engine::fields
