#include "profiler/formats/cupti_tables.h"

namespace isobar::profiler {

std::string_view CuptiTables::text(std::int64_t id) const {
  const auto found = strings.find(id);
  return found == strings.end() ? "Unnamed" : std::string_view(found->second);
}

void CuptiTables::readStreams(const std::string& table, std::vector<std::string> more,
                              const std::function<std::uint32_t(const Database::Values&, Event&)>& typeOf) {
  more.insert(more.begin(), {"start", "end", "deviceId", "streamId", "correlationId", "globalPid"});
  database.forEach("CUPTI_ACTIVITY_KIND_" + table, more, [&](const Database::Values& row) {
    const std::int64_t process = row.has(5) ? processOf(row[5]) : onlyProcess;
    const auto gpu = gpuOfOrdinal.find({process, row[2]});
    Event event{trace.streamRow(process, gpu == gpuOfOrdinal.end() ? row[2] : gpu->second, row[3]),
                0,
                row[0],
                row[1],
                0,
                trace.correlation(process, row[4])};
    event.type = typeOf(row, event);
    add(event);
  });
}

void CuptiTables::readDeviceWork() {
  for (const std::string table : {"KERNEL", "CONCURRENT_KERNEL", "CDP_KERNEL"}) {
    const char* name = database.has("CUPTI_ACTIVITY_KIND_" + table, "name") ? "name" : "demangledName";
    readStreams(
        table,
        {name, "gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ", "registersPerThread", "staticSharedMemory",
         "dynamicSharedMemory"},
        [this](const Database::Values& row, Event&) {
          const auto at = [&](int column) { return static_cast<std::uint32_t>(row[kOwnColumn + column]); };
          return trace.kernelType(
              text(row[kOwnColumn]),
              {{at(1), at(2), at(3)}, {at(4), at(5), at(6)}, static_cast<int>(at(7)), std::uint64_t{at(8)} + at(9)});
        });
  }
  for (const char* table : {"MEMCPY", "MEMCPY2"}) {
    readStreams(table, {"bytes", "copyKind", "srcKind", "dstKind"}, [this](const Database::Values& row, Event& event) {
      const auto isPageable = [&](int column) { return row.has(column) && row[column] == pageableKind; };
      event.bytes = row[kOwnColumn];
      return trace.copyType(row[kOwnColumn + 1], isPageable(kOwnColumn + 2) || isPageable(kOwnColumn + 3));
    });
  }
  readStreams("MEMSET", {"bytes"}, [this](const Database::Values& row, Event& event) {
    event.bytes = row[kOwnColumn];
    return trace.type(wire::EventType::MEMSET, "Memset");
  });
}

void CuptiTables::noteTheRest() {
  static const std::map<std::string, std::string> kWords{
      {"COMPOSITE_EVENTS", "CPU samples"},
      {"SCHED_EVENTS", "thread switches"},
      {"DIAGNOSTIC_EVENT", "the profiler's messages"},
      {"CUPTI_ACTIVITY_KIND_OVERHEAD", "the profiler's overheads"},
      {"CUPTI_ACTIVITY_KIND_SYNCHRONIZATION", "the GPU's side of waits"},
      {"GPU_METRICS", "GPU metrics"}};
  for (const std::string& table : database.unreadTables()) {
    if (!database.has(table, "start") && !database.has(table, "timestamp")) continue;
    if (const std::uint64_t rows = database.count(table); rows > 0)
      trace.leftOut[kWords.contains(table) ? kWords.at(table) : table] += rows;
  }
  trace.isCutOff = trace.isCutOff || database.isCutOff();
}

}  // namespace isobar::profiler
