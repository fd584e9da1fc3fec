#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace isobar::engine {

/// One thing about a kernel that can be tuned: "x" or "y" of its block, or a knob such as "max_registers".
struct Axis {
  std::string name;
  std::vector<std::string> values;
  std::string fallback;
};

/// How a kernel is launched: threads in a block on a GPU, or a tile of x items on a CPU, and its knobs.
struct BlockShape {
  int x = 1;
  int y = 1;
  std::map<std::string, std::string> knobs;  ///< Only those that are not at their defaults.

  int threads() const { return x * y; }
  std::string valueOf(const Axis& axis) const;
  BlockShape with(const Axis& axis, const std::string& value) const;
  /// "a=1,b=2", or empty.
  std::string knobsText() const;
  bool operator==(const BlockShape&) const = default;
};

/// "256", "8x16" or "128,max_registers=96".
std::string shapeText(const BlockShape& shape);
/// The reverse. Throws InputError.
BlockShape parseShape(std::string_view text);

/// `base` with every combination of the axes' values; the first axis varies fastest.
std::vector<BlockShape> shapesAlong(const BlockShape& base, const std::vector<Axis>& axes);

}  // namespace isobar::engine
