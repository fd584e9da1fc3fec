#pragma once

#include "engine/core/block_shape.h"
#include "engine/core/error.h"

namespace isobar::engine {

/// A kernel's name and shape from "winds=32x4", as `--block` and experiments give them. Throws InputError.
inline std::pair<std::string, BlockShape> parseBlock(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) throw InputError("--block takes KERNEL=X or KERNEL=XxY, not '" + text + "'.");
  return {text.substr(0, equals), parseShape(text.substr(equals + 1))};
}

}  // namespace isobar::engine
