#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "profiler/formats/chrome_event.h"
#include "profiler/formats/readers.h"
#include "profiler/trace/names.h"

namespace isobar::profiler {
namespace {

class ChromeReader {
 public:
  explicit ChromeReader(ProgramTrace& trace) : trace_(trace) {}

  void readEvents(JsonStream& json) {
    trace_.format = trace_.format.empty() ? "Chrome trace" : trace_.format;
    json.forEachObject([this](JsonObject object) { add(ChromeEvent(object)); });
  }

  void readDevice(JsonObject object) {
    Gpu gpu;
    std::map<std::string_view, std::int64_t> numbers;
    for (simdjson::ondemand::field field : object) {
      const std::string_view key = field.unescaped_key();
      key == "name" ? void(gpu.name = stringOf(field.value())) : void(numbers[key] = integerOf(field.value()));
    }
    gpu.isAmd = numbers["warpSize"] == 64 || gpu.name.starts_with("AMD");
    if (!gpu.isAmd && numbers["computeMajor"] > 0)
      gpu.architecture = fmt::format("{}.{}", numbers["computeMajor"], numbers["computeMinor"]);
    gpu.units = static_cast<int>(numbers["numSms"]);
    gpu.memoryBytes = numbers["totalGlobalMem"];
    trace_.gpus[static_cast<int>(numbers["id"])] = gpu;
  }

  /// Pairs each end with the latest beginning of its thread, or of its id, that is still open.
  void finish() {
    if (unphased_ > 0 && !hasPhases_) throw engine::InputError("is JSON, but holds no trace events");
    if (unphased_ > 0) trace_.leftOut["objects with no phase"] = unphased_;
    std::vector<Event> unended;
    for (auto& [pairing, marks] : marks_) {
      const auto isEarlier = [](const Mark& a, const Mark& b) { return a.event.startNs < b.event.startNs; };
      if (!std::ranges::is_sorted(marks, isEarlier)) std::stable_sort(marks.begin(), marks.end(), isEarlier);
      std::vector<Event> open;
      for (const auto& [event, begins] : std::exchange(marks, {})) {
        if (begins) {
          open.push_back(event);
        } else if (open.empty()) {
          ++trace_.leftOut["ends with no beginning"];
        } else {
          open.back().endNs = event.startNs;
          trace_.add(open.back());
          open.pop_back();
        }
      }
      unended.insert(unended.end(), open.begin(), open.end());
    }
    trace_.addUnended(unended);
  }

 private:
  struct Mark {
    Event event;
    bool begins;
  };

  /// Ids that are words get negative numbers of their own.
  std::int64_t numberOf(std::string_view id) {
    if (const auto number = engine::parseNumber<std::int64_t>(id)) return *number;
    return words_.try_emplace(std::string(id), INT64_MIN + std::ssize(words_)).first->second;
  }

  std::uint32_t rowOf(const ChromeEvent& event, bool isAsync) {
    const std::int64_t process = numberOf(event.process);
    const std::int64_t thread = numberOf(isAsync ? "Asynchronous" : event.thread);
    const auto [entry, isNew] = rows_.try_emplace({process, thread});
    if (!isNew) return entry->second;
    const auto spelt = [](std::string_view id) { return id.empty() ? "Unnamed" : std::string(id); };
    if (process < INT32_MIN) trace_.processNames.try_emplace(process, spelt(event.process));
    if (thread < INT32_MIN)
      trace_.threadNames.try_emplace({process, thread}, isAsync ? "Asynchronous" : spelt(event.thread));
    return entry->second = trace_.threadRow(process, thread);
  }

  std::uint32_t typeOf(const ChromeEvent& event) {
    if (event.kind == wire::EventType::KERNEL) return trace_.kernelType(event.name, event.launch);
    if (event.kind == wire::EventType::COPY) {
      // By CUPTI's numbers.
      constexpr std::array kDirections{std::pair{"HtoD", 1},  std::pair{"H2D", 1},  std::pair{"DtoH", 2},
                                       std::pair{"D2H", 2},   std::pair{"DtoD", 8}, std::pair{"D2D", 8},
                                       std::pair{"PtoP", 10}, std::pair{"P2P", 10}};
      const auto says = [&](const char* word) { return event.name.find(word) != std::string_view::npos; };
      for (const auto& [word, direction] : kDirections) {
        if (says(word)) return trace_.copyType(direction, event.isPageable || says("Pageable"));
      }
    }
    return trace_.type(event.kind, event.name);
  }

  void addMetadata(const ChromeEvent& event) {
    const std::int64_t process = numberOf(event.process);
    const std::string_view label = event.label.substr(0, event.label.find_last_not_of(' ') + 1);
    if (event.name == "thread_name") trace_.threadNames[{process, numberOf(event.thread)}] = label;
    if (event.name == "process_name") trace_.processNames[process] = label;
    if (event.name != "process_name" && event.name != "process_labels") return;
    for (const std::string_view prefix : {"GPU ", "/device:GPU:"}) {
      if (!label.starts_with(prefix)) continue;
      const auto gpu = engine::parseNumber<std::uint8_t>(
          label.substr(prefix.size(), label.find_first_of(" :", prefix.size()) - prefix.size()));
      if (gpu) trace_.gpuOfProcess.try_emplace(process, *gpu);
    }
  }

  void addTimed(const ChromeEvent& event) {
    const bool isAsync = std::string_view("benSF").find(event.phase) != std::string_view::npos;
    const bool ends = event.phase == 'E' || event.phase == 'e' || event.phase == 'F';
    const bool begins = event.phase == 'B' || event.phase == 'b' || event.phase == 'S';
    if (!event.startNs || (event.phase == 'X' && !event.durationNs)) return void(++trace_.lost);
    const Event timed{rowOf(event, isAsync),
                      ends ? 0 : typeOf(event),
                      *event.startNs,
                      *event.startNs + (event.phase == 'X' ? *event.durationNs : 0),
                      0,
                      event.kind == wire::EventType::SPAN ? 0 : trace_.wholeCorrelation(event.correlation),
                      event.bytes};
    if (isDeviceWork(event.kind) && event.device >= 0 && event.device < 256)
      trace_.gpuOfProcess.try_emplace(numberOf(event.process), static_cast<int>(*event.device));
    lastNs_ = std::max(lastNs_, timed.endNs);
    // Among times since 1970, 0 is what a profiler writes for one that it failed to measure.
    if (!begins && !ends) return lastNs_ > 100'000'000'000'000'000 ? trace_.addMeasured(timed) : trace_.add(timed);
    if (++markCount_ > 2 * ProgramTrace::kMostEvents)
      throw engine::InputError("is over the limit of 200 million events");
    marks_[{timed.track, isAsync ? fmt::format("{} {}", event.category, event.id) : ""}].push_back({timed, begins});
  }

  void add(const ChromeEvent& event) {
    const auto isOneOf = [&](std::string_view phases) { return phases.find(event.phase) != std::string_view::npos; };
    hasPhases_ = hasPhases_ || event.phase != 0;
    if (event.phase == 0) {
      // JAX ends its list with an empty object.
      unphased_ += event.name.empty() && !event.startNs && hasPhases_ ? 0 : 1;
    } else if (isOneOf("XBEiIRbenSF")) {
      addTimed(event);
    } else if (event.phase == 'M') {
      addMetadata(event);
    } else if (isOneOf("stf")) {
      // Those from a launch to its kernel say again what the correlations do.
      const bool isLaunch = event.category == "ac2g" || event.category == "async_cpu_to_gpu" || event.name == "launch";
      if (!isLaunch) ++trace_.leftOut["ends of flows other than launches"];
    } else {
      ++trace_.leftOut[event.phase == 'C' ? "counter samples" : "events of other phases"];
    }
  }

  ProgramTrace& trace_;
  std::map<std::pair<std::int64_t, std::int64_t>, std::uint32_t> rows_;
  std::unordered_map<std::string, std::int64_t> words_;
  std::map<std::pair<std::uint32_t, std::string>, std::vector<Mark>> marks_;
  std::uint64_t markCount_ = 0;
  std::uint64_t unphased_ = 0;
  std::int64_t lastNs_ = INT64_MIN;
  bool hasPhases_ = false;
};

}  // namespace

void readJsonTrace(const std::filesystem::path& path, ProgramTrace& trace, const Progress& progress) {
  TraceInput input(path);
  JsonStream json(input, progress);
  ChromeReader reader(trace);
  bool isBareArray = false;
  bool isKineto = false;
  const auto readMember = [&](const std::string& key) {
    if (key == "traceEvents") return reader.readEvents(json);
    if (key == "rocprofiler-sdk-tool") return readRocprof(json, path, trace, progress);
    if (key == "deviceProperties") return json.forEachObject([&](JsonObject device) { reader.readDevice(device); });
    if (key == "baseTimeNanoseconds") return void(trace.baseNs = parseDecimal(json.scalar()).value_or(0));
    if (key == "systemTraceEvents" || key == "samples") trace.remarks.push_back("Its " + key + " are not shown.");
    isKineto = isKineto || key == "schemaVersion";
    json.skip();
  };
  try {
    isBareArray = json.peek() == '[';
    isBareArray ? reader.readEvents(json) : json.forEachMember(readMember);
    json.finish();
  } catch (const JsonCutOff& cut) {
    // The format lets a bare array go unclosed.
    trace.isCutOff = !isBareArray || !cut.isBetweenItems;
    if (!trace.isCutOff) trace.remarks.emplace_back("Its list of events is not closed, so there may have been more.");
  }
  trace.isCutOff = trace.isCutOff || input.isCutOff();
  if (trace.format.empty())
    throw engine::InputError(trace.isCutOff ? "is cut off before its first event"
                                            : "is JSON, but has no traceEvents and is not from rocprofv3");
  if (isKineto) trace.format = "PyTorch profiler";
  reader.finish();
}

}  // namespace isobar::profiler
