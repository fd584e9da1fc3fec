#include <fmt/core.h>

#include "profiler/formats/cupti_tables.h"
#include "profiler/formats/readers.h"
#include "profiler/trace/names.h"

namespace isobar::profiler {
namespace {

std::int64_t threadOf(std::int64_t globalId) { return globalId & 0xffffff; }

void readNsightTargets(CuptiTables& tables) {
  Database& database = tables.database;
  ProgramTrace& trace = tables.trace;
  database.forEach("TARGET_INFO_SESSION_START_TIME", {"utcEpochNs"}, [&](const Database::Values& row) {
    trace.baseNs = std::clamp<std::int64_t>(row[0], 0, std::int64_t{1} << 61);
  });
  for (const std::string table : {"TARGET_INFO_CUDA_GPU", "TARGET_INFO_GPU"}) {
    database.forEach(table,
                     {database.has(table, "id") ? "id" : "deviceId", "name", "computeMajor", "computeMinor", "smCount",
                      "totalMemory"},
                     [&](const Database::Values& row) {
                       trace.gpus[static_cast<int>(row[0])] = {
                           std::string(row.bytes(1)), fmt::format("{}.{}", row[2], row[3]), static_cast<int>(row[4]),
                           static_cast<std::uint64_t>(row[5])};
                     });
  }
  database.forEach("TARGET_INFO_CUDA_DEVICE", {"pid", "cudaId", "gpuId"}, [&](const Database::Values& row) {
    tables.gpuOfOrdinal[{row[0], row[1]}] = row[2];
  });
  database.forEach("PROCESSES", {"pid", "name"},
                   [&](const Database::Values& row) { trace.processNames[row[0]] = row.bytes(1); });
  database.forEach("ThreadNames", {"globalTid", "nameId"}, [&](const Database::Values& row) {
    trace.threadNames[{CuptiTables::processOf(row[0]), threadOf(row[0])}] = tables.text(row[1]);
  });
}

void readNvtx(CuptiTables& tables) {
  constexpr std::array kMarks{34, 65};
  constexpr std::array kRanges{59, 60, 70, 71};
  constexpr int kThreadName = 39;
  ProgramTrace& trace = tables.trace;
  std::vector<Event> unended;
  tables.database.forEach(
      "NVTX_EVENTS", {"start", "end", "eventType", "globalTid", "text", "textId"}, [&](const Database::Values& row) {
        const std::string_view name = row.has(4) || !row.has(5) ? row.bytes(4) : tables.text(row[5]);
        const std::int64_t process = CuptiTables::processOf(row[3]);
        const bool isMark = std::ranges::count(kMarks, row[2]) > 0;
        if (row[2] == kThreadName) trace.threadNames[{process, threadOf(row[3])}] = name;
        if (!isMark && std::ranges::count(kRanges, row[2]) == 0) return;  // It only names something.
        const Event event{trace.threadRow(process, threadOf(row[3]), "NVTX"), trace.type(wire::EventType::SPAN, name),
                          row[0], isMark ? row[0] : row[1]};
        isMark || row.has(1) ? trace.add(event) : unended.push_back(event);
      });
  trace.addUnended(unended);
}

/// CUDA's calls, and those of the system and of libraries, such as OSRT_API and MPI_P2P_EVENTS.
void readThreadTable(CuptiTables& tables, const std::string& table) {
  const bool isCuda = table == "CUPTI_ACTIVITY_KIND_RUNTIME";
  const std::string layer = isCuda                         ? "CUDA"
                            : table == "OSRT_API"          ? "System"
                            : table == "PROFILER_OVERHEAD" ? "Profiler"
                                                           : table.substr(0, table.find('_'));
  const char* name = tables.database.has(table, "nameId") ? "nameId" : "textId";
  tables.database.forEach(
      table, {"start", "end", "globalTid", name, "correlationId"}, [&](const Database::Values& row) {
        const std::int64_t process = CuptiTables::processOf(row[2]);
        tables.add({tables.trace.threadRow(process, threadOf(row[2]), layer),
                    isCuda ? tables.trace.type(wire::EventType::API_CALL, callName(tables.text(row[3])))
                           : tables.trace.type(wire::EventType::SPAN, tables.text(row[3])),
                    row[0], row[1], 0, isCuda ? tables.trace.correlation(process, row[4]) : 0});
      });
}

}  // namespace

void readNsightSystems(Database& database, ProgramTrace& trace) {
  trace.format = "Nsight Systems";
  CuptiTables tables{database, trace, database.strings("StringIds", "id")};
  readNsightTargets(tables);
  tables.readDeviceWork();
  std::uint64_t graphs = 0;
  tables.readStreams("GRAPH_TRACE", {"graphId"}, [&](const Database::Values& row, Event&) {
    ++graphs;
    return trace.type(wire::EventType::SPAN, fmt::format("Graph {}", row[CuptiTables::kOwnColumn]));
  });
  if (graphs > 0) {
    trace.remarks.push_back(
        fmt::format("Graph launches ({}) were recorded whole, so their kernels are in no figure; nsys takes "
                    "--cuda-graph-trace=node.",
                    graphs));
  }
  for (const std::string& table : database.unreadTables()) {
    const auto has = [&](const char* column) { return database.has(table, column); };
    if (table != "NVTX_EVENTS" && has("start") && has("end") && has("globalTid") && (has("nameId") || has("textId")))
      readThreadTable(tables, table);
  }
  readNvtx(tables);
  tables.noteTheRest();
}

}  // namespace isobar::profiler
