#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "app/cli/slices.h"
#include "app/worker/request.h"
#include "engine/core/interrupts.h"
#include "engine/core/text.h"
#include "profiler/capture/capture_file.h"
#include "profiler/capture/field_axes.h"
#include "profiler/compare/field_comparison.h"
#include "profiler/compare/times.h"
#include "profiler/compare/twin.h"
#include "profiler/formats/traces.h"
#include "profiler/trace/names.h"

namespace isobar::app {
namespace {

using profiler::FieldComparison;
using profiler::Recording;

constexpr std::size_t kMostTimes = 200;
constexpr double kUsualTwinSeconds = 30;

Recording load(const std::string& path, const char* role, Report& report) {
  Recording recording;
  const bool isCutOff =
      profiler::loadTraces(std::array{std::filesystem::path(path)}, recording) == profiler::CaptureEnd::CutOff;
  const wire::RunInfo& run = recording.run();
  report.json[role] = {{"title", run.title()},
                       {"device", run.device().name()},
                       {"backend", run.device().backend()},
                       {"cut_off", isCutOff}};
  report.addLine(fmt::format("{:<9} {}; recorded on {}{}", std::string(role) + ":", run.title(),
                             deviceText(run.device()), isCutOff ? ", and cut off" : ""));
  return recording;
}

void addTimes(const Recording& baseline, const Recording& run, Report& report) {
  constexpr std::array kOutcomes{"faster", "slower", "tie", "too_few", "only_in_baseline", "only_in_run"};
  std::vector<std::vector<std::string>> rows{{"", "Baseline", "Run", "Change", "Shape"}};
  report.json["kernels"] = Json::array();
  for (const profiler::TimeDifference& row : profiler::compareTimes(baseline, run)) {
    Json entry{{"name", row.name}, {"outcome", kOutcomes[static_cast<int>(row.outcome())]}};
    for (const auto& [role, side] : {std::pair{"baseline", row.baseline}, {"run", row.run}}) {
      if (side)
        entry[role] = {{"time_us", 1e6 * side->timing.seconds}, {"noise", side->timing.noise}, {"shape", side->shape}};
    }
    if (row.baseline && row.run) entry["speedup"] = row.speedup();
    row.isWholeStep() ? void(report.json["step"] = entry) : report.json["kernels"].push_back(entry);
    const bool isReshaped = row.baseline && row.run && row.baseline->shape != row.run->shape;
    rows.push_back({elided(profiler::readableName(row.name)), timeText(row.baseline), timeText(row.run),
                    row.changeText(), isReshaped ? row.baseline->shape + " → " + row.run->shape : ""});
  }
  if (std::ranges::count(rows, "", [](const auto& row) { return row.back(); }) + 1 == std::ssize(rows))
    rows[0].back().clear();
  report.addLine("");
  rows.size() > 1 ? report.addTable(rows, true) : report.addLine("Neither capture has timed a kernel.");
}

/// Returns why there is no twin, if one is wanted.
std::string addTwin(FieldComparison& fields, const CompareOptions& options) {
  std::optional<wire::Twin> request = fields.twinRequest();
  if (!request || options.twin == false) return "";
  request->set_most_seconds(options.twin ? 0 : kUsualTwinSeconds);
  request->mutable_run()->set_backend(options.device.backend);
  request->mutable_run()->set_gpu(options.device.gpu);
  const auto isInterrupted = engine::catchInterrupts();
  try {
    profiler::runTwin(
        typeOf(request->run()), *request, [&](const wire::Record& record) { fields.addSpread(record.spread()); },
        isInterrupted);
  } catch (const std::runtime_error& error) {
    if (options.twin) throw;
    return fmt::format("{} So it was left out; --twin insists.", error.what());
  }
  return isInterrupted() ? "The twin was interrupted." : "";
}

Json jsonOf(const std::optional<wire::Norms>& norms) {
  return norms ? Json{{"mean", norms->mean()}, {"rms", norms->rms()}, {"max", norms->largest()}} : Json();
}

void addFields(const FieldComparison& fields, const wire::RunInfo& run, Report& report) {
  constexpr std::array kVerdicts{"unknown", "identical", "same_weather", "close", "different"};
  std::vector<std::vector<std::string>> rows{
      {"Difference", "Day", "Mean", "RMS", "Largest", "Twin's RMS", "Largest", ""}};
  const auto number = [](double value) { return fmt::format("{:.3g}", value); };
  for (const auto& [slice, points] : fields.series()) {
    const auto& [step, last] = *points.rbegin();
    const std::string& unit = run.fields(slice.field).unit();
    const std::string name = sliceText(run, slice.field, slice.level);
    Json entry{{"name", name},
               {"unit", unit},
               {"verdict", kVerdicts[static_cast<int>(fields.verdict(slice))]},
               {"step", step},
               {"difference", jsonOf(last.difference)},
               {"twin", jsonOf(last.twin)}};
    for (const auto& [when, point] : points) {
      entry["times"].push_back({{"step", when},
                                {"seconds", profiler::secondsAt(run, when)},
                                {"difference", jsonOf(point.difference)},
                                {"twin", jsonOf(point.twin)}});
    }
    report.json["fields"].push_back(entry);
    rows.push_back({unit.empty() ? name : fmt::format("{}, {}", name, unit),
                    number(profiler::secondsAt(run, step) / 86400), number(last.difference->mean()),
                    number(last.difference->rms()), number(last.difference->largest()),
                    last.twin ? number(last.twin->rms()) : "", last.twin ? number(last.twin->largest()) : "",
                    fields.verdictText(slice)});
  }
  report.addTable(rows, true);
}

}  // namespace

void compareCommand(const CompareOptions& options, bool json) {
  const engine::Overwrite overwrite = options.force ? engine::Overwrite::Allow : engine::Overwrite::Refuse;
  if (!options.output.empty()) engine::requireWritable(options.output, overwrite);
  for (std::error_code absent; const std::filesystem::path input : {options.baseline, options.run}) {
    if (equivalent(input, options.output, absent))
      throw engine::InputError(fmt::format("{} is being compared, so it cannot take the difference.", options.output));
  }
  engine::catchInterrupts();
  Report report;
  const Recording baseline = load(options.baseline, "baseline", report);
  const Recording run = load(options.run, "run", report);
  const std::vector<std::string> changes = profiler::changedSettings(baseline.run(), run.run());
  report.json["changed"] = changes;
  if (!changes.empty()) report.addLine(fmt::format("changed:  {}", fmt::join(changes, "; ")));
  addTimes(baseline, run, report);

  FieldComparison fields(baseline, run, false, kMostTimes);
  std::optional<profiler::CaptureWriter> capture;
  if (!options.output.empty()) {
    if (!fields.whyNot().empty()) throw engine::InputError(fields.whyNot());
    capture.emplace(options.output, overwrite);
    for (const wire::Record& record : fields.opening()) capture->write(record);
  }
  while (const auto next = fields.nextWanted()) {
    const auto& values = run.frames().nearest(next->first, next->second)->values();
    const wire::Record difference =
        fields.add(next->first, next->second, {values.data(), values.data() + values.size()});
    if (capture) capture->write(difference);
  }
  if (capture) capture->finish();
  const std::string whyNoTwin = addTwin(fields, options);
  report.json["fields"] = Json::array();
  report.addLine("");
  if (fields.whyNot().empty()) addFields(fields, run.run(), report);
  for (const auto& [key, text] : {std::pair{"why_no_fields", fields.whyNot()}, {"why_no_twin", whyNoTwin}}) {
    if (text.empty()) continue;
    report.json[key] = text;
    report.addLine(text);
  }
  report.print(json);
}

}  // namespace isobar::app
