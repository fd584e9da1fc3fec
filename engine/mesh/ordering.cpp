#include <algorithm>
#include <cstdint>

#include "engine/mesh/triangulation.h"

namespace isobar::engine {
namespace {

constexpr int kBits = 16;

/// How far along the Hilbert curve of a 2^kBits square the point lies.
std::uint64_t hilbertDistance(std::uint32_t x, std::uint32_t y) {
  std::uint64_t distance = 0;
  for (int bit = kBits - 1; bit >= 0; --bit) {
    const std::uint32_t right = (x >> bit) & 1;
    const std::uint32_t up = (y >> bit) & 1;
    distance = 4 * distance + ((3 * right) ^ up);
    if (up == 0) {
      if (right == 1) x = ~x, y = ~y;
      std::swap(x, y);
    }
  }
  return distance;
}

/// The face of the enclosing cube that the point lies behind, and then its place on that face's curve.
std::uint64_t curveKey(Vector3 point) {
  const std::array p{point.x, point.y, point.z};
  const auto axis = std::ranges::max_element(p, {}, [](double v) { return std::abs(v); }) - p.begin();
  const auto onFace = [&](int other) {
    const double angle = std::atan(p[(axis + other) % 3] / std::abs(p[axis]));
    return static_cast<std::uint32_t>(std::lround((angle / (90 * kDegree) + 0.5) * ((1 << kBits) - 1)));
  };
  const std::uint64_t face = axis + (p[axis] < 0 ? 3 : 0);
  return face << (2 * kBits) | hilbertDistance(onFace(1), onFace(2));
}

}  // namespace

std::vector<int> orderForLocality(Triangulation& triangulation) {
  const std::vector<Vector3> unordered = triangulation.vertices;
  std::vector<std::pair<std::uint64_t, int>> keys(unordered.size());
  for (int old = 0; old < std::ssize(keys); ++old) keys[old] = {curveKey(unordered[old]), old};
  std::ranges::sort(keys);

  std::vector<int> renumbered(keys.size());
  std::vector<int> before(keys.size());
  for (int vertex = 0; vertex < std::ssize(keys); ++vertex) {
    before[vertex] = keys[vertex].second;
    renumbered[before[vertex]] = vertex;
    triangulation.vertices[vertex] = unordered[before[vertex]];
  }
  for (auto& triangle : triangulation.triangles) {
    for (int& vertex : triangle) vertex = renumbered[vertex];
  }
  return before;
}

}  // namespace isobar::engine
