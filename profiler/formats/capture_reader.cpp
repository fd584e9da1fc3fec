#include <regex>

#include "profiler/capture/capture_file.h"
#include "profiler/formats/readers.h"
#include "profiler/trace/names.h"
#include "profiler/trace/totals.h"

namespace isobar::profiler {
namespace {

/// A run's group has the name of its device, and a trace's is "GPU 1: name". A capture describes only its first GPU.
void noteGpu(ProgramTrace& trace, std::int64_t process, const std::string& group, const wire::Device& device) {
  static const std::regex kNumbered(R"(GPU (\d{1,3})(: |$))");
  std::smatch match;
  const bool isNumbered = std::regex_search(group, match, kNumbered, std::regex_constants::match_continuous);
  if (!isNumbered && group != device.name()) return;
  const int number = trace.gpuOfProcess[process] =
      isNumbered ? std::stoi(match[1]) : std::clamp(device.index(), 0, 999);
  const std::string name = isNumbered ? match.suffix().str() : group;
  trace.gpus[number] = name == device.name() ? Gpu{name, device.architecture(), device.units(), device.memory_bytes(),
                                                   device.backend() == "hip"}
                                             : Gpu{name};
}

}  // namespace

void readCaptureAsTrace(const std::filesystem::path& path, ProgramTrace& trace, const Progress& progress) {
  trace.format = "Isobar";
  wire::Device device;
  Totals totals;
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> types;
  std::map<std::string, std::int64_t> groups;
  const auto addActivity = [&](const wire::Activity& activity) {
    totals.add(activity);
    for (const wire::Track& track : activity.new_tracks()) {
      // Negative numbers are not shown beside the names.
      const std::int64_t process = groups.try_emplace(track.group(), -1000 - std::ssize(groups)).first->second;
      const std::int64_t thread = INT32_MIN + std::ssize(rows);
      trace.processNames[process] = track.group();
      if (isGpu(device)) noteGpu(trace, process, track.group(), device);
      trace.threadNames[{process, thread}] = track.name();
      rows.push_back(trace.threadRow(process, thread));
    }
    for (const wire::EventType& type : activity.new_types()) {
      const bool isOfSteps = type.kind() == wire::EventType::RANGE;
      types.push_back(trace.types().type(isOfSteps ? wire::EventType::SPAN : type.kind(), type.name(), launchOf(type)));
    }
    for (const Event& event : unpackEvents(activity.events())) {
      trace.add({rows[event.track], types[event.type], event.startNs, event.endNs, 0,
                 trace.wholeCorrelation(event.correlation), event.bytes});
    }
  };
  trace.isCutOff =
      readRecords(path,
                  [&](wire::Record&& record, double fraction) {
                    if (record.has_run())
                      trace.baseNs = std::clamp<std::int64_t>(record.run().clock_origin_ns(), 0, std::int64_t{1} << 61);
                    if (record.has_run()) device = record.run().device();
                    if (record.has_activity()) addActivity(record.activity());
                    if (record.has_notice()) trace.remarks.push_back(record.notice().text());
                    if (record.has_frame()) ++trace.leftOut["frames of fields"];
                    progress(fraction);
                    return true;
                  })
      == CaptureEnd::CutOff;
  trace.lost += totals.recordsLost();
  if (totals.eventsOmitted() > 0) trace.leftOut["events that were kept as totals only"] = totals.eventsOmitted();
}

}  // namespace isobar::profiler
