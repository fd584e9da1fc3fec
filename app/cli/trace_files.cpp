// The commands that read captures and other profilers' traces: stats and export.

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/summary.h"
#include "engine/core/interrupts.h"
#include "profiler/formats/exports.h"
#include "profiler/formats/traces.h"
#include "profiler/trace/names.h"

namespace isobar::app {

void statsCommand(const std::vector<std::filesystem::path>& paths, bool json) {
  engine::catchInterrupts();
  Summary summary;
  const profiler::CaptureEnd end = profiler::readTraces(paths, [&](wire::Record&& record, double) {
    summary.add(record);
    return true;
  });
  summary.report(end == profiler::CaptureEnd::CutOff).print(json);
}

void exportCommand(const std::vector<std::filesystem::path>& paths, const WorkloadOptions& options, bool json) {
  engine::catchInterrupts();
  profiler::requireTraceExport(options.output);
  engine::requireWritable(options.output, options.overwrite());
  profiler::Recording recording;
  const bool isCutOff = profiler::loadTraces(paths, recording) == profiler::CaptureEnd::CutOff;
  if (isCutOff) recording.apply(profiler::noticeOf(wire::Notice::REMARK, "It was read from a file that is cut off."));
  profiler::exportTrace(recording, options.output, options.overwrite());

  const std::uint64_t omitted = recording.eventsOmitted();
  Report report;
  report.json = {{"output", options.output},
                 {"events", recording.events().size()},
                 {"events_omitted", omitted},
                 {"cut_off", isCutOff},
                 {"remarks", recording.remarks()}};
  report.addLine(fmt::format("Wrote {} events to {}.", recording.events().size(), options.output));
  if (omitted > 0) report.addLine(fmt::format("{} more were kept as totals only, or overlap over 256 deep.", omitted));
  for (const std::string& remark : recording.remarks()) report.addLine(remark);
  report.print(json);
}

}  // namespace isobar::app
