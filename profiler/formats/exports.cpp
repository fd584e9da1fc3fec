#include "profiler/formats/exports.h"

#include <fmt/compile.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "engine/core/interrupts.h"
#include "engine/core/text.h"
#include "profiler/capture/capture_file.h"
#include "profiler/formats/writers.h"
#include "profiler/trace/names.h"

namespace isobar::profiler {
namespace {

void writeEventTable(const Recording& recording, const TextSink& write) {
  using engine::csvCell;
  std::vector<std::string> places;
  for (const wire::Track& track : recording.totals().tracks())
    places.push_back(fmt::format("{},{}", csvCell(track.group()), csvCell(track.name())));
  std::vector<std::string> types;
  for (const wire::EventType& type : recording.totals().types()) {
    const auto known = [](std::int64_t number) { return number > 0 ? std::to_string(number) : ""; };
    types.push_back(fmt::format("{},{},{},{},{},{}", kindName(type.kind()), csvCell(type.name()), known(type.blocks()),
                                known(std::int64_t{type.shape().x()} * type.shape().y()), known(type.registers()),
                                type.registers() > 0 ? std::to_string(type.shared_bytes()) : ""));
  }
  write("start_ns,duration_ns,group,track,kind,name,blocks,block_size,registers,shared_bytes,bytes,correlation,step\n");
  std::string line;
  forEachInOrder(recording.events().allLanes(), kAllTime, [&](const Event& event) {
    line.clear();
    fmt::format_to(std::back_inserter(line), FMT_COMPILE("{},{},{},{},{},{},{}\n"), event.startNs, event.durationNs(),
                   places[event.track], types[event.type], event.bytes, event.correlation, event.step);
    write(line);
    return true;
  });
}

bool endsIn(const std::filesystem::path& path, std::string_view ending) {
  const std::string& name = path.native();
  return name.size() >= ending.size()
         && strncasecmp(&name[name.size() - ending.size()], ending.data(), ending.size()) == 0;
}

}  // namespace

void requireTraceExport(const std::filesystem::path& path) {
  for (const char* ending : {".json", ".json.gz", ".csv", ".html", ".isobar"}) {
    if (endsIn(path, ending)) return;
  }
  throw engine::InputError(path.string() + " must end in .json or .json.gz (for Perfetto), .csv, .html or .isobar.");
}

void exportTrace(const Recording& recording, const std::filesystem::path& path, engine::Overwrite overwrite) {
  requireTraceExport(path);
  if (endsIn(path, ".html")) return engine::writeFile(path, htmlReport(recording), overwrite);
  if (endsIn(path, ".isobar")) {
    CaptureWriter writer(path, overwrite);
    recording.save(writer);
    return writer.finish();
  }
  engine::OutputFile file(path, overwrite);
  const auto check = [&](bool isDone) {
    if (!isDone)
      throw engine::RunError(fmt::format("{} could not be written: {}.", path.string(), std::strerror(errno)));
  };
  // With T, zlib only buffers.
  std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(
      gzopen(file.temporaryPath().c_str(), endsIn(path, ".gz") ? "wb2e" : "wbTe"), gzclose);
  check(stream && gzbuffer(stream.get(), 1 << 18) == 0);
  const TextSink write = [&](std::string_view text) {
    engine::throwIfInterrupted();
    check(gzfwrite(text.data(), 1, text.size(), stream.get()) == text.size());
  };
  endsIn(path, ".csv") ? writeEventTable(recording, write) : writeChromeTrace(recording, write);
  check(gzclose(stream.release()) == Z_OK);
  file.publish();
}

}  // namespace isobar::profiler
