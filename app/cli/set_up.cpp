#include "app/cli/set_up.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/core/user_files.h"
#include "engine/fields/checkpoint.h"
#include "engine/registry.h"

namespace isobar::app {
namespace {

using engine::InputError;
using engine::Parameter;

void checkSetting(const std::string& workload, const std::string& name, const std::string& value) {
  const std::vector<Parameter>& parameters = engine::runnableType(workload).parameters;
  if (name.empty()) return;
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  const engine::Settings checked(std::span(found, found != parameters.end()), {{name, value}});
}

bool agrees(const Parameter& parameter, const std::string& given, const engine::Settings::Values& saved) {
  const auto found = saved.find(parameter.name);
  const std::string value = found == saved.end() ? "" : found->second;
  const std::optional<double> number = engine::parseNumber<double>(given);
  if (given.empty() || given == value || (number && number == engine::parseNumber<double>(value))) return true;
  if (!parameter.takesToml || !given.ends_with(".toml")) return false;
  // The checkpoint keeps the text of such a file rather than its name.
  const std::string text = engine::readFile(given);
  return std::ranges::any_of(saved, [&](const auto& setting) { return setting.second == text; });
}

}  // namespace

engine::Experiment loadExperiment(const std::filesystem::path& path) {
  const engine::TomlKind kind = engine::tomlKindOf(path);
  if (kind == engine::TomlKind::Experiment) return engine::readExperiment(path, checkSetting);
  throw InputError(kind == engine::TomlKind::Case
                       ? fmt::format("{0} is a case; run it with `isobar run olam --case {0}`.", path.string())
                       : fmt::format("{0} has no key 'workload', so it is no experiment; if it describes a kernel, use "
                                     "`isobar run custom {0}`.",
                                     path.string()));
}

void applyExperiment(const engine::Experiment& experiment, WorkloadOptions& workload, RunOptions& run) {
  const std::vector<Parameter>& parameters = engine::runnableType(experiment.workload).parameters;
  // A hidden setting is the text of the file that a visible one stands for.
  const bool replacesFile = std::ranges::any_of(
      parameters, [&](const Parameter& one) { return one.takesToml && workload.settings.contains(one.name); });
  for (const auto& [name, value] : experiment.settings) {
    if (!replacesFile || !std::ranges::find(parameters, name, &Parameter::name)->isHidden)
      workload.settings.emplace(name, value);
  }
  run.blocks.insert(run.blocks.begin(), experiment.blocks.begin(), experiment.blocks.end());
  run.end = {experiment.days, experiment.steps};
}

std::int64_t applyCheckpoint(WorkloadOptions& workload, RunOptions& run) {
  const engine::fields::CheckpointInfo saved = engine::fields::readCheckpointInfo(run.restart);
  if (saved.workload != workload.name)
    throw InputError(fmt::format("{} is a checkpoint of {}, not of {}.", run.restart, saved.workload, workload.name));
  for (const Parameter& parameter : engine::runnableType(workload.name).parameters) {
    const auto given = workload.settings.find(parameter.name);
    if (given == workload.settings.end() || agrees(parameter, given->second, saved.settings)) continue;
    const auto own = saved.settings.find(parameter.name);
    const std::string value = parameter.isHidden ? "another" : own == saved.settings.end() ? "no" : "";
    throw InputError(fmt::format("{} was made with {}, and a restart cannot change that{}.", run.restart,
                                 value.empty() ? parameter.name + " " + own->second : value + " " + parameter.name,
                                 parameter.isHidden ? "" : " to " + given->second));
  }
  workload.settings = saved.settings;
  if (!run.end.isGiven()) run.end.steps = saved.endStep;
  return saved.step;
}

}  // namespace isobar::app
