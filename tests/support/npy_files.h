#pragma once

#include "tests/support/scratch.h"

namespace isobar::tests {

/// `layout` is the header's text up to the shape.
template <class Number>
void writeNpy(const std::filesystem::path& path, const std::string& layout, const std::string& shape,
              const std::vector<Number>& values) {
  const std::string header = "{" + layout + ", 'shape': " + shape + ", }\n";
  writeFile(path, std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header
                      + std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number)));
}

}  // namespace isobar::tests
