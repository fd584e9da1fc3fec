#pragma once

// What a reader, or the tracing of a program, has found. Events come in any order, on the source's own clock, and names
// may come after the events that they belong to. An event takes 48 bytes until a TraceEmitter takes it.

#include <deque>
#include <map>
#include <optional>
#include <unordered_map>

#include "profiler/trace/activity_builder.h"

namespace isobar::profiler {

struct Gpu {
  std::string name;
  std::string architecture;  ///< "8.0" or "gfx942"; empty if unknown.
  int units = 0;
  std::uint64_t memoryBytes = 0;
  bool isAmd = false;
};

/// What a source does not say stays 0.
struct Launch {
  std::array<std::uint32_t, 3> grid{};  ///< In blocks.
  std::array<std::uint32_t, 3> block{};
  int registers = 0;
  std::uint64_t sharedBytes = 0;
};

/// A stream of a GPU, or one kind of event on a thread.
struct Row {
  std::int64_t process = 0;
  std::int64_t number = 0;  ///< Of the thread or the stream.
  int gpu = -1;
  std::string layer;  ///< What tells a thread's rows apart, such as "NVTX"; or what a GPU calls its streams.

  auto operator<=>(const Row&) const = default;  // NOLINT(modernize-use-nullptr)
};

class ProgramTrace {
 public:
  static constexpr std::uint64_t kMostEvents = 200'000'000;
  static constexpr std::size_t kMostRows = 100'000;

  /// Types are numbered by `types`, which several traces may share. `number` keeps their correlations apart.
  ProgramTrace(ActivityBuilder& types, int number) : types_(types), number_(number) {}

  std::uint32_t row(const Row& row);
  std::uint32_t threadRow(std::int64_t process, std::int64_t thread, std::string layer = {}) {
    return row({process, thread, -1, std::move(layer)});
  }
  std::uint32_t streamRow(std::int64_t process, std::int64_t gpu, std::int64_t stream, std::string noun = "Stream");

  /// A mangled name is demangled.
  std::uint32_t kernelType(std::string_view name, const Launch& launch);
  /// By CUPTI's number for the direction.
  std::uint32_t copyType(std::int64_t direction, bool isPageable);
  std::uint32_t type(wire::EventType::Kind kind, std::string_view name) { return types_.type(kind, name); }
  ActivityBuilder& types() { return types_; }

  /// Joins a call to its work within one process; 0 stays 0.
  std::int64_t correlation(std::int64_t process, std::int64_t id);
  /// For one that tells its processes apart already, as Isobar's own do.
  std::int64_t wholeCorrelation(std::int64_t id) { return correlation(id >> 36, id); }
  /// Its `track` is a row. One that ends before it starts is counted as lost. Throws InputError, with a predicate, past
  /// a limit.
  void add(const Event& event);
  /// As `add`, for a source that gives a time of 0 to what it did not measure.
  void addMeasured(const Event& event) { event.startNs == 0 ? void(++lost) : add(event); }

  /// Ranges that have no end get that of the trace so far, with a remark.
  void addUnended(std::span<const Event> ranges);

  /// Of the events not yet taken.
  std::uint64_t size() const { return size_; }
  std::optional<TimeSpan> extent() const;

  std::string format;       ///< "PyTorch profiler", "Nsight Systems".
  std::int64_t baseNs = 0;  ///< Added to a time, it gives that on a clock which other files may share.
  std::map<int, Gpu> gpus;
  std::map<std::int64_t, std::string> processNames;
  std::map<std::int64_t, int> gpuOfProcess;  ///< Chrome's format makes a process of each GPU.
  std::map<std::pair<std::int64_t, std::int64_t>, std::string> threadNames;
  std::uint64_t lost = 0;
  std::map<std::string, std::uint64_t> leftOut;  ///< What the timeline has no place for, by its plural.
  std::vector<std::string> remarks;
  bool isCutOff = false;

 private:
  friend class TraceEmitter;

  struct Contents {
    Row row;
    std::deque<Event> events;
    std::optional<std::uint32_t> track;  // In the stream, once it is declared.
  };

  ActivityBuilder& types_;
  int number_;
  std::map<Row, std::uint32_t> rowNumbers_;
  std::deque<Contents> rows_;
  std::map<std::int64_t, std::int64_t> processNumbers_;
  std::unordered_map<std::string, std::string> demangled_;
  std::uint64_t size_ = 0;
  std::int64_t lastNs_ = INT64_MIN;
};

}  // namespace isobar::profiler
