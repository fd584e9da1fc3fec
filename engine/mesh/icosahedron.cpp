#include <map>

#include "engine/mesh/spring_face.h"
#include "engine/mesh/triangulation.h"

namespace isobar::engine {
namespace {

Triangulation icosahedron() {
  Triangulation solid{.vertices = {{0, 0, 1}, {0, 0, -1}}};
  const double ringLatitude = std::atan(0.5) / kDegree;
  const auto upper = [](int k) { return 2 + 2 * (k % 5); };
  const auto lower = [](int k) { return 3 + 2 * (k % 5); };
  for (int k = 0; k < 5; ++k) {
    solid.vertices.push_back(pointAt(ringLatitude, 72 * k));
    solid.vertices.push_back(pointAt(-ringLatitude, 72 * k + 36));
    solid.triangles.push_back({0, upper(k), upper(k + 1)});
    solid.triangles.push_back({upper(k), lower(k), upper(k + 1)});
    solid.triangles.push_back({lower(k), lower(k + 1), upper(k + 1)});
    solid.triangles.push_back({1, lower(k + 1), lower(k)});
  }
  return solid;
}

/// Builds the fine triangulation face by face, giving a point on an edge of the solid one number in both faces.
class Subdivision {
 public:
  explicit Subdivision(int nxp) : nxp_(nxp), pattern_(cornersOf(solid_.triangles[0]), nxp) {
    fine_.vertices = solid_.vertices;
    fine_.vertices.reserve(10 * nxp * nxp + 2);
    fine_.triangles.reserve(20 * nxp * nxp);
  }

  Triangulation build() && {
    for (const auto& face : solid_.triangles) addFace(face);
    return std::move(fine_);
  }

 private:
  using Face = std::array<int, 3>;

  std::array<Vector3, 3> cornersOf(const Face& face) const {
    return {solid_.vertices[face[0]], solid_.vertices[face[1]], solid_.vertices[face[2]]};
  }

  /// The pattern's point, carried to `face` by the rotation that takes corner to corner.
  int addVertex(const Face& face, int i, int j) {
    const auto from = cornersOf(solid_.triangles[0]);
    const auto to = cornersOf(face);
    Vector3 point;
    for (int k = 0; k < 3; ++k) point += dot(pattern_.at(i, j), cross(from[(k + 1) % 3], from[(k + 2) % 3])) * to[k];
    fine_.vertices.push_back(normalized(point));
    return static_cast<int>(fine_.vertices.size()) - 1;
  }

  int vertex(const Face& face, int i, int j) {
    const std::array weights{nxp_ - i - j, i, j};
    for (int k = 0; k < 3; ++k) {
      if (weights[k] == nxp_) return face[k];
    }
    for (int k = 0; k < 3; ++k) {
      if (weights[k] != 0) continue;
      int a = (k + 1) % 3;
      int b = (k + 2) % 3;
      if (face[a] > face[b]) std::swap(a, b);
      const auto [entry, isNew] = onEdges_.try_emplace({face[a], face[b], weights[a]});
      if (isNew) entry->second = addVertex(face, i, j);
      return entry->second;
    }
    return addVertex(face, i, j);
  }

  void addFace(const Face& face) {
    std::vector<int> previous;
    for (int i = 0; i <= nxp_; ++i) {
      std::vector<int> row(nxp_ + 1 - i);
      for (int j = 0; i + j <= nxp_; ++j) {
        row[j] = vertex(face, i, j);
        if (i > 0) fine_.triangles.push_back({previous[j], row[j], previous[j + 1]});
        if (i > 0 && j > 0) fine_.triangles.push_back({previous[j], row[j - 1], row[j]});
      }
      previous = std::move(row);
    }
  }

  int nxp_;
  Triangulation solid_ = icosahedron();
  SpringFace pattern_;
  Triangulation fine_;
  std::map<std::array<int, 3>, int> onEdges_;  // (lower corner, higher corner, the lower's weight) to vertex.
};

}  // namespace

Triangulation icosahedralTriangulation(int nxp) { return Subdivision(nxp).build(); }

}  // namespace isobar::engine
