#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "app/worker/request.h"
#include "app/worker/supervisor.h"
#include "engine/core/interrupts.h"
#include "engine/core/text.h"
#include "engine/core/user_files.h"
#include "engine/custom/signature.h"
#include "profiler/capture/capture_file.h"
#include "profiler/tuner/results.h"

namespace isobar::app {
namespace {

using engine::durationText;
using profiler::shapeText;

wire::Tune requestOf(const WorkloadOptions& workload, const TuneOptions& options) {
  wire::Tune request;
  request.mutable_kernels()->Add(options.kernels.begin(), options.kernels.end());
  request.mutable_axes()->Add(options.sweep.begin(), options.sweep.end());
  request.set_with_counters(workload.counters);
  request.set_budget_seconds(options.exhaustive ? 0 : options.budget.value_or(profiler::kUsualBudgetSeconds));
  request.set_timeout_seconds(options.timeout);
  request.set_discards_winners(options.noStore);
  return request;
}

void addTrials(const profiler::Recording& recording, bool listsAll, Report& report) {
  std::vector<std::vector<std::string>> rows{{"Shape", "Time", "Noise", "Theoretical", "Achieved", "Registers"}};
  std::map<std::string, std::pair<int, std::string>> outcomes;  // How many of each, and the first's reason.
  report.json["trials"] = Json::array();
  for (const wire::Trial& trial : recording.findings().trials()) {
    const std::string outcome = profiler::outcomeName(trial.outcome());
    Json entry{{"kernel", trial.kernel()}, {"shape", shapeText(trial.shape())}, {"outcome", outcome}};
    if (outcomes[outcome].first++ == 0 && !trial.detail().empty())
      outcomes[outcome].second = ", such as " + shapeText(trial.shape()) + ": " + trial.detail();
    if (trial.has_occupancy()) entry["occupancy"] = trial.occupancy();
    if (trial.has_achieved_occupancy()) entry["achieved_occupancy"] = trial.achieved_occupancy();
    entry.update(trial.outcome() == wire::Trial::OK ? Json{{"time_us", trial.time_ns() / 1e3}, {"noise", trial.noise()}}
                                                    : Json{{"detail", trial.detail()}});
    report.json["trials"].push_back(entry);
    const auto percent = [](bool isKnown, double share) { return isKnown ? fmt::format("{:.1f}%", 100 * share) : ""; };
    if (trial.outcome() == wire::Trial::OVER_A_LIMIT) continue;
    rows.push_back(
        {shapeText(trial.shape()), trial.outcome() == wire::Trial::OK ? durationText(trial.time_ns()) : outcome,
         percent(trial.outcome() == wire::Trial::OK, trial.noise()), percent(trial.has_occupancy(), trial.occupancy()),
         percent(trial.has_achieved_occupancy(), trial.achieved_occupancy()),
         trial.registers() > 0 ? std::to_string(trial.registers()) : ""});
  }
  for (auto& row : rows) row.resize(recording.run().device().backend() == "cuda" ? row.size() : 3);
  if (listsAll) report.addTable(rows);
  for (const auto& [outcome, seen] : outcomes)
    report.addLine(fmt::format("  {} {}{}", seen.first, outcome, seen.second));
}

Report reportOf(const profiler::Recording& recording, const wire::Tuned& tuned) {
  Report report;
  report.json = {{"device", recording.run().device().name()},
                 {"backend", recording.run().device().backend()},
                 {"seconds", tuned.seconds()},
                 {"resumed", tuned.resumed()}};
  report.addLine(recording.run().title());
  report.addLine(
      fmt::format("Live on {}: {} trials in {}, with warm caches{}", deviceText(recording.run().device()),
                  recording.findings().trials().size(), durationText(1e9 * tuned.seconds()),
                  tuned.resumed() > 0 ? fmt::format(" ({} from an interrupted search)", tuned.resumed()) : ""));
  addTrials(recording, !tuned.is_search(), report);

  std::vector<std::vector<std::string>> rows{{"Kernel", "Best shape", "Time", "Default's", "Tried"}};
  report.json["best"] = Json::object();
  for (const wire::Winner& winner : tuned.winners()) {
    const bool isTie = profiler::sameShape(winner.shape(), winner.baseline());
    report.json["best"][winner.kernel()] = {{"shape", shapeText(winner.shape())},
                                            {"time_us", winner.time_ns() / 1e3},
                                            {"default_us", winner.baseline_ns() / 1e3},
                                            {"tie", isTie},
                                            {"tried", winner.tried()},
                                            {"space", winner.space()}};
    rows.push_back({winner.kernel(), shapeText(winner.shape()) + (isTie ? " (tie)" : ""),
                    durationText(winner.time_ns()),
                    winner.baseline_ns() > 0 ? durationText(winner.baseline_ns()) : "failed",
                    fmt::format("{} of {}", winner.tried(), winner.space())});
  }
  if (tuned.is_search() && rows.size() > 1) report.addTable(rows);
  const bool hasSteps = tuned.is_confirmed() && tuned.tuned_step_ns() > 0;
  const bool isSweep = !tuned.is_search() && tuned.winners_size() > 0 && tuned.winners(0).baseline_ns() > 0;
  report.json.update({{"speedup", hasSteps  ? tuned.default_step_ns() / tuned.tuned_step_ns()
                                  : isSweep ? tuned.winners(0).baseline_ns() / tuned.winners(0).time_ns()
                                            : 1},
                      {"stored", tuned.is_stored()},
                      {"verdict", profiler::verdict(tuned)}});
  report.addLine(profiler::verdict(tuned));
  return report;
}

}  // namespace

void tuneCommand(const WorkloadOptions& workload, const TuneOptions& options, bool json) {
  for (const std::string& path : options.exports) {
    profiler::requireExportFormat(path);
    engine::requireWritable(path, workload.overwrite());
  }
  if (!workload.output.empty()) engine::requireWritable(workload.output, workload.overwrite());
  if (workload.counters && options.sweep.empty()) throw engine::InputError("--counters goes with --sweep.");
  const profiler::SessionOptions bare{.trace = false, .keepHistory = false, .useTuned = false, .isForTrials = true};
  if (options.forget) {
    const profiler::Session session = openSession(workload.request(), bare);
    Report report;
    report.json["forgotten"] = session.tuningStore().load().size();
    session.tuningStore().save({});
    session.tuningStore().clearJournal();
    report.addLine("Runs of this size on this device now use the default shapes.");
    return report.print(json);
  }

  profiler::Recording recording;
  const profiler::RecordSink sink = [&, showsProgress = isatty(STDERR_FILENO) != 0](const wire::Record& record) {
    if (!record.has_mesh()) recording.apply(wire::Record(record));
    if (showsProgress && record.has_trial())
      fmt::print(stderr, "Trial {}: {}\033[K\r", recording.findings().trials().size(), record.trial().kernel());
    if (showsProgress && record.has_tuned()) fmt::print(stderr, "\033[K");
  };
  if (typeOf(workload.request()).build) {
    superviseTuning(workload.request(), requestOf(workload, options), sink, engine::catchInterrupts());
  } else {
    profiler::Session session = openSession(workload.request(), bare);
    for (const wire::Record& record : session.opening()) sink(record);
    session.tune(requestOf(workload, options), sink, engine::catchInterrupts());
  }

  const wire::Tuned tuned = recording.findings().tuned().value_or(wire::Tuned());
  if (tuned.was_cancelled()) throw engine::RunError(profiler::verdict(tuned));
  for (const std::string& path : options.exports)
    engine::writeFile(path, profiler::exportTrials(recording, path), workload.overwrite());
  if (!workload.output.empty()) {
    profiler::CaptureWriter capture(workload.output, workload.overwrite());
    recording.save(capture);
    capture.finish();
  }
  reportOf(recording, tuned).print(json);
  if (tuned.winners().empty()) throw engine::RunError(profiler::verdict(tuned));
}

void draftCommand(const std::string& source, bool force, bool json) {
  const std::filesystem::path path = std::filesystem::path(source).replace_extension(".toml");
  const std::string draft =
      engine::custom::draftDescription(std::filesystem::path(source).filename(), engine::readFile(source));
  engine::writeFile(path, draft, force ? engine::Overwrite::Allow : engine::Overwrite::Refuse);
  Report report;
  report.json["description"] = path.string();
  report.addLine(
      fmt::format("Wrote {}. Check its grid and sizes, then tune it with `isobar tune custom`.", path.string()));
  report.print(json);
}

}  // namespace isobar::app
