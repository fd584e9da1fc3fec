#pragma once

// Nsight Systems and nvprof both store CUPTI's records, a table for each kind, under nearly the same names.

#include "profiler/formats/database.h"
#include "profiler/formats/program_trace.h"

namespace isobar::profiler {

struct CuptiTables {
  Database& database;
  ProgramTrace& trace;
  std::unordered_map<std::int64_t, std::string> strings;
  std::int64_t pageableKind = 0;
  bool zeroIsUnmeasured = false;
  std::int64_t onlyProcess = 0;                                                ///< For records that name none.
  std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t> gpuOfOrdinal;  ///< By process and CUDA's number in it.

  /// Nsight Systems packs a process and a thread into one number, 24 bits each.
  static std::int64_t processOf(std::int64_t globalId) { return globalId >> 24 & 0xffffff; }

  std::string_view text(std::int64_t id) const;
  void add(const Event& event) { zeroIsUnmeasured ? trace.addMeasured(event) : trace.add(event); }

  /// Kernels, copies and memsets.
  void readDeviceWork();
  /// `typeOf` gets the values of `more`, from column kOwnColumn on. It may set the event's bytes.
  void readStreams(const std::string& table, std::vector<std::string> more,
                   const std::function<std::uint32_t(const Database::Values&, Event&)>& typeOf);
  static constexpr int kOwnColumn = 6;

  /// Counts the rows of each table with times that has not been read.
  void noteTheRest();
};

}  // namespace isobar::profiler
