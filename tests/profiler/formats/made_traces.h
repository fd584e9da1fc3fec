#pragma once

// Small traces in each format, and what a test asks of one that has been read.

#include <sqlite3.h>

#include "profiler/formats/traces.h"
#include "profiler/trace/names.h"
#include "tests/support/scratch.h"

namespace isobar::tests {

inline constexpr const char* kKineto = R"json({"schemaVersion": 1,
"deviceProperties": [{"id": 1, "name": "Test GPU", "computeMajor": 8, "computeMinor": 0, "numSms": 108, "warpSize": 32}],
"traceEvents": [
{"ph": "X", "cat": "kernel", "name": "void ns::fill<(int)4, ns::One<float> >(int, float*)", "pid": 1, "tid": 7, "ts": 1695835585863852.001, "dur": 5.003,
 "args": {"device": 1, "correlation": 9, "registers per thread": 128, "shared memory": 512, "grid": [32, 8, 2], "block": [32, 4, 2]}},
{"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "pid": 44, "tid": "45", "ts": 1695835585863841, "dur": 3, "args": {"correlation": 9}},
{"ph": "X", "cat": "cpu_op", "name": "aten::\"fill\" {é} \\", "pid": 44, "tid": 45, "ts": 1695835585863840, "dur": 6, "args": {"dims": [[1], []]}},
{"ph": "s", "id": 9, "pid": 44, "tid": 45, "ts": 1695835585863841, "cat": "ac2g", "name": "ac2g"},
{"ph": "X", "cat": "gpu_memcpy", "name": "Memcpy DtoH (Device -> Pageable)", "pid": 1, "tid": 7, "ts": 1695835585863860, "dur": 2, "args": {"device": 1, "bytes": 4000, "memory bandwidth (GB/s)": inf}},
{"ph": "B", "name": "outer", "pid": "Spans", "tid": "main", "ts": 1695835585863841},
{"ph": "E", "pid": "Spans", "tid": "main", "ts": 1695835585863851},
{"name": "process_name", "ph": "M", "pid": 44, "tid": 0, "args": {"name": "python"}}
]})json";

inline constexpr const char* kRocprof = R"json({"rocprofiler-sdk-tool": [{"metadata": {"pid": 8},
"agents": [{"id": {"handle": 1}, "type": 1}, {"id": {"handle": 2}, "type": 2, "name": "gfx942", "product_name": "MI", "cu_count": 304, "logical_node_type_id": 3}],
"strings": {"buffer_records": [{"kind": "NONE", "operations": []}, {"kind": "HIP", "operations": ["hipFree", "hipLaunchKernel"]}], "marker_api": [{"key": 4, "value": "epoch"}]},
"kernel_symbols": [{"kernel_id": 5, "kernel_name": "_Z3addPf.kd", "arch_vgpr_count": 96, "accum_vgpr_count": 4}],
"buffer_records": {
"kernel_dispatch": [{"correlation_id": {"internal": 6}, "start_timestamp": 1100, "end_timestamp": 1400, "dispatch_info":
  {"agent_id": {"handle": 2}, "queue_id": {"handle": 16}, "kernel_id": 5, "workgroup_size": {"x": 64, "y": 1, "z": 1}, "grid_size": {"x": 6400, "y": 1, "z": 1}}}],
"hip_api": [{"kind": 1, "operation": 1, "thread_id": 9, "correlation_id": {"internal": 6}, "start_timestamp": 1010, "end_timestamp": 1050}],
"marker_api": [{"kind": 7, "thread_id": 9, "correlation_id": {"internal": 4}, "start_timestamp": 1000, "end_timestamp": 1900}],
"memory_copy": [{"start_timestamp": 1500, "end_timestamp": 1600, "src_agent_id": {"handle": 2}, "dst_agent_id": {"handle": 1}, "bytes": 64}],
"scratch_memory": [{"size": 1}]}}]})json";

/// Process 5 with thread 6 is 83886086. Its CUDA device 0 is the machine's GPU 2.
inline constexpr const char* kNsightTables = R"sql(
CREATE TABLE StringIds(id, value); INSERT INTO StringIds VALUES (1, 'scale(float*)'), (2, 'cudaLaunchKernel_v7000'), (3, 'step'), (4, 'MPI_Send'), (5, CAST(x'66ff' AS TEXT));
CREATE TABLE TARGET_INFO_GPU(id, name, computeMajor, computeMinor, smCount); INSERT INTO TARGET_INFO_GPU VALUES (0, 'Idle', 7, 0, 80), (2, 'Used', 7, 5, 40);
CREATE TABLE TARGET_INFO_CUDA_DEVICE(gpuId, cudaId, pid); INSERT INTO TARGET_INFO_CUDA_DEVICE VALUES (2, 0, 5);
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME(start, end, globalTid, correlationId, nameId); INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (10, 20, 83886086, 3, 2);
CREATE TABLE NVTX_EVENTS(start, end, eventType, text, globalTid, textId);
INSERT INTO NVTX_EVENTS VALUES (-90, NULL, 75, 'a domain', 83886086, NULL), (0, 40, 59, NULL, 83886086, 3), (50, NULL, 59, 'open', 83886086, NULL), (45, NULL, 34, NULL, 83886086, 5);
CREATE TABLE MPI_P2P_EVENTS(start, end, globalTid, textId); INSERT INTO MPI_P2P_EVENTS VALUES (21, 22, 83886086, 4);
CREATE TABLE SCHED_EVENTS(start, cpu); INSERT INTO SCHED_EVENTS VALUES (1, 1), (2, 1);
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL(start, end, deviceId, streamId, correlationId, globalPid, demangledName, gridX, gridY, gridZ, blockX, blockY, blockZ, registersPerThread);
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (30, 100, 0, 7, 3, 83886080, 1, 4, 1, 1, 128, 1, 1, 32);)sql";

inline constexpr const char* kNvprofTables = R"sql(
CREATE TABLE StringTable(_id_, value); INSERT INTO StringTable VALUES (1, '_Z5scalePf'), (2, 'phase');
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL(start, end, deviceId, streamId, correlationId, name);
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (1510947070044042187, 1510947070044042190, 0, 7, 1, 1), (0, 0, 0, 7, 2, 1);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY(start, end, deviceId, streamId, bytes, copyKind, srcKind, dstKind);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (1510947070044042191, 1510947070044042195, 0, 7, 8, 1, 1, 3);
CREATE TABLE CUPTI_ACTIVITY_KIND_MARKER(flags, timestamp, id, objectId, name);
INSERT INTO CUPTI_ACTIVITY_KIND_MARKER VALUES (4, 1510947070044042199, 1, x'0500000006000000', 0), (2, 1510947070044042180, 1, x'0500000006000000', 2);)sql";

class Traces : public testing::Test {
 protected:
  std::filesystem::path file(const std::string& name, std::string_view bytes) {
    writeFile(folder / name, bytes);
    return folder / name;
  }

  std::filesystem::path database(const std::string& name, const std::string& sql) {
    sqlite3* made = nullptr;
    sqlite3_open((folder / name).c_str(), &made);
    EXPECT_EQ(
        sqlite3_exec(made, ("PRAGMA page_size = 512; BEGIN;" + sql + "; COMMIT").c_str(), nullptr, nullptr, nullptr),
        SQLITE_OK)
        << sqlite3_errmsg(made);
    sqlite3_close(made);
    return folder / name;
  }

  /// What a shell command prints, run in the folder.
  std::string printedBy(const std::string& command) {
    EXPECT_EQ(std::system(("cd '" + folder.path().string() + "' && (" + command + ") >printed").c_str()), 0);
    return readFile(folder / "printed");
  }

  /// "group/track: name start+duration" for each event, in order of time.
  std::vector<std::string> read(const std::vector<std::filesystem::path>& paths) {
    end = profiler::loadTraces(paths, recording);
    std::vector<std::string> lines;
    forEachInOrder(recording.events().allLanes(), profiler::kAllTime, [&](const profiler::Event& event) {
      const wire::Track& track = recording.totals().tracks()[event.track];
      lines.push_back(track.group() + "/" + track.name() + ": "
                      + profiler::readableName(recording.totals().types()[event.type]) + " "
                      + std::to_string(event.startNs) + "+" + std::to_string(event.durationNs()));
      return true;
    });
    return lines;
  }
  std::vector<std::string> readText(std::string_view text) { return read({file("trace", text)}); }

  void expectRefusal(std::string_view bytes, const std::string& cause) {
    EXPECT_THAT([&] { readText(bytes); }, throwsSaying<engine::InputError>((folder / "trace").string() + " " + cause));
  }

  ScratchFolder folder;
  profiler::Recording recording;
  profiler::CaptureEnd end = profiler::CaptureEnd::Whole;
};

}  // namespace isobar::tests
