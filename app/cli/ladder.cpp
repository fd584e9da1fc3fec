#include "profiler/ladder/ladder.h"

#include <fmt/format.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "app/worker/request.h"
#include "engine/core/interrupts.h"
#include "engine/core/kernel_block.h"
#include "engine/core/text.h"
#include "profiler/capture/capture_file.h"
#include "profiler/ladder/standings.h"
#include "profiler/trace/recording.h"

namespace isobar::app {
namespace {

Json jsonOf(const profiler::Standing& standing) {
  const wire::Rung& rung = *standing.rung;
  Json entry{{"name", rung.name()},           {"time_us", rung.time_ns() / 1e3}, {"correct", standing.isCorrect()},
             {"idea", rung.idea()},           {"device", rung.device().name()},  {"backend", rung.device().backend()},
             {"precision", rung.precision()}, {"noise", rung.noise()},           {"speedup", standing.speedup},
             {"gain", standing.gain},         {"tie", standing.isTie},           {"is_reference", rung.is_reference()},
             {"error", rung.error()},         {"tolerance", rung.tolerance()},   {"why", standing.whyText()}};
  for (const wire::Metric& figure : rung.figures())
    entry["figures"][figure.key()] = {{"value", figure.value()}, {"unit", figure.unit()}, {"label", figure.label()}};
  return entry;
}

Report reportOf(const std::vector<wire::Rung>& rungs) {
  const std::vector<profiler::Standing> standings = profiler::standingsOf(rungs);
  Report report;
  report.json = {{"title", profiler::ladderSubject(rungs)}, {"rungs", Json::array()}, {"skipped", Json::array()}};
  std::vector<std::vector<std::string>> rows{{"Rung", "A step", "Noise", "Speed-up", "Gain", "Check", "Why"}};
  for (const profiler::Standing& standing : standings) {
    const wire::Rung& rung = *standing.rung;
    report.json["rungs"].push_back(jsonOf(standing));
    rows.push_back({rung.name(), engine::durationText(rung.time_ns()), fmt::format("{:.1f}%", 100 * rung.noise()),
                    standing.speedupText(), standing.gainText(), standing.checkText(), standing.whyText()});
  }
  const wire::Device& foot = standings.front().rung->device();
  const wire::Device& top = standings.back().rung->device();
  report.addLine(profiler::ladderSubject(rungs));
  report.addLine(fmt::format("Live on {}{}; each rung is checked against the serial run in FP64.",
                             foot.name() == top.name() ? "" : foot.name() + " and ", deviceText(top)));
  report.addTable(rows, true);
  std::map<std::string, std::vector<std::string>> skipped;
  for (const wire::Rung& rung : rungs) {
    if (rung.why_skipped().empty()) continue;
    skipped[rung.why_skipped()].push_back(rung.name());
    report.json["skipped"].push_back({{"name", rung.name()}, {"why", rung.why_skipped()}});
  }
  for (const auto& [why, names] : skipped) report.addLine(fmt::format("Skipped {}. {}", fmt::join(names, ", "), why));
  return report;
}

/// The rungs go with a few steps of the top one, so that the window has a run to show beside them.
void writeCapture(const WorkloadOptions& workload, const std::vector<wire::Rung>& rungs) {
  profiler::Session session = openSession(workload.request(), {.keepHistory = false, .expectCounters = false});
  profiler::Recording recording;
  for (wire::Record& record : session.opening()) recording.apply(std::move(record));
  session.advance(3);
  recording.apply(session.frame({}, session.step()));
  recording.apply(session.takeActivity());
  for (const wire::Rung& rung : rungs) {
    wire::Record record;
    *record.mutable_rung() = rung;
    recording.apply(std::move(record));
  }
  profiler::CaptureWriter capture(workload.output, workload.overwrite());
  recording.save(capture);
  capture.finish();
}

}  // namespace

void ladderCommand(const WorkloadOptions& workload, const RunOptions& options, bool json) {
  if (!workload.output.empty()) engine::requireWritable(workload.output, workload.overwrite());
  wire::Climb request;
  *request.mutable_run() = workload.request();
  request.set_steps(options.length.steps.value_or(0));
  for (const std::string& block : options.blocks) {
    const auto [kernel, shape] = engine::parseBlock(block);
    request.add_shapes()->set_kernel(kernel);
    *request.mutable_shapes()->rbegin()->mutable_shape() = profiler::toWire(shape);
  }

  std::vector<wire::Rung> rungs;
  const bool showsProgress = isatty(STDERR_FILENO) != 0;
  const auto isInterrupted = engine::catchInterrupts();
  const auto keep = [&](const wire::Record& record) {
    rungs.push_back(record.rung());
    if (showsProgress) fmt::print(stderr, "Rung {}: {}\033[K\r", rungs.size(), rungs.back().name());
  };
  profiler::climbLadder(typeOf(request.run()), request, keep, isInterrupted);
  if (showsProgress) fmt::print(stderr, "\033[K");
  if (isInterrupted()) throw engine::RunError(fmt::format("The ladder was interrupted after {} rungs.", rungs.size()));
  reportOf(rungs).print(json);
  if (!workload.output.empty()) writeCapture(workload, rungs);
  for (const profiler::Standing& standing : profiler::standingsOf(rungs)) {
    if (!standing.isCorrect())
      throw engine::RunError(fmt::format("The rung {} does not agree with the serial run.", standing.rung->name()));
  }
}

}  // namespace isobar::app
