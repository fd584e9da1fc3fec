#include "app/cli/run_files.h"

#include <fmt/core.h>

#include <map>

#include "app/cli/slices.h"
#include "engine/core/error.h"
#include "engine/fields/checkpoint.h"

namespace isobar::app {
namespace {

using engine::InputError;

constexpr std::int64_t kNever = std::int64_t{1} << 60;

/// The first step after `step` that is nearest to a multiple of an interval, which need not be whole.
std::int64_t nextBeat(std::int64_t step, double interval) {
  const double beat = interval * std::ceil((static_cast<double>(step) + 0.5) / interval);
  return std::max<std::int64_t>(step + 1, std::llround(std::min(beat, static_cast<double>(kNever))));
}

/// The shortest round interval that cuts a run into forty parts at most.
double usualInterval(double runSeconds) {
  for (const double minutes : {1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440, 2880, 7200, 14400, 43200}) {
    if (40 * 60 * minutes >= runSeconds * (1 - 1e-3)) return 60 * minutes;
  }
  return 360 * 86400;
}

std::vector<int> historyFields(const profiler::Session& session, const std::vector<std::string>& names) {
  std::vector<int> fields;
  for (const std::string& name : names) {
    if (const int field = fieldNamed(session.info(), name); std::ranges::count(fields, field) == 0)
      fields.push_back(field);
  }
  for (int field = 0; names.empty() && field < session.info().fields_size(); ++field) {
    if (!session.facts().fields[field].isOfRanks) fields.push_back(field);
  }
  std::erase_if(fields,
                [&](int field) { return session.facts().fields[field].shape != engine::FieldInfo::Shape::Sphere; });
  if (fields.empty()) throw InputError("This workload has no fields on a mesh, so it has no history.");
  return fields;
}

}  // namespace

RunFiles::RunFiles(const RunOptions& options, engine::Overwrite overwrite, profiler::Session& session,
                   std::int64_t endStep)
    : options_(options), overwrite_(overwrite), session_(session), endStep_(endStep) {
  const double stepSeconds = session.facts().stepSeconds;
  if (!options.checkpoint.empty() && session.facts().stateArrays.empty())
    throw InputError("This workload carries nothing from step to step, so it has no checkpoint.");
  if (!options.result.empty() && !session.workload().result())
    throw InputError("This workload's result is not one array, so it cannot be written as a .npy file.");
  nextCheckpoint_ =
      options.checkpointEvery ? nextBeat(session.step(), *options.checkpointEvery * 86400 / stepSeconds) : kNever;
  nextRecord_ = options.history.empty() ? kNever : session.step();
  if (options.history.empty()) return;
  history_.emplace(options.history, overwrite, session.workload(), historyFields(session, options.historyFields));
  historySteps_ =
      (options.historyEvery ? 3600 * *options.historyEvery : usualInterval(stepSeconds * static_cast<double>(endStep)))
      / stepSeconds;
}

void RunFiles::requireWritable(const WorkloadOptions& workload, const RunOptions& options) {
  std::map<std::filesystem::path, std::string> users;
  std::error_code ignored;
  const auto placeOf = [&](const std::filesystem::path& path) { return weakly_canonical(absolute(path), ignored); };
  for (const auto& [option, path] : {std::pair{"-o", workload.output},
                                     {"--history", options.history},
                                     {"--checkpoint", options.checkpoint},
                                     {"--output", options.result}}) {
    if (path.empty()) continue;
    const auto [user, isNew] = users.emplace(placeOf(path), option);
    const bool replacesRestart = !options.restart.empty() && user->first == placeOf(options.restart);
    if (!isNew || (replacesRestart && user->second != "--checkpoint"))
      throw InputError(fmt::format("{} and {} both name {}.", isNew ? "--restart" : user->second, option, path));
    engine::requireWritable(path, workload.overwrite());
  }
}

std::int64_t RunFiles::stepsToNext() const { return std::min(nextRecord_, nextCheckpoint_) - session_.step(); }

void RunFiles::update() {
  const std::int64_t step = session_.step();
  if (history_ && (step == nextRecord_ || step == endStep_)) {
    nextRecord_ = nextBeat(step, historySteps_);
    history_->take(session_.facts().stepSeconds * static_cast<double>(step));
  }
  if (step == nextCheckpoint_) {
    nextCheckpoint_ = nextBeat(step, *options_.checkpointEvery * 86400 / session_.facts().stepSeconds);
    saveCheckpoint();
  }
}

void RunFiles::finish() {
  saveCheckpoint();
  if (history_) history_->finish();
  if (hasFailed()) throw stoppage(history_->failure());
}

void RunFiles::saveCheckpoint() {
  if (options_.checkpoint.empty() || savedStep_ == session_.step()) return;
  try {
    engine::fields::writeCheckpoint(options_.checkpoint, savedStep_ ? engine::Overwrite::Allow : overwrite_,
                                    {session_.info().workload(), session_.facts().settings, session_.step(), endStep_},
                                    session_.workload(), session_.executor());
  } catch (const engine::RunError& error) {
    throw stoppage(error.what());
  }
  savedStep_ = session_.step();
}

void RunFiles::saveResult() {
  if (options_.result.empty()) return;
  constexpr std::size_t kChunkBytes = 16 << 20;
  const engine::DeviceArray array = session_.workload().result().value();
  engine::OutputFile file(options_.result, overwrite_);
  file.write(npyHeader(array.layout));
  for (std::size_t done = 0; done < array.bytes(); done += kChunkBytes) {
    const std::vector<char> chunk = session_.executor().download(static_cast<const char*>(array.data) + done,
                                                                 std::min(kChunkBytes, array.bytes() - done));
    file.write({chunk.data(), chunk.size()});
  }
  file.publish();
}

void RunFiles::describe(Report& report) const {
  if (const auto array = session_.workload().result(); array && !options_.result.empty()) {
    report.json["shape"] = array->layout.shape;
    report.addLine(fmt::format("{} holds the result, of shape {}.", options_.result, array->layout.shapeText()));
  }
  if (history_) {
    const std::size_t records = history_->recordsTaken();
    report.json.update({{"history_records", records}, {"history_wait_seconds", history_->waitedSeconds()}});
    report.addLine(fmt::format("{} holds {} record{}; the run paused {:.2f} s for them.", options_.history, records,
                               records == 1 ? "" : "s", history_->waitedSeconds()));
  }
  if (savedStep_) report.addLine(fmt::format("{} holds the state after step {}.", options_.checkpoint, *savedStep_));
}

std::string RunFiles::withoutFolders(std::string sentence) const {
  for (const std::filesystem::path given : {options_.checkpoint, options_.history, options_.result}) {
    for (std::error_code ignored; const std::string path : {weakly_canonical(given, ignored), given}) {
      const std::string name = std::filesystem::path(path).filename();
      for (std::size_t at = 0; path != name && (at = sentence.find(path, at)) != std::string::npos;)
        sentence.replace(at, path.size(), name);
    }
  }
  return sentence;
}

engine::RunError RunFiles::stoppage(std::string cause) const {
  if (cause.ends_with('.')) cause.pop_back();
  if (!savedStep_) return engine::RunError(cause + ".");
  return engine::RunError(
      fmt::format("{}; --restart {} goes on from step {}.", cause, options_.checkpoint, *savedStep_));
}

}  // namespace isobar::app
