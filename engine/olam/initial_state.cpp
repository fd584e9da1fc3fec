#include "engine/olam/initial_state.h"

#include "engine/olam/balance.h"

namespace isobar::engine::olam {
namespace {

/// A case's air at each level.
class Atmosphere {
 public:
  Atmosphere(const Case& setup, const Resolution& resolution)
      : reference(referenceColumn(setup, resolution.grid)), stride_(resolution.stride) {
    for (int k = 0; k < resolution.grid.levels(); ++k) layers.push_back(setup.layerAt(resolution.grid.centre(k)));
  }

  /// Calls visit(level, offset into the edge field, density, the case's normal wind) for each level of an edge.
  template <class Real, class Visit>
  void onEdge(const Mesh& mesh, std::size_t index, const Real* densityDeparture, Visit visit) const {
    const MeshEdge& edge = mesh.edges[index];
    const double eastward = dot(eastAt(edge.middle), edge.normal);
    for (std::size_t k = 0; k < layers.size(); ++k) {
      const double sum = densityDeparture[edge.cells[0] * stride_ + k] + densityDeparture[edge.cells[1] * stride_ + k];
      visit(k, index * stride_ + k, reference[k].density + sum / 2, eastward * layers[k](edge.middle).zonalWind);
    }
  }

  std::vector<Layer> layers;
  std::vector<BalancedLevel> reference;

 private:
  std::size_t stride_;
};

}  // namespace

template <class Real>
std::vector<Real> initialState(const Mesh& mesh, const Case& setup, const Resolution& resolution) {
  const Atmosphere atmosphere(setup, resolution);
  const StateLayout layout(mesh.counts(), resolution.stride);
  std::vector<Real> block(layout.values());
  const State<Real> state = layout.in(block.data());

#pragma omp parallel for
  for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell) {
    const Vector3 centre = mesh.cells[cell].centre;
    std::vector<Air> air;
    air.reserve(atmosphere.layers.size());
    for (const Layer& layer : atmosphere.layers) air.push_back(layer(centre));
    const auto column = balancedColumn(setup, resolution.grid, air, std::hypot(centre.x, centre.y));
    for (std::size_t k = 0; k < column.size(); ++k) {
      state.density[cell * resolution.stride + k] = column[k].density - atmosphere.reference[k].density;
      state.heat[cell * resolution.stride + k] = column[k].heat - atmosphere.reference[k].heat;
    }
  }
#pragma omp parallel for
  for (std::size_t edge = 0; edge < mesh.edges.size(); ++edge) {
    atmosphere.onEdge(mesh, edge, state.density, [&](std::size_t, std::size_t offset, double density, double wind) {
      state.normalMomentum[offset] = density * wind;
    });
  }
  return block;
}

template <class Real>
double windError(const Mesh& mesh, const Case& setup, const Resolution& resolution, const State<const Real>& state) {
  const Atmosphere atmosphere(setup, resolution);
  double error = 0;
  double exact = 0;
  double total = 0;
#pragma omp parallel for reduction(+ : error, exact, total)
  for (std::int64_t edge = 0; edge < mesh.owned.edges; ++edge) {
    const double area = mesh.edges[edge].length * mesh.edges[edge].distance;
    atmosphere.onEdge(mesh, edge, state.density, [&](int level, std::size_t offset, double density, double wind) {
      const double mass = area * resolution.grid.thickness(level) * density;
      error += mass * std::pow(state.normalMomentum[offset] / density - wind, 2);
      exact += mass * wind * wind;
      total += mass;
    });
  }
  return std::sqrt(error / (exact > 0 ? exact : total));
}

template std::vector<float> initialState(const Mesh&, const Case&, const Resolution&);
template std::vector<double> initialState(const Mesh&, const Case&, const Resolution&);
template double windError(const Mesh&, const Case&, const Resolution&, const State<const float>&);
template double windError(const Mesh&, const Case&, const Resolution&, const State<const double>&);

}  // namespace isobar::engine::olam
