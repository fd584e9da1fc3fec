#pragma once

#include <filesystem>

#include "profiler/formats/program_trace.h"
#include "profiler/inject/spool.h"

namespace isobar::profiler {

/// Follows the spools in a folder, and gives back the disk space of what it has read.
class SpoolReader {
 public:
  SpoolReader(std::filesystem::path folder, ProgramTrace& trace);
  SpoolReader(const SpoolReader&) = delete;
  ~SpoolReader();

  /// Adds what is new to the trace, up to a bound. Returns whether more is waiting.
  bool read();
  /// Ends the ranges that are open, and remarks on each process that did not say that it had written everything.
  void finish();

  bool hasProcesses() const { return !spools_.empty(); }
  bool hasDeviceWork() const { return hasDeviceWork_; }

 private:
  struct Spool {
    std::uint64_t offset = 0;
    std::string rest;  // Of a record that is not yet whole.
    std::int64_t process = 0;
    std::vector<std::string> texts;
    std::map<std::uint32_t, Event> begun;
    std::map<std::uint32_t, std::int64_t> ended;  // Before its start has come.
    bool isDone = false;
  };

  bool read(const std::filesystem::path& path, Spool& spool);
  void take(const SpoolRecord& record, Spool& spool);
  void addEvent(const SpoolRecord& record, const std::string& text, Spool& spool);

  std::filesystem::path folder_;
  int lock_;  // On the folder. Without it, the writers remove their spools and stop.
  ProgramTrace& trace_;
  std::map<std::filesystem::path, Spool> spools_;
  bool hasDeviceWork_ = false;
};

}  // namespace isobar::profiler
