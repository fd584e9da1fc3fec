#include "views/field/geometry/surface.h"

#include <algorithm>
#include <unordered_map>

#include "views/field/geometry/neighbours.h"

namespace isobar::views {
namespace {

using Index = std::uint32_t;
using Triangle = Surface::Triangle;

constexpr float kTurn = 2 * std::numbers::pi_v<float>;
/// A true mesh needs far fewer, so only a damaged one, of many overlapping giants, is left bent.
constexpr std::size_t kMostMidpoints = 2'000'000;

bool isPole(Vector3 point) { return point.x * point.x + point.y * point.y < 1e-12; }

class Builder {
 public:
  explicit Builder(Index sources) { surface_.sources = sources; }

  Index addVertex(Vector3 point, Index node) {
    const Point at = narrowed(normalized(point));
    return addVertex({at, std::atan2(at[1], at[0]), node});
  }

  Index addMean(std::span<const Index> nodes) {
    if (std::ranges::count(nodes, nodes[0]) == std::ssize(nodes)) return nodes[0];
    surface_.meanParts.insert(surface_.meanParts.end(), nodes.begin(), nodes.end());
    surface_.meanStarts.push_back(surface_.meanParts.size());
    return surface_.nodes() - 1;
  }

  /// Halves the longest bent side until none is left. Whether a side is bent depends on its ends alone, so the
  /// triangle across it is halved at the same place, and no crack opens.
  void addTriangle(Triangle triangle, int depth = 0) {
    int bent = -1;
    double longest = 0;
    for (int side = 0; side < 3 && depth < 40 && midpoints_.size() < kMostMidpoints; ++side) {
      const Vector3 a = point(triangle[side]);
      const Vector3 b = point(triangle[(side + 1) % 3]);
      if (dot(a - b, a - b) <= longest || !isBent(a, b)) continue;
      longest = dot(a - b, a - b);
      bent = side;
    }
    if (bent < 0) return addSmall(triangle);
    std::rotate(triangle.begin(), triangle.begin() + bent, triangle.end());
    const Index middle = midpoint(triangle[0], triangle[1]);
    addTriangle({triangle[0], middle, triangle[2]}, depth + 1);
    addTriangle({middle, triangle[1], triangle[2]}, depth + 1);
  }

  Surface finish(bool isClosed) {
    surface_.isClosed = isClosed;
    return std::move(surface_);
  }

 private:
  Surface::Vertex vertex(Index index) const { return surface_.vertices[index]; }
  Vector3 point(Index index) const { return widened(vertex(index).point); }
  float eastward(Index from, Index to) const {
    const float turn = vertex(to).longitude - vertex(from).longitude;
    return turn > kTurn / 2 ? turn - kTurn : turn < -kTurn / 2 ? turn + kTurn : turn;
  }

  Index addVertex(const Surface::Vertex& added) {
    surface_.vertices.push_back(added);
    return surface_.vertices.size() - 1;
  }

  Index midpoint(Index a, Index b) {
    const auto [known, isNew] = midpoints_.try_emplace(std::uint64_t{std::min(a, b)} << 32 | std::max(a, b));
    if (isNew) known->second = addVertex(point(a) + point(b), addMean(std::array{vertex(a).node, vertex(b).node}));
    return known->second;
  }

  void addSmall(const Triangle& triangle) {
    const auto [a, b, c] = triangle;
    const auto poles = std::ranges::count_if(triangle, [&](Index corner) { return isPole(point(corner)); });
    if (poles > 1) return;
    if (poles == 1) return isPole(point(c)) ? addWedge(a, b, vertex(c)) : addSmall({b, c, a});
    if (!(std::abs(eastward(a, b) + eastward(b, c) + eastward(c, a)) > kTurn / 2)) return addUnwrapped(triangle);
    const Surface::Vertex pole{{0, 0, std::copysign(1.0F, vertex(a).point[2])},
                               0,
                               addMean(std::array{vertex(a).node, vertex(b).node, vertex(c).node})};
    for (int side = 0; side < 3; ++side) addWedge(triangle[side], triangle[(side + 1) % 3], pole);
  }

  /// On the flat map a pole is a line, so a triangle that reaches it is a quadrilateral.
  void addWedge(Index a, Index b, const Surface::Vertex& pole) {
    const Index overA = addVertex({pole.point, vertex(a).longitude, pole.node});
    const Index overB = addVertex({pole.point, vertex(b).longitude, pole.node});
    addUnwrapped({a, b, overB});
    addUnwrapped({a, overB, overA});
  }

  void addUnwrapped(Triangle triangle) {
    const float east =
        std::max({vertex(triangle[0]).longitude, vertex(triangle[1]).longitude, vertex(triangle[2]).longitude});
    for (Index& corner : triangle) {
      const Surface::Vertex west = vertex(corner);
      if (east - west.longitude > kTurn / 2) corner = addVertex({west.point, west.longitude + kTurn, west.node});
    }
    surface_.triangles.push_back(triangle);
  }

  Surface surface_;
  std::unordered_map<std::uint64_t, Index> midpoints_;
};

/// The corners that lie on the edge of the mesh.
std::vector<bool> openCorners(const MeshView& mesh, const Neighbours& neighbours) {
  std::vector<bool> isOpen(mesh.cornerCount());
  mesh.forEachSide([&](Index, Index from, Index to) {
    if (neighbours.across(from, to) == Neighbours::kNone) isOpen[from] = isOpen[to] = true;
  });
  return isOpen;
}

void addFlatCells(Builder& builder, const MeshView& mesh) {
  mesh.forEachCell([&](Index cell, std::span<const Index> ring) {
    if (ring.size() < 3) return;
    const Index first = builder.addVertex(mesh.corner(ring[0]), cell);
    for (const Index corner : ring.subspan(1)) builder.addVertex(mesh.corner(corner), cell);
    for (Index side = 1; side + 1 < ring.size(); ++side) {
      if (ring[side] != ring[side + 1]) builder.addTriangle({first, first + side, first + side + 1});
    }
  });
}

void addBetweenCorners(Builder& builder, const MeshView& mesh) {
  for (Index corner = 0; corner < mesh.cornerCount(); ++corner) builder.addVertex(mesh.corner(corner), corner);
  mesh.forEachCell([&](Index, std::span<const Index> ring) {
    if (ring.size() == 3) builder.addTriangle({ring[0], ring[1], ring[2]});
    if (ring.size() <= 3) return;
    Vector3 sum;
    for (const Index corner : ring) sum += mesh.corner(corner);
    const Index middle = builder.addVertex(sum, builder.addMean(ring));
    for (std::size_t side = 0; side < ring.size(); ++side)
      builder.addTriangle({ring[side], ring[(side + 1) % ring.size()], middle});
  });
}

/// The centres of three cells that meet make a triangle. Any other corner takes the mean of its cells, and a fan.
void addBetweenCells(Builder& builder, const MeshView& mesh, const Neighbours& neighbours,
                     const std::vector<bool>& isOpen) {
  for (Index cell = 0; cell < mesh.cellCount(); ++cell) builder.addVertex(mesh.centre(cell), cell);
  std::vector<Index> vertices(mesh.cornerCount(), Neighbours::kNone);
  const auto vertexAt = [&](Index corner) {
    if (vertices[corner] == Neighbours::kNone)
      vertices[corner] = builder.addVertex(mesh.corner(corner), builder.addMean(neighbours.cellsAt(corner)));
    return vertices[corner];
  };
  mesh.forEachSide([&](Index left, Index from, Index to) {
    const Index right = neighbours.across(from, to);
    const std::span<const Index> cells = neighbours.cellsAt(from);
    if (right == Neighbours::kNone) {
      builder.addTriangle({vertexAt(from), vertexAt(to), left});
    } else if (isOpen[from] || cells.size() != 3) {
      builder.addTriangle({vertexAt(from), right, left});
    } else if (left == cells[0]) {
      builder.addTriangle({right == cells[1] ? cells[2] : cells[1], right, left});
    }
  });
}

}  // namespace

bool isBent(Vector3 a, Vector3 b) {
  constexpr double kLongest = 4 * engine::kDegree;
  constexpr double kShortest = 0.1 * engine::kDegree;
  constexpr double kCosMostLongitude = 0.98;  // 11 degrees.
  const double squared = dot(a - b, a - b);
  if (squared > kLongest * kLongest) return squared < 3.999;  // Opposite points have no one arc between them.
  if (!(squared > kShortest * kShortest) || isPole(a) || isPole(b)) return false;
  return a.x * b.x + a.y * b.y < kCosMostLongitude * std::sqrt((a.x * a.x + a.y * a.y) * (b.x * b.x + b.y * b.y));
}

void Surface::spread(std::span<const float> values, std::vector<Covered>& nodeValues) const {
  nodeValues.resize(nodes());
  std::ranges::transform(values.first(sources), nodeValues.begin(), [](float value) { return Covered::of(value); });
  for (Index node = sources; node < nodes(); ++node) {
    const std::span<const Index> parts = partsOf(node);
    double weighted = 0;
    double cover = 0;
    for (const Index part : parts) {
      weighted += nodeValues[part].weighted;
      cover += nodeValues[part].cover;
    }
    nodeValues[node] = {static_cast<float>(weighted / parts.size()), static_cast<float>(cover / parts.size())};
  }
}

Surface makeSurface(const MeshView& mesh, Shading shading) {
  const Neighbours neighbours(mesh);
  const std::vector<bool> isOpen = openCorners(mesh, neighbours);
  Builder builder(shading == Shading::BetweenCorners ? mesh.cornerCount() : mesh.cellCount());
  if (shading == Shading::FlatCells) addFlatCells(builder, mesh);
  if (shading == Shading::BetweenCorners) addBetweenCorners(builder, mesh);
  if (shading == Shading::BetweenCells) addBetweenCells(builder, mesh, neighbours, isOpen);
  return builder.finish(std::find(isOpen.begin(), isOpen.end(), true) == isOpen.end());
}

Surface makeSphere() {
  Builder builder(1);
  for (int corner = 0; corner < 4; ++corner) builder.addVertex(engine::pointAt(0, 90 * corner + 45), 0);
  const Index north = builder.addVertex({0, 0, 1}, 0);
  const Index south = builder.addVertex({0, 0, -1}, 0);
  for (Index corner = 0; corner < 4; ++corner) {
    builder.addTriangle({corner, (corner + 1) % 4, north});
    builder.addTriangle({(corner + 1) % 4, corner, south});
  }
  return builder.finish(true);
}

std::vector<float> reliefOf(const Surface& surface, std::span<const float> heights) {
  std::vector<Covered> nodes;
  surface.spread(heights, nodes);
  std::vector<double> rises(surface.sources);
  std::vector<double> areas(surface.sources);
  for (const Triangle& triangle : surface.triangles) {
    const auto point = [&](int corner) { return widened(surface.vertices[triangle[corner]].point); };
    const auto node = [&](int corner) { return surface.vertices[triangle[corner]].node; };
    const auto above = [&](int corner) { return nodes[node(corner)].value() - nodes[node(0)].value(); };
    const Vector3 up = normalized(point(0) + point(1) + point(2));
    const Vector3 gradientTimesArea = cross(up, above(2) * (point(1) - point(0)) - above(1) * (point(2) - point(0)));
    const double rise = dot(gradientTimesArea, eastAt(up) - northAt(up));
    for (int corner = 0; corner < 3 && std::isfinite(rise); ++corner) {
      if (node(corner) >= surface.sources) continue;
      rises[node(corner)] += rise;
      areas[node(corner)] += dot(up, cross(point(1) - point(0), point(2) - point(0)));
    }
  }
  // Weighting each slope by its square finds the size of the steep ones, however much flat ground there is.
  double squares = 0;
  double cubes = 0;
  for (Index source = 0; source < surface.sources; ++source) {
    const double slope = rises[source] = areas[source] > 0 ? rises[source] / areas[source] : 0;
    squares += slope * slope;
    cubes += std::abs(slope * slope * slope);
  }
  std::vector<float> light(surface.sources);
  for (Index source = 0; source < surface.sources && cubes > 0; ++source)
    light[source] = static_cast<float>(std::tanh(1.5 * rises[source] * squares / cubes));
  return light;
}

}  // namespace isobar::views
