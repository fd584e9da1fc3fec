#include "app/cli/set_up.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/suffix.h"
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
  // Alone, since others may be required. An unknown name is refused beside them all, for the one that may be meant.
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  const engine::Settings checked(found == parameters.end() ? std::span(parameters) : std::span(found, 1),
                                 {{name, value}});
}

/// A hidden setting is the text of the file that a visible one names, and counts in its place.
bool hasFileText(const std::vector<Parameter>& parameters, const engine::Settings::Values& settings) {
  return std::ranges::any_of(parameters,
                             [&](const Parameter& one) { return one.isHidden && settings.contains(one.name); });
}

/// Empty if a given setting agrees with a checkpoint's, and otherwise what that has instead.
std::string contradiction(const Parameter& parameter, const std::string& given, const engine::Settings::Values& saved) {
  const auto found = saved.find(parameter.name);
  if (found == saved.end()) return given.empty() ? "" : "no " + parameter.name;
  if (parameter.takesToml && engine::namesToml(given)) {
    const std::string text = engine::readFile(given);
    const bool isSame = std::ranges::any_of(saved, [&](const auto& setting) { return setting.second == text; });
    return isSame ? "" : fmt::format("another {} than {}", parameter.name, given);
  }
  const std::optional<double> number = engine::parseNumber<double>(given);
  if (given.empty() || given == found->second || (number && number == engine::parseNumber<double>(found->second)))
    return "";
  return parameter.isHidden ? "another " + parameter.name
                            : fmt::format("{} {}, not {}", parameter.name, found->second, given);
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
  const std::vector<Parameter>& parameters = engine::runnableType(workload.name).parameters;
  for (const Parameter& parameter : parameters) {
    if (!workload.settings.contains(parameter.name) || parameter.name == engine::kVariant
        || (parameter.takesToml && hasFileText(parameters, workload.settings)))
      continue;
    if (const std::string own = contradiction(parameter, workload.settings[parameter.name], saved.settings);
        !own.empty())
      throw InputError(
          fmt::format("{} was made with {}; a restart takes its settings from the checkpoint.", run.restart, own));
  }
  // The state is the same in any variant, so a restart has the fastest unless it asks for another.
  auto variant = workload.settings.extract(engine::kVariant);
  workload.settings = saved.settings;
  workload.settings.erase(engine::kVariant);
  workload.settings.insert(std::move(variant));
  if (!run.end.isGiven()) run.end.steps = saved.endStep;
  return saved.step;
}

}  // namespace isobar::app
