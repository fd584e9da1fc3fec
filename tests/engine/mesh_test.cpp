#include "engine/mesh/mesh.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "engine/core/error.h"
#include "tests/support/scratch.h"

namespace isobar::engine {
namespace {

class MeshOfSize : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(, MeshOfSize, testing::Values(2, 3, 7, 16, 33, 67, 131));

TEST_P(MeshOfSize, HasTwelvePentagonsAndCoversTheSphere) {
  const int nxp = GetParam();
  const Mesh mesh = icosahedralMesh(nxp);
  EXPECT_EQ(mesh.owned.cells, 10 * nxp * nxp + 2);
  EXPECT_EQ(mesh.owned.edges, 30 * nxp * nxp);
  EXPECT_EQ(mesh.owned.corners, 20 * nxp * nxp);
  EXPECT_EQ(std::ranges::count(mesh.cells, 5, &MeshCell::sides), 12);
  EXPECT_EQ(std::ranges::count(mesh.cells, 6, &MeshCell::sides), mesh.owned.cells - 12);

  double cells = 0;
  double triangles = 0;
  for (const MeshCell& cell : mesh.cells) cells += cell.area;
  for (const MeshCorner& corner : mesh.corners) triangles += corner.area;
  const double chordError = 0.35 / (nxp * nxp);  // Flat facets fall short of the sphere at second order.
  EXPECT_NEAR(cells / (4 * std::numbers::pi), 1, chordError);
  EXPECT_NEAR(triangles / (4 * std::numbers::pi), 1, chordError);
}

TEST_P(MeshOfSize, TablesAgreeWithEachOther) {
  const Mesh mesh = icosahedralMesh(GetParam());
  for (int index = 0; index < mesh.owned.cells; ++index) {
    const MeshCell& cell = mesh.cells[index];
    for (int side = 0; side < cell.sides; ++side) {
      const MeshEdge& edge = mesh.edges[cell.edges[side]];
      const int end = mesh.outwardSign(index, cell.edges[side]) > 0 ? 1 : 0;
      ASSERT_EQ(edge.cells[1 - end], index);
      ASSERT_EQ(edge.cells[end], cell.neighbours[side]);
      ASSERT_EQ(edge.corners[end], cell.corners[side]);
      const Vector3 corner = mesh.corners[cell.corners[side]].position;
      const Vector3 next = mesh.corners[cell.corners[(side + 1) % cell.sides]].position;
      ASSERT_GT(dot(cross(corner, next), cell.centre), 0) << "corners run anticlockwise";
      ASSERT_NEAR(norm(corner - cell.centre), norm(corner - mesh.cells[cell.neighbours[side]].centre), 1e-12);
    }
  }
}

TEST_P(MeshOfSize, SpringsEvenOutTheCells) {
  const auto [small, large] = std::ranges::minmax(icosahedralMesh(GetParam()).cells, {}, &MeshCell::area);
  EXPECT_GT(small.area / large.area, 0.85);  // Plain bisection gives about 0.73.
}

TEST(Mesh, MostNeighboursAreNearInMemory) {
  const Mesh mesh = icosahedralMesh(64);
  const auto near =
      std::ranges::count_if(mesh.edges, [](const MeshEdge& edge) { return edge.cells[1] - edge.cells[0] <= 32; });
  EXPECT_GT(near, 0.75 * mesh.owned.edges);  // Row by row, it would be about half.
}

TEST(Mesh, RefusesATriangulationThatIsNotWellCentred) {
  Triangulation bent = icosahedralTriangulation(4);
  const auto [a, b, c] = bent.triangles[40];
  bent.vertices[a] = normalized(0.1 * bent.vertices[a] + 0.45 * (bent.vertices[b] + bent.vertices[c]));
  EXPECT_THAT([&] { voronoiMesh(bent); }, tests::throwsSaying<RunError>("does not cross its dual"));
}

}  // namespace
}  // namespace isobar::engine
