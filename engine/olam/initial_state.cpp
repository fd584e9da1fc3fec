#include "engine/olam/initial_state.h"

#include <fmt/core.h>

#include <numeric>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/olam/balance.h"

namespace isobar::engine::olam {
namespace {

/// The depth of a case's shallow water.
class Depths {
 public:
  Depths(const Case& setup, const Ground& ground) : setup_(setup), ground_(ground), rise_(kIntervals + 1) {
    if (!setup.balancesSurface) return;
    // g dh/dlat = -u (2 Omega a sin(lat) + u tan(lat)), from the south pole.
    Site site(setup);
    const Planet& planet = setup.planet;
    for (int interval = 0; interval < kIntervals; ++interval) {
      const double latitude = 180 * (interval + 0.5) / kIntervals - 90;
      site.moveTo(pointAt(latitude, 0));
      const double u = site(kEastwardWind);
      const double pull =
          u * (2 * planet.rotation * planet.radius * std::sin(latitude * kDegree) + u * std::tan(latitude * kDegree));
      rise_[interval + 1] = rise_[interval] - pull / planet.gravity * std::numbers::pi / kIntervals;
    }
  }

  double at(Site& site, const Mesh& mesh, std::size_t cell) const {
    const Vector3 centre = mesh.cells[cell].centre;
    site.moveTo(centre);
    const double along = (latitudeOf(centre) + 90) / 180 * kIntervals;
    const int below = std::min(static_cast<int>(along), kIntervals - 1);
    const double depth =
        site(kWaterSurface) + std::lerp(rise_[below], rise_[below + 1], along - below) - ground_.onCells[cell];
    if (depth > 0) return depth;
    throw InputError(fmt::format("{}: the surface is not above the ground at {}.",
                                 setup_.formulas[kWaterSurface]->place(),
                                 placeText(latitudeOf(centre), longitudeOf(centre))));
  }

 private:
  static constexpr int kIntervals = 1 << 14;

  const Case& setup_;
  const Ground& ground_;
  std::vector<double> rise_;
};

/// Calls visit(edge, level, offset into the edge field, density, the case's normal wind) for each level of each edge.
template <class Real, class Visit>
void onEdges(const Mesh& mesh, const Case& setup, const Resolution& resolution, const Real* densityDeparture,
             Visit visit) {
  const std::vector<BalancedLevel> reference = referenceColumn(setup, resolution.grid);
  const std::size_t stride = resolution.stride;
  forEachSite(setup, mesh.edges.size(), [&](Site& site, std::size_t index) {
    const MeshEdge& edge = mesh.edges[index];
    const double eastward = dot(eastAt(edge.middle), edge.normal);
    site.moveTo(edge.middle);
    for (int k = 0; k < resolution.grid.levels(); ++k) {
      const double sum = densityDeparture[edge.cells[0] * stride + k] + densityDeparture[edge.cells[1] * stride + k];
      visit(index, k, index * stride + k, reference[k].density + sum / 2,
            eastward * site(kEastwardWind, resolution.grid.centre(k)));
    }
  });
}

}  // namespace

double relativeError(const std::vector<Squares>& items) {
  const auto total = [&](double Squares::*part) {
    return std::accumulate(items.begin(), items.end(), 0.0,
                           [&](double sum, const Squares& item) { return sum + item.*part; });
  };
  return std::sqrt(total(&Squares::error) / total(total(&Squares::exact) > 0 ? &Squares::exact : &Squares::weight));
}

template <class Real>
std::vector<Real> initialState(const Mesh& mesh, const Case& setup, const Resolution& resolution,
                               const Ground& ground) {
  const Features features = setup.features();
  const VerticalGrid& grid = resolution.grid;
  const std::vector<BalancedLevel> reference = referenceColumn(setup, grid);
  const Depths depths(setup, ground);
  const StateLayout layout(mesh.counts(), resolution.stride, features);
  std::vector<Real> block(layout.values());
  const State<Real> state = layout.in(block.data());

  forEachSite(setup, mesh.cells.size(), [&](Site& site, std::size_t cell) {
    const double depth = setup.isShallowWater() ? depths.at(site, mesh, cell) : 0;
    const auto column = setup.isShallowWater() ? std::vector<BalancedLevel>{{depth, depth}}
                                               : balancedColumn(setup, grid, site, mesh.cells[cell].centre);
    for (int k = 0; k < grid.levels(); ++k) {
      const auto given = [&](int formula) { return site(formula, grid.centre(k), column[k].pressure / 100); };
      const std::size_t offset = cell * resolution.stride + k;
      const double humidity = given(kHumidity);
      state.density[offset] = column[k].density * (1 - humidity) - reference[k].density;
      state.heat[offset] = column[k].heat + column[k].density * given(kWarming) - reference[k].heat;
      if (features.isMoist) state.tracers[kVapour * layout.cellValues + offset] = humidity / (1 - humidity);
      for (int own = 0, tracer = features.isMoist ? kWaterKinds : 0; tracer < features.tracers; ++own, ++tracer)
        state.tracers[tracer * layout.cellValues + offset] = given(kFirstTracer + own);
    }
  });
  onEdges(mesh, setup, resolution, state.density,
          [&](std::size_t, int, std::size_t offset, double density, double wind) {
            state.normalMomentum[offset] = density * wind;
          });
  return block;
}

template <class Real>
std::vector<Squares> windError(const Mesh& mesh, const Case& setup, const Resolution& resolution,
                               const State<const Real>& state) {
  std::vector<Squares> edges(mesh.edges.size());
  onEdges(mesh, setup, resolution, state.density,
          [&](std::size_t edge, int level, std::size_t offset, double density, double wind) {
            const double mass =
                mesh.edges[edge].length * mesh.edges[edge].distance * resolution.grid.thickness(level) * density;
            edges[edge].add(state.normalMomentum[offset] / density, wind, mass);
          });
  edges.resize(mesh.owned.edges);
  return edges;
}

template <class Real>
std::vector<Squares> depthError(const Mesh& mesh, const Case& setup, const Resolution& resolution,
                                const State<const Real>& state) {
  const double reference = referenceColumn(setup, resolution.grid).front().density;
  const Ground ground = groundOf(setup, mesh);
  const Depths depths(setup, ground);
  std::vector<Squares> cells(mesh.owned.cells);
  forEachSite(setup, cells.size(), [&](Site& site, std::size_t cell) {
    cells[cell].add(reference + state.density[cell * resolution.stride], depths.at(site, mesh, cell),
                    mesh.cells[cell].area);
  });
  return cells;
}

template std::vector<float> initialState(const Mesh&, const Case&, const Resolution&, const Ground&);
template std::vector<double> initialState(const Mesh&, const Case&, const Resolution&, const Ground&);
template std::vector<Squares> windError(const Mesh&, const Case&, const Resolution&, const State<const float>&);
template std::vector<Squares> windError(const Mesh&, const Case&, const Resolution&, const State<const double>&);
template std::vector<Squares> depthError(const Mesh&, const Case&, const Resolution&, const State<const float>&);
template std::vector<Squares> depthError(const Mesh&, const Case&, const Resolution&, const State<const double>&);

}  // namespace isobar::engine::olam
