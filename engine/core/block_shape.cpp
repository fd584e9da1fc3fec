#include "engine/core/block_shape.h"

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace isobar::engine {

std::string BlockShape::valueOf(const Axis& axis) const {
  if (axis.name == "x" || axis.name == "y") return std::to_string(axis.name == "x" ? x : y);
  const auto set = knobs.find(axis.name);
  return set == knobs.end() ? axis.fallback : set->second;
}

BlockShape BlockShape::with(const Axis& axis, const std::string& value) const {
  BlockShape changed = *this;
  if (axis.name == "x" || axis.name == "y") {
    (axis.name == "x" ? changed.x : changed.y) = parseNumber<int>(value).value_or(0);
  } else if (value == axis.fallback) {
    changed.knobs.erase(axis.name);
  } else {
    changed.knobs[axis.name] = value;
  }
  return changed;
}

std::string BlockShape::knobsText() const {
  std::string text;
  for (const auto& [name, value] : knobs) text += fmt::format("{}{}={}", text.empty() ? "" : ",", name, value);
  return text;
}

std::string shapeText(const BlockShape& shape) {
  return fmt::format("{}{}{}{}", shape.x, shape.y == 1 ? "" : fmt::format("x{}", shape.y),
                     shape.knobs.empty() ? "" : ",", shape.knobsText());
}

BlockShape parseShape(std::string_view text) {
  const auto malformed = [text] {
    return InputError(fmt::format("A shape is X or XxY, then any knobs as ,NAME=VALUE, not '{}'.", text));
  };
  const std::string_view block = text.substr(0, text.find(','));
  const std::size_t times = block.find_first_of("xX");
  const auto x = parseNumber<int>(block.substr(0, times));
  const auto y = times == std::string_view::npos ? 1 : parseNumber<int>(block.substr(times + 1));
  if (!x || !y) throw malformed();
  BlockShape shape{*x, *y};
  for (std::string_view rest = text.substr(block.size()); !rest.empty();) {
    const std::string_view knob = rest.substr(1, rest.find(',', 1) - 1);
    const std::size_t equals = knob.find('=');
    if (equals == std::string_view::npos) throw malformed();
    shape.knobs[std::string(knob.substr(0, equals))] = knob.substr(equals + 1);
    rest.remove_prefix(knob.size() + 1);
  }
  return shape;
}

std::vector<BlockShape> shapesAlong(const BlockShape& base, const std::vector<Axis>& axes) {
  std::vector<BlockShape> shapes{base};
  for (const Axis& axis : axes) {
    std::vector<BlockShape> more;
    for (const std::string& value : axis.values) {
      for (const BlockShape& shape : shapes) more.push_back(shape.with(axis, value));
    }
    shapes = std::move(more);
  }
  return shapes;
}

}  // namespace isobar::engine
