#include "engine/fields/values.h"

#include <cfloat>
#include <cmath>

#include "engine/core/words.h"

namespace isobar::engine::fields {
namespace {

bool isReal(NetcdfType type) { return type == NetcdfType::Float || type == NetcdfType::Double; }

/// What the library leaves where nothing was written. Every value of a byte is taken as data.
double defaultFill(NetcdfType type) {
  switch (type) {
    case NetcdfType::Short:
      return -32767;
    case NetcdfType::UShort:
      return 65535;
    case NetcdfType::Int:
      return -2147483647;
    case NetcdfType::UInt:
      return 4294967295;
    case NetcdfType::Int64:
      return -0x1p63;
    case NetcdfType::UInt64:
      return 0x1p64;
    default:
      return isReal(type) ? 0x1.ep122 : NAN;
  }
}

/// What to add to a negative integer that stands for an unsigned one.
double wrapOf(const NetcdfVariable& variable) {
  if (folded(variable.attributes.text("_Unsigned")) != "true") return 0;
  if (variable.type == NetcdfType::Int) return 0x1p32;
  return variable.type == NetcdfType::Byte ? 0x1p8 : variable.type == NetcdfType::Short ? 0x1p16 : 0;
}

}  // namespace

std::vector<double> readValues(const NetcdfFile& file, const NetcdfVariable& variable, const Slab& slab) {
  const NetcdfAttributes& attributes = variable.attributes;
  const double scale = attributes.number("scale_factor").value_or(1);
  const double offset = attributes.number("add_offset").value_or(0);
  const double wrap = wrapOf(variable);
  // An attribute is often a double, such as 1e20, that the variable's own floats can only come near.
  const auto asStored = [&](double number) {
    return variable.type == NetcdfType::Float ? static_cast<float>(number) : number < 0 ? number + wrap : number;
  };

  std::vector<double> missing = attributes.numbers("missing_value");
  missing.push_back(attributes.number("_FillValue").value_or(wrap == 0 ? defaultFill(variable.type) : NAN));
  for (double& number : missing) number = asStored(number);

  std::vector<double> range = attributes.numbers("valid_range");
  if (range.size() != 2)
    range = {attributes.number("valid_min").value_or(-HUGE_VAL), attributes.number("valid_max").value_or(HUGE_VAL)};
  // Against the conventions, some reanalyses give the range of packed integers in unpacked units.
  const bool isRangeUnpacked =
      !isReal(variable.type)
      && std::ranges::any_of(std::vector{"valid_range", "valid_min", "valid_max"},
                             [&](auto name) { return isReal(attributes.type(name).value_or(NetcdfType::Int)); });
  for (double& bound : range) bound = isRangeUnpacked ? bound : asStored(bound);

  std::vector<double> values = file.read<double>(variable, slab);
  const bool isPlain = isReal(variable.type) && scale == 1 && offset == 0 && wrap == 0 && missing.size() == 1;
  if (isPlain) {
    const double least = std::max(-DBL_MAX, range[0]);
    const double most = std::min(DBL_MAX, range[1]);
    for (const double fill = missing[0]; double& value : values) {
      if (!(value >= least && value <= most && value != fill)) value = NAN;
    }
    return values;
  }
  for (double& value : values) {
    const double stored = value < 0 ? value + wrap : value;
    value = stored * scale + offset;
    const double judged = isRangeUnpacked ? value : stored;
    if (!std::isfinite(value) || judged < range[0] || judged > range[1] || std::ranges::count(missing, stored) > 0)
      value = NAN;
  }
  return values;
}

}  // namespace isobar::engine::fields
