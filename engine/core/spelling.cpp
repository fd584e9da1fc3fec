#include "engine/core/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace isobar::engine {
namespace {

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      diagonal =
          std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (std::tolower(letter) != b[j - 1])}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view typed, std::span<const std::string> names) {
  const auto distance = [&](const std::string& name) { return editDistance(typed.substr(0, name.size() + 3), name); };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  return nearest != names.end() && distance(*nearest) <= 2 ? "; '" + *nearest + "' may be meant" : "";
}

}  // namespace isobar::engine
