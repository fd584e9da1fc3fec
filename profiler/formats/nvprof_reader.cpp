#include <fmt/core.h>

#include <cstring>

#include "profiler/formats/cupti_tables.h"
#include "profiler/formats/readers.h"
#include "profiler/trace/names.h"

namespace isobar::profiler {
namespace {

/// nvprof stores only the number of a call. Their names are from the CUPTI headers of the build, if it had any.
std::string nameOfCall(bool isDriver, std::int64_t id) {
  static const std::map<std::pair<bool, std::int64_t>, const char*> kNames{
#include "cuda_calls.inc"
  };
  const auto found = kNames.find({isDriver, id});
  return found == kNames.end() ? fmt::format("{} call {}", isDriver ? "Driver" : "Runtime", id)
                               : std::string(callName(found->second));
}

void readNvprofCalls(CuptiTables& tables) {
  for (const bool isDriver : {false, true}) {
    std::unordered_map<std::int64_t, std::uint32_t> types;
    tables.database.forEach(
        isDriver ? "CUPTI_ACTIVITY_KIND_DRIVER" : "CUPTI_ACTIVITY_KIND_RUNTIME",
        {"start", "end", "cbid", "processId", "threadId", "correlationId"}, [&](const Database::Values& row) {
          const auto [type, isNew] = types.try_emplace(row[2]);
          if (isNew) type->second = tables.trace.type(wire::EventType::API_CALL, nameOfCall(isDriver, row[2]));
          tables.onlyProcess = row[3];
          tables.add({tables.trace.threadRow(row[3], row[4] & 0xffffffff, "CUDA"), type->second, row[0], row[1], 0,
                      tables.trace.correlation(row[3], row[5])});
        });
  }
}

/// A range is two rows with one id, and the first has the name.
void readNvprofMarkers(CuptiTables& tables) {
  constexpr int kInstant = 1;
  constexpr int kEnd = 4;
  ProgramTrace& trace = tables.trace;
  std::map<std::int64_t, Event> begun;
  std::map<std::int64_t, std::int64_t> ends;
  tables.database.forEach("CUPTI_ACTIVITY_KIND_MARKER", {"flags", "timestamp", "id", "objectId", "name"},
                          [&](const Database::Values& row) {
                            if ((row[0] & kEnd) != 0) return void(ends[row[2]] = row[1]);
                            std::array<std::uint32_t, 2> owner{};
                            std::memcpy(owner.data(), row.bytes(3).data(), std::min(sizeof owner, row.bytes(3).size()));
                            const Event event{trace.threadRow(owner[0], owner[1], "NVTX"),
                                              trace.type(wire::EventType::SPAN, tables.text(row[4])), row[1], row[1]};
                            (row[0] & kInstant) != 0 ? tables.add(event) : void(begun[row[2]] = event);
                          });
  for (const auto& [id, endNs] : ends) {
    const auto range = begun.extract(id);
    if (range) range.mapped().endNs = endNs;
    range ? tables.add(range.mapped()) : void(++trace.leftOut["ends with no beginning"]);
  }
  std::vector<Event> unended;
  unended.reserve(begun.size());
  for (const auto& [id, event] : begun) unended.push_back(event);
  trace.addUnended(unended);
}

}  // namespace

void readNvprof(Database& database, ProgramTrace& trace) {
  trace.format = "nvprof";
  CuptiTables tables{database, trace, database.strings("StringTable", "_id_"), 1, true};
  database.forEach(
      "CUPTI_ACTIVITY_KIND_DEVICE",
      {"id", "name", "computeCapabilityMajor", "computeCapabilityMinor", "numMultiprocessors", "globalMemorySize"},
      [&](const Database::Values& row) {
        trace.gpus[static_cast<int>(row[0])] = {std::string(tables.text(row[1])), fmt::format("{}.{}", row[2], row[3]),
                                                static_cast<int>(row[4]), static_cast<std::uint64_t>(row[5])};
      });
  readNvprofCalls(tables);
  tables.readDeviceWork();
  readNvprofMarkers(tables);
  tables.noteTheRest();
}

}  // namespace isobar::profiler
