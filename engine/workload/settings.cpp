#include "engine/workload/settings.h"
#include "engine/core/suffix.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/spelling.h"
#include "engine/core/text.h"

namespace isobar::engine {
namespace {

void checkValue(const Parameter& parameter, const std::string& value) {
  const auto inRange = [&](auto number) {
    return number && *number >= parameter.minimum && *number <= parameter.maximum;
  };
  const auto outOfRange = [&](const char* what) {
    return InputError(fmt::format("The setting {} must be {} from {} to {}, not '{}'.", parameter.name, what,
                                  parameter.minimum, parameter.maximum, value));
  };
  if (parameter.takesToml && namesToml(value)) return;
  if (parameter.kind == Parameter::Kind::Choice && std::ranges::count(parameter.choices, value) == 0) {
    throw InputError(fmt::format("There is no {} '{}'; choose one of {}{}.", parameter.name, value,
                                 fmt::join(parameter.choices, ", "), parameter.takesToml ? ", or a .toml file" : ""));
  }
  if (parameter.kind == Parameter::Kind::Integer && !inRange(parseNumber<std::int64_t>(value)))
    throw outOfRange("a whole number");
  if (parameter.kind == Parameter::Kind::Real && !inRange(parseNumber<double>(value))) throw outOfRange("a number");
}

}  // namespace

Parameter precisionParameter() {
  return {.name = "precision",
          .label = "Precision",
          .help = "Floating-point format of the arithmetic",
          .kind = Parameter::Kind::Choice,
          .fallback = "fp32",
          .choices = {"fp32", "fp64"}};
}

Settings::Settings(std::span<const Parameter> parameters, const Values& given) {
  for (const Parameter& parameter : parameters) {
    if (!parameter.fallback.empty()) values_[parameter.name] = parameter.fallback;
  }
  for (const auto& [name, value] : given) {
    const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    if (parameter == parameters.end()) {
      std::vector<std::string> names;
      std::ranges::transform(parameters, std::back_inserter(names), &Parameter::name);
      throw InputError(fmt::format("This workload has no setting '{}'{}.", name, suggestion(name, names)));
    }
    if (value.empty()) continue;
    checkValue(*parameter, value);
    values_[name] = value;
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.kind == Parameter::Kind::File && !has(parameter.name))
      throw InputError(fmt::format("This workload needs a {}.", parameter.name));
    const auto allows = [&](const auto& other) { return std::ranges::count(parameter.onlyWith, other.second) > 0; };
    if (parameters.size() > 1 && has(parameter.name) && !parameter.onlyWith.empty()
        && std::ranges::none_of(values_, allows))
      throw InputError(
          fmt::format("The setting {} goes only with {}.", parameter.name, fmt::join(parameter.onlyWith, ", ")));
  }
}

std::int64_t Settings::integer(const std::string& name) const { return parseNumber<std::int64_t>(text(name)).value(); }

double Settings::real(const std::string& name) const { return parseNumber<double>(text(name)).value(); }

}  // namespace isobar::engine
