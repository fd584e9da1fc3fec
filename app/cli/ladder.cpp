#include "profiler/ladder/ladder.h"

#include <fmt/format.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "app/cli/sample_capture.h"
#include "app/worker/request.h"
#include "engine/core/interrupts.h"
#include "engine/core/kernel_block.h"
#include "engine/core/text.h"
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
  entry["beside"] = rung.is_beside();
  if (rung.transfer_ns() > 0) entry["with_transfers_us"] = (rung.time_ns() + rung.transfer_ns()) / 1e3;
  for (const wire::Metric& figure : rung.figures())
    entry["figures"][figure.key()] = {{"value", figure.value()}, {"unit", figure.unit()}, {"label", figure.label()}};
  return entry;
}

Report reportOf(const std::vector<wire::Rung>& rungs) {
  const std::vector<profiler::Standing> standings = profiler::standingsOf(rungs);
  Report report;
  report.json = {{"title", profiler::ladderSubject(rungs)}, {"rungs", Json::array()}, {"skipped", Json::array()}};
  std::vector<std::vector<std::string>> rows{{"Rung", "A step", "Noise", "Speed-up", "Gain", "Check", "Why"}};
  const bool hasTransfers = std::ranges::any_of(rungs, [](const wire::Rung& rung) { return rung.transfer_ns() > 0; });
  if (hasTransfers) rows[0].insert(rows[0].begin() + 2, "With transfers");
  for (const profiler::Standing& standing : standings) {
    const wire::Rung& rung = *standing.rung;
    report.json["rungs"].push_back(jsonOf(standing));
    rows.push_back({rung.name(), engine::durationText(rung.time_ns()), fmt::format("{:.1f}%", 100 * rung.noise()),
                    standing.speedupText(), standing.gainText(), standing.checkText(), standing.whyText()});
    if (hasTransfers)
      rows.back().insert(rows.back().begin() + 2, engine::durationText(rung.time_ns() + rung.transfer_ns()));
  }
  const wire::Device& foot = standings.front().rung->device();
  const auto other =
      std::ranges::find_if(standings, [&](const auto& one) { return one.rung->device().name() != foot.name(); });
  const auto isOnTop = [](const profiler::Standing& standing) { return !standing.rung->is_beside(); };
  const wire::Device& top =
      (other != standings.end() ? *other : *std::find_if(standings.rbegin(), standings.rend(), isOnTop)).rung->device();
  report.addLine(profiler::ladderSubject(rungs));
  report.addLine(fmt::format("Live on {}{}; {}.", foot.name() == top.name() ? "" : foot.name() + " and ",
                             deviceText(top), profiler::howChecked(*standings.front().rung)));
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

Report surveyReport(const std::vector<wire::Rung>& rungs) {
  Report report;
  report.json = {{"device", rungs.front().device().name()}, {"points", Json::array()}};
  report.addLine(fmt::format("Live on {}, in {}: nanoseconds a point, and relative error.",
                             deviceText(rungs.front().device()), rungs.front().precision()));
  std::vector<std::vector<std::string>> rows{{"Length"}};
  for (const wire::Rung& rung : rungs) {
    if (rung.size() == rungs.front().size() && rung.why_skipped().empty())
      rows[0].insert(rows[0].end(), {rung.name(), "Error"});
    if (!rung.is_beside()) rows.push_back({std::to_string(rung.size())});
    if (!rung.why_skipped().empty()) continue;
    const double perPoint = rung.time_ns() / rung.points();
    rows.back().insert(rows.back().end(), {fmt::format("{:.3g}", perPoint), fmt::format("{:.1e}", rung.error())});
    report.json["points"].push_back({{"size", rung.size()},
                                     {"name", rung.name()},
                                     {"ns_a_point", perPoint},
                                     {"noise", rung.noise()},
                                     {"error", rung.error()}});
  }
  report.addTable(rows);
  return report;
}

void writeCapture(WorkloadOptions workload, const std::vector<wire::Rung>& rungs) {
  if (const engine::WorkloadType& type = typeOf(workload.request()); type.forLadder)
    workload.settings =
        type.forLadder(engine::chooseDevice(workload.device.backend, workload.device.gpu), workload.settings);
  std::vector<wire::Record> records;
  for (const wire::Rung& rung : rungs) *records.emplace_back().mutable_rung() = rung;
  writeSampleCapture(workload, std::move(records));
}

}  // namespace

void ladderCommand(const WorkloadOptions& workload, const RunOptions& options, bool json) {
  if (!workload.output.empty()) engine::requireWritable(workload.output, workload.overwrite());
  wire::Climb request;
  *request.mutable_run() = workload.request();
  request.set_is_survey(options.surveys);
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
  (options.surveys ? surveyReport(rungs) : reportOf(rungs)).print(json);
  if (!workload.output.empty()) writeCapture(workload, rungs);
  for (const profiler::Standing& standing : profiler::standingsOf(rungs)) {
    if (!standing.isCorrect())
      throw engine::RunError(fmt::format("The rung {} fails its check.", standing.rung->name()));
  }
}

}  // namespace isobar::app
