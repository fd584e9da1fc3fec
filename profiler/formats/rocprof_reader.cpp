// rocprofv3's JSON: for each process, tables of agents, kernels and names, and then lists of records that refer to
// them.

#include <fmt/core.h>

#include "profiler/formats/json_stream.h"
#include "profiler/formats/readers.h"

namespace isobar::profiler {
namespace {

/// The members of any of its objects that are read. A handle counts as its number.
struct RocmObject {
  explicit RocmObject(JsonObject object) { read(object); }

  std::int64_t operator[](std::string_view key) const {
    const auto found = std::ranges::find(members, key, &Member::first);
    return found == members.end() ? 0 : parseDecimal(found->second).value_or(0);
  }

  std::string text(std::string_view key) const {
    const auto found = std::ranges::find(members, key, &Member::first);
    return std::string(found == members.end() ? "" : found->second);
  }

  using Member = std::pair<std::string_view, std::string_view>;
  std::vector<Member> members;
  std::vector<std::string> operations;
  std::array<std::uint32_t, 3> threads{};
  std::array<std::uint32_t, 3> block{};

 private:
  void read(JsonObject object) {  // NOLINT(misc-no-recursion)
    for (simdjson::ondemand::field field : object) {
      const std::string_view key = field.unescaped_key();
      JsonValue& value = field.value();
      if (key == "operations") {
        for (JsonValue name : value.get_array()) operations.emplace_back(stringOf(name));
      } else if (value.type() != simdjson::ondemand::json_type::object) {
        members.emplace_back(key, stringOf(value));
      } else if (key == "dispatch_info") {
        read(value.get_object());
      } else {
        readParts(key, value.get_object());
      }
    }
  }

  void readParts(std::string_view key, JsonObject object) {
    for (simdjson::ondemand::field part : object) {
      const std::string_view name = part.unescaped_key();
      if (name == "handle" || name == "internal") members.emplace_back(key, tokenOf(part.value()));
      if ((key == "grid_size" || key == "workgroup_size") && (name == "x" || name == "y" || name == "z"))
        (key == "grid_size" ? threads : block)[name[0] - 'x'] = integerOf(part.value());
    }
  }
};

class RocprofProcess {
 public:
  explicit RocprofProcess(ProgramTrace& trace) : trace_(trace) {}

  /// Records that come before the tables are left for a second call.
  void read(JsonStream& json) {
    const bool isAgain = std::exchange(hasSkipped, false);
    json.forEachMember([&](const std::string& key) {
      const bool hasTables = isAgain || tablesRead_ == 4;
      if (key == "buffer_records" && hasTables)
        return json.forEachMember([&](const std::string& list) { readRecords(json, list); });
      hasSkipped = hasSkipped || key == "buffer_records";
      if (isAgain || !readTable(json, key)) return json.skip();
      ++tablesRead_;
    });
  }

  bool hasSkipped = false;

 private:
  struct Symbol {
    std::string name;
    int registers;
  };

  static void forEach(JsonStream& json, const std::function<void(const RocmObject&)>& visit) {
    json.forEachObject([&](JsonObject object) { visit(RocmObject(object)); });
  }

  bool readTable(JsonStream& json, const std::string& key) {
    if (key == "metadata") {
      json.forEachMember([&](const std::string& name) {
        name == "pid" ? void(process_ = parseDecimal(json.scalar()).value_or(0)) : json.skip();
      });
    } else if (key == "agents") {
      forEach(json, [this](const RocmObject& agent) {
        if (agent["type"] != 2) return;  // A CPU.
        const auto number = static_cast<int>(agent["logical_node_type_id"]);
        gpus_[agent["id"]] = number;
        trace_.gpus[number] = {agent.text("product_name"), agent.text("name"), static_cast<int>(agent["cu_count"]), 0,
                               true};
      });
    } else if (key == "kernel_symbols") {
      forEach(json, [this](const RocmObject& symbol) {
        const std::string name = symbol.text("formatted_kernel_name");
        symbols_[symbol["kernel_id"]] = {name.empty() ? symbol.text("kernel_name") : name,
                                         static_cast<int>(symbol["arch_vgpr_count"] + symbol["accum_vgpr_count"])};
      });
    } else if (key == "strings") {
      json.forEachMember([&](const std::string& name) {
        if (name == "buffer_records")
          return forEach(json, [this](const RocmObject& kind) { operations_.push_back(kind.operations); });
        if (name != "marker_api") return json.skip();
        forEach(json, [this](const RocmObject& message) { messages_[message["key"]] = message.text("value"); });
      });
    } else {
      return false;
    }
    return true;
  }

  std::string operationOf(const RocmObject& record) const {
    const auto kind = static_cast<std::size_t>(record["kind"]);
    const auto operation = static_cast<std::size_t>(record["operation"]);
    return kind < operations_.size() && operation < operations_[kind].size() ? operations_[kind][operation]
                                                                             : fmt::format("Operation {}", operation);
  }

  void add(const RocmObject& record, std::uint32_t row, std::uint32_t type, bool isCorrelated) {
    trace_.addMeasured({row, type, record["start_timestamp"], record["end_timestamp"], 0,
                        isCorrelated ? trace_.correlation(process_, record["correlation_id"]) : 0,
                        static_cast<std::uint64_t>(record["bytes"])});
  }

  /// Streams are a program's own, and may be hundreds; the hardware runs a few queues.
  void addDispatch(const RocmObject& record) {
    const Symbol& symbol =
        symbols_.try_emplace(record["kernel_id"], Symbol{fmt::format("Kernel {}", record["kernel_id"]), 0})
            .first->second;
    Launch launch{{}, record.block, symbol.registers, static_cast<std::uint64_t>(record["group_segment_size"])};
    for (int axis = 0; axis < 3; ++axis)
      launch.grid[axis] =
          (record.threads[axis] + std::int64_t{record.block[axis]} - 1) / std::max(record.block[axis], 1U);
    add(record, trace_.streamRow(process_, gpus_[record["agent_id"]], record["queue_id"], "Queue"),
        trace_.kernelType(symbol.name, launch), true);
  }

  void addCopy(const RocmObject& record) {
    const auto from = gpus_.find(record["src_agent_id"]);
    const auto to = gpus_.find(record["dst_agent_id"]);
    const bool isFromGpu = from != gpus_.end();
    const bool isToGpu = to != gpus_.end();
    const int direction = isFromGpu && isToGpu ? (from == to ? 8 : 10) : isToGpu ? 1 : isFromGpu ? 2 : 9;  // CUPTI's.
    add(record,
        trace_.streamRow(process_,
                         isToGpu     ? to->second
                         : isFromGpu ? from->second
                                     : 0,
                         record["stream_id"], "Copies of stream"),
        trace_.copyType(direction, false), true);
  }

  void readRecords(JsonStream& json, const std::string& list) {
    forEach(json, [&](const RocmObject& record) {
      if (list == "kernel_dispatch") return addDispatch(record);
      if (list == "memory_copy") return addCopy(record);
      if (!list.ends_with("_api")) return void(++trace_.leftOut[list + " records"]);
      const bool isMarker = list == "marker_api";
      const auto message = isMarker ? messages_.find(record["correlation_id"]) : messages_.end();
      add(record, trace_.threadRow(process_, record["thread_id"], isMarker ? "ROCTx" : "Calls"),
          trace_.type(isMarker ? wire::EventType::SPAN : wire::EventType::API_CALL,
                      message == messages_.end() ? operationOf(record) : message->second),
          !isMarker);
    });
  }

  ProgramTrace& trace_;
  std::int64_t process_ = 0;
  int tablesRead_ = 0;
  std::map<std::int64_t, int> gpus_;  // By the agent's handle.
  std::unordered_map<std::int64_t, Symbol> symbols_;
  std::unordered_map<std::int64_t, std::string> messages_;
  std::vector<std::vector<std::string>> operations_;
};

}  // namespace

void readRocprof(JsonStream& json, const std::filesystem::path& path, ProgramTrace& trace, const Progress& progress) {
  trace.format = "rocprofv3";
  std::deque<RocprofProcess> processes;
  json.forEachItem([&] { processes.emplace_back(trace).read(json); });
  if (std::ranges::none_of(processes, &RocprofProcess::hasSkipped)) return;
  TraceInput input(path);
  JsonStream again(input, progress);
  again.forEachMember([&](const std::string& key) {
    if (key != "rocprofiler-sdk-tool") return again.skip();
    again.forEachItem([&] {
      !processes.empty() && processes.front().hasSkipped ? processes.front().read(again) : again.skip();
      if (!processes.empty()) processes.pop_front();
    });
  });
}

}  // namespace isobar::profiler
