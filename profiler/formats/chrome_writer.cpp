#include <fmt/compile.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/core/text.h"
#include "profiler/formats/writers.h"
#include "profiler/trace/activity_builder.h"
#include "profiler/trace/names.h"

namespace isobar::profiler {
namespace {

std::string jsonText(const std::string& text) { return nlohmann::json(text).dump(); }

/// Kineto's words, which its other readers look for.
std::string exportedName(const wire::EventType& type) {
  for (const auto& [direction, word] : {std::pair{1, "HtoD"}, {2, "DtoH"}, {8, "DtoD"}, {10, "PtoP"}}) {
    for (const bool isPageable : {false, true}) {
      if (type.kind() == wire::EventType::COPY && type.name() == copyName(direction, isPageable))
        return fmt::format("Memcpy {}{}", word, isPageable ? " (Pageable)" : "");
    }
  }
  return type.name();
}

class ChromeWriter {
 public:
  ChromeWriter(const Recording& recording, const TextSink& write) : recording_(recording), write_(write) {
    for (const wire::EventType& type : recording.totals().types()) {
      constexpr std::array kCategories{"kernel", "gpu_memcpy", "gpu_memset", "cuda_runtime"};
      const auto kind = static_cast<std::size_t>(type.kind());
      heads_.push_back(fmt::format(R"(,{}{{"ph":"X","cat":"{}","name":{})", '\n',
                                   kind < kCategories.size() ? kCategories[kind] : kindName(type.kind()),
                                   jsonText(exportedName(type))));
      std::string& launch = launches_.emplace_back();
      if (type.kind() != wire::EventType::KERNEL) continue;
      const auto [gridX, gridY, gridZ, x, y, z] = launchOf(type).extents;
      launch = x > 0 ? fmt::format(R"("grid":[{},{},{}],"block":[{},{},{}],)", gridX, gridY, gridZ, x, y, z)
                     : fmt::format(R"("grid":[{},1,1],"block":[{},{},1],)", type.blocks(), type.shape().x(),
                                   type.shape().y());
      launch += fmt::format(R"("registers per thread":{},"shared memory":{},)", type.registers(), type.shared_bytes());
    }
  }

  void run() {
    const wire::RunInfo& run = recording_.run();
    const wire::Device& device = run.device();
    write_(fmt::format(R"({{"displayTimeUnit":"ns","baseTimeNanoseconds":{},"deviceProperties":[)",
                       run.clock_origin_ns()));
    if (isGpu(device)) {
      const std::string& sm = device.architecture();
      const auto part = [](const std::string& text) { return engine::parseNumber<int>(text).value_or(0); };
      write_(fmt::format(
          R"({{"id":{},"name":{},"computeMajor":{},"computeMinor":{},"numSms":{},"warpSize":{},"totalGlobalMem":{}}})",
          device.index(), jsonText(device.name()), part(sm.substr(0, sm.find('.'))), part(sm.substr(sm.find('.') + 1)),
          device.units(), device.backend() == "hip" ? 64 : 32, device.memory_bytes()));
    }
    write_(
        "],\"traceEvents\":[\n"
        R"({"ph":"M","name":"process_sort_index","pid":1,"args":{"sort_index":1}})");
    std::map<std::string, int> processes;
    for (std::size_t track = 0; track < recording_.totals().tracks().size(); ++track) {
      const std::string& group = recording_.totals().tracks()[track].group();
      const auto [process, isNew] = processes.try_emplace(group, processes.size() + 1);
      if (isNew) writeName("process_name", process->second, 0, group);
      writeTrack(track, process->second, group);
    }
    write_("\n]}\n");
  }

 private:
  void writeName(const char* what, int process, int thread, const std::string& name) {
    write_(
        fmt::format(",\n"
                    R"({{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":{}}}}})",
                    what, process, thread, jsonText(name)));
  }

  /// Perfetto drops an event that overlaps another without nesting in it, so such a one goes on a further thread.
  void writeTrack(std::size_t track, int process, const std::string& group) {
    struct Thread {
      int number;
      std::vector<std::int64_t> openUntil;
    };
    std::vector<Thread> threads;
    std::vector<const Lane*> lanes;
    for (const Lane& lane : recording_.events().lanes(track)) lanes.push_back(&lane);
    const wire::Device& device = recording_.run().device();
    const bool isOwnGpu = isGpu(device) && group == device.name();
    if (isOwnGpu) writeName("process_name", process, 0, fmt::format("GPU {}: {}", device.index(), group));
    forEachInOrder(lanes, kAllTime, [&](const Event& event) {
      auto thread = std::ranges::find_if(threads, [&](Thread& one) {
        while (!one.openUntil.empty() && one.openUntil.back() <= event.startNs) one.openUntil.pop_back();
        return one.openUntil.empty() || one.openUntil.back() >= event.endNs;
      });
      if (thread == threads.end()) {
        const std::string& name = recording_.totals().tracks()[track].name();
        writeName("thread_name", process, ++threads_,
                  threads.empty() ? name : fmt::format("{} +{}", name, threads.size()));
        thread = threads.insert(thread, {threads_});
      }
      thread->openUntil.push_back(event.endNs);
      writeEvent(event, process, thread->number);
      return true;
    });
  }

  void writeEvent(const Event& event, int process, int thread) {
    const auto out = std::back_inserter(line_ = heads_[event.type]);
    const wire::EventType::Kind kind = recording_.totals().types()[event.type].kind();
    fmt::format_to(out, FMT_COMPILE(R"(,"pid":{},"tid":{},"ts":{}{}.{:03},"dur":{}.{:03})"), process, thread,
                   event.startNs < 0 ? "-" : "", std::abs(event.startNs) / 1000, std::abs(event.startNs) % 1000,
                   event.durationNs() / 1000, event.durationNs() % 1000);
    if (event.correlation != 0) {
      const bool isCause = kind == wire::EventType::API_CALL || kind == wire::EventType::SEND;
      fmt::format_to(out, FMT_COMPILE(R"(,"bind_id":"0x{:x}","flow_{}":true)"),
                     static_cast<std::uint64_t>(event.correlation), isCause ? "out" : "in");
    }
    line_.append(R"(,"args":{)").append(launches_[event.type]);
    if (event.correlation > 0) fmt::format_to(out, FMT_COMPILE(R"("correlation":{},)"), event.correlation);
    if (event.bytes > 0) fmt::format_to(out, FMT_COMPILE(R"("bytes":{},)"), event.bytes);
    if (event.step > 0) fmt::format_to(out, FMT_COMPILE(R"("step":{},)"), event.step);
    if (line_.back() == ',') line_.pop_back();
    write_(line_.append("}}"));
  }

  const Recording& recording_;
  const TextSink& write_;
  std::vector<std::string> heads_;
  std::vector<std::string> launches_;
  std::string line_;
  int threads_ = 0;
};

}  // namespace

void writeChromeTrace(const Recording& recording, const TextSink& write) { ChromeWriter(recording, write).run(); }

}  // namespace isobar::profiler
