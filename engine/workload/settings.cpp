#include "engine/workload/settings.h"
#include "engine/core/suffix.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/core/error.h"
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
  if (parameter.kind == Parameter::Kind::Integer) {
    const auto number = parseNumber<std::int64_t>(value);
    if (!inRange(number) || (parameter.powerOfTwo && !std::has_single_bit<std::uint64_t>(*number))) {
      throw outOfRange(parameter.powerOfTwo ? "a power of two" : "a whole number");
    }
  }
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
    if (parameter == parameters.end()) throw InputError(fmt::format("This workload has no setting '{}'.", name));
    if (value.empty()) continue;
    checkValue(*parameter, value);
    values_[name] = value;
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.kind == Parameter::Kind::File && !has(parameter.name))
      throw InputError(fmt::format("This workload needs a {}.", parameter.name));
  }
}

std::int64_t Settings::integer(const std::string& name) const { return parseNumber<std::int64_t>(text(name)).value(); }

double Settings::real(const std::string& name) const { return parseNumber<double>(text(name)).value(); }

}  // namespace isobar::engine
