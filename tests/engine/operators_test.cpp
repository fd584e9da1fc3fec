// Each discrete operator against its exact value on a smooth field, as the mesh is refined.

#include "engine/olam/operators.h"

#include <gtest/gtest.h>

#include <random>

#include "engine/olam/mesh_tables.h"
#include "tests/support/model_run.h"

namespace isobar::engine::olam {
namespace {

using P = Pack<double, 2>;
constexpr int kLevels = 8;
constexpr Levels<P> kLowest{0, kLevels};

// A spherical harmonic of degree 3, whose Laplacian on the unit sphere is -12 times itself.
double harmonic(Vector3 p) { return p.x * p.y * p.z + 0.3 * p.x * (p.x * p.x - 3 * p.y * p.y); }
Vector3 harmonicGradient(Vector3 p) {
  const Vector3 inSpace{p.y * p.z + 0.9 * (p.x * p.x - p.y * p.y), p.x * p.z - 1.8 * p.x * p.y, p.x * p.y};
  return inSpace - dot(inSpace, p) * p;
}
Vector3 swirl(Vector3 p) { return cross(p, harmonicGradient(p)); }

/// The model's tables on the host, and fields to apply its formulas to.
struct Bench {
  explicit Bench(int nxp, int levels = kLevels)
      : mesh(icosahedralMesh(nxp)),
        resolution{VerticalGrid(levels, setup.lid), levels, 1},
        tables(*executor, mesh, setup, resolution, groundOf(setup, mesh)),
        zeros(mesh.cells.size() * levels) {}

  template <class Item, class Value>
  static std::vector<double> lowestLevel(const std::vector<Item>& items, Value value) {
    std::vector<double> field(items.size() * kLevels);
    for (std::size_t i = 0; i < items.size(); ++i) field[i * kLevels] = value(items[i]);
    return field;
  }

  State<double> flowing(Vector3 (*wind)(Vector3)) {
    const double density = view().profiles[kDensity * kLevels];
    momentum = lowestLevel(mesh.edges, [&](const MeshEdge& e) { return density * dot(wind(e.middle), e.normal); });
    return {zeros.data(), zeros.data(), zeros.data(), momentum.data()};
  }

  const MeshView<double>& view() const { return tables.view(); }

  Case setup = olam::loadCase("steady-jet");
  double radius = setup.planet.radius;
  std::unique_ptr<Executor> executor = Executor::create(chooseDevice("serial"));
  Mesh mesh;
  Resolution resolution;
  MeshTables<double> tables;
  std::vector<double> zeros;
  std::vector<double> momentum;
};

template <class Error>
double rootMeanSquare(std::int64_t count, Error error) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += std::pow(error(i), 2);
  return std::sqrt(sum / static_cast<double>(count));
}

struct Errors {
  double everywhere;
  double awayFromPentagons;
};

/// Root-mean-square errors over cells or corners.
template <class Item, class Error>
Errors errorsOver(const std::vector<Item>& items, Vector3 Item::*place, Error error) {
  const std::vector<Vector3> pentagons = icosahedralTriangulation(1).vertices;
  std::vector<int> far;
  for (int i = 0; i < std::ssize(items); ++i) {
    if (std::ranges::all_of(pentagons, [&](Vector3 p) { return angleBetween(p, items[i].*place) > 15; }))
      far.push_back(i);
  }
  return {rootMeanSquare(std::ssize(items), error),
          rootMeanSquare(std::ssize(far), [&](int i) { return error(far[i]); })};
}

/// An operator has its formal order where the mesh varies smoothly. Around a pentagon the cells keep their skew at
/// every size, which costs the Laplacian an order there, and so half an order over the whole sphere.
void expectOrder(double order, const std::function<Errors(Bench&)>& errors) {
  Bench coarseMesh(24);
  Bench fineMesh(48);
  const Errors coarse = errors(coarseMesh);
  const Errors fine = errors(fineMesh);
  const double smooth = std::log2(coarse.awayFromPentagons / fine.awayFromPentagons);
  const double overall = std::log2(coarse.everywhere / fine.everywhere);
  std::printf("order %.2f away from pentagons, %.2f overall; error at NXP 48 %.1e\n", smooth, overall, fine.everywhere);
  EXPECT_GT(smooth, order - 0.05);
  EXPECT_GT(overall, order - 0.5);
  EXPECT_LT(fine.everywhere, 0.02);  // The exact values are of order one.
}

TEST(Operators, DivergenceIsSecondOrder) {
  expectOrder(2, [](Bench& b) {
    const State<double> state = b.flowing(harmonicGradient);
    const double scale =
        b.radius / (b.view().profiles[kDensity * kLevels] * b.view().profiles[kInverseScale * kLevels]);
    return errorsOver(b.mesh.cells, &MeshCell::centre, [&](int cell) {
      return scale * divergenceOnCell(b.view(), kLowest, state.normalMomentum, cell)[0]
             + 12 * harmonic(b.mesh.cells[cell].centre);
    });
  });
}

TEST(Operators, VorticityOnTrianglesIsFirstOrder) {
  expectOrder(1, [](Bench& b) {
    const State<double> state = b.flowing(swirl);
    return errorsOver(b.mesh.corners, &MeshCorner::position, [&](int corner) {
      return b.radius * vorticityOnCorner(b.view(), kLowest, state, corner)[0] / 12
             + harmonic(b.mesh.corners[corner].position);
    });
  });
}

TEST(Operators, PerotWindIsSecondOrder) {
  expectOrder(2, [](Bench& b) {
    const State<double> state = b.flowing(swirl);
    return errorsOver(b.mesh.cells, &MeshCell::centre, [&](int cell) {
      const Triple<P> wind = windOnCell(b.view(), kLowest, state, cell);
      return norm(Vector3{wind.axis[0][0], wind.axis[1][0], wind.axis[2][0]} - swirl(b.mesh.cells[cell].centre));
    });
  });
}

TEST(Operators, GradientAndSideValuesAreSecondOrder) {
  const auto carried = [](Bench& b) {
    std::vector<double> field(b.mesh.cells.size() * kCarriedColumns * kLevels);
    for (int cell = 0; cell < b.mesh.owned.cells; ++cell)
      field[valueOf(cell, 0) * kLevels] = harmonic(b.mesh.cells[cell].centre);
    for (int cell = 0; cell < b.mesh.owned.cells; ++cell) {
      const Pair<P> gradient = gradientOnCell<kCarriedColumns>(b.view(), kLowest, field.data(), cell);
      kLowest.store(field.data(), slopeOf(cell, 0, 0), gradient.x);
      kLowest.store(field.data(), slopeOf(cell, 0, 1), gradient.y);
    }
    return field;
  };
  expectOrder(2, [&](Bench& b) {
    const std::vector<double> field = carried(b);
    return errorsOver(b.mesh.cells, &MeshCell::centre, [&](int cell) {
      const Vector3 p = b.mesh.cells[cell].centre;
      const Vector3 gradient =
          field[slopeOf(cell, 0, 0) * kLevels] * eastAt(p) + field[slopeOf(cell, 0, 1) * kLevels] * northAt(p);
      return norm(b.radius * gradient - harmonicGradient(p));
    });
  });
  expectOrder(2, [&](Bench& b) {
    const std::vector<double> field = carried(b);
    return errorsOver(b.mesh.cells, &MeshCell::centre, [&](int cell) {
      const FluxSide<double>& side = b.view().fluxSides[cell * kSideSlots + cell % 5];
      return extrapolated(kLowest, field.data(), side.neighbour, 0, side.otherOffset)[0]
             - harmonic(b.mesh.edges[side.edge].middle);
    });
  });
}

TEST(Operators, CellLaplacianIsSecondOrder) {
  expectOrder(2, [](Bench& b) {
    const auto field = Bench::lowestLevel(b.mesh.cells, [](const MeshCell& cell) { return harmonic(cell.centre); });
    return errorsOver(b.mesh.cells, &MeshCell::centre, [&](int cell) {
      return laplacian<kSideSlots>(b.view(), kLowest, field.data(), cell)[0] / meanCellArea(b.mesh)
             + 12 * field[cell * kLevels];
    });
  });
}

TEST(Operators, CornerLaplacianIsFirstOrder) {
  expectOrder(1, [](Bench& b) {
    const auto field = Bench::lowestLevel(b.mesh.corners, [](const MeshCorner& c) { return harmonic(c.position); });
    return errorsOver(b.mesh.corners, &MeshCorner::position, [&](int corner) {
      return laplacian<3>(b.view(), kLowest, field.data(), corner)[0] / (12 * meanCellArea(b.mesh))
             + field[corner * kLevels];
    });
  });
}

TEST(Operators, AGradientHasNoVorticity) {
  Bench b(7);
  std::mt19937 random(1);
  std::vector<double> potential(b.mesh.cells.size());
  std::ranges::generate(potential, [&] { return std::normal_distribution()(random); });
  auto momentum = Bench::lowestLevel(
      b.mesh.edges, [&](const MeshEdge& e) { return (potential[e.cells[1]] - potential[e.cells[0]]) / e.distance; });
  const State<double> state{b.zeros.data(), b.zeros.data(), b.zeros.data(), momentum.data()};
  for (int corner = 0; corner < b.mesh.owned.corners; ++corner) {
    ASSERT_NEAR(b.radius * vorticityOnCorner(b.view(), kLowest, state, corner)[0], 0, 1e-11);
  }
}

TEST(Operators, VerticalFaceValuesAreThirdOrderBothWays) {
  for (const double upward : {1.0, -1.0}) {
    const auto error = [upward](int levels) {
      const Bench b(2, levels);
      const VerticalGrid& grid = b.resolution.grid;
      constexpr double kScale = 9000;
      std::vector<double> means(levels);
      for (int k = 0; k < levels; ++k) {
        means[k] = kScale * (std::sin(grid.top(k) / kScale) - std::sin(grid.bottom(k) / kScale)) / grid.thickness(k);
      }
      return rootMeanSquare(levels - 3, [&](int i) {
        const int face = i + 1;  // The end levels have straight lines.
        const P values = valuesOnTop(b.view(), Levels<P>{face / 2 * 2, levels}, means.data(), 0).upwind(upward);
        return values[face % 2] - std::cos(grid.top(face) / kScale);
      });
    };
    EXPECT_NEAR(std::log2(error(64) / error(128)), 3, 0.1);
  }
}

TEST(Operators, RelativePowerKeepsItsAccuracyNearZero) {
  for (const float x : {1e-9F, -3e-5F, 0.2F, -0.7F, 9.0F}) {
    const double exact = std::expm1(double{1.4F} * std::log1p(double{x}));
    EXPECT_NEAR(relativePower(Pack<float, 4>(x), 1.4F)[3] / exact, 1, 5e-7);
  }
}

}  // namespace
}  // namespace isobar::engine::olam
