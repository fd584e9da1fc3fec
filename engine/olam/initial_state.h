#pragma once

#include <vector>

#include "engine/mesh/mesh.h"
#include "engine/olam/profiles.h"
#include "engine/olam/view.h"

namespace isobar::engine::olam {

/// Where each prognostic variable lies in the one block of memory that holds a state.
struct StateLayout {
  std::size_t cellValues;
  std::size_t edgeValues;

  StateLayout(MeshCounts counts, int stride) : cellValues(counts.cells * stride), edgeValues(counts.edges * stride) {}

  std::size_t values() const { return 3 * cellValues + edgeValues; }

  template <class Real>
  State<Real> in(Real* block) const {
    return {block, block + cellValues, block + 2 * cellValues, block + 3 * cellValues};
  }
};

/// The case on the mesh, with every column in the model's own balance.
template <class Real>
std::vector<Real> initialState(const Mesh& mesh, const Case& setup, const Resolution& resolution);

/// The L2 norm of the difference between a state's normal wind and the case's initial one, over the norm of the
/// latter; both are weighted by mass. For a case at rest, the root-mean-square wind in m/s.
template <class Real>
double windError(const Mesh& mesh, const Case& setup, const Resolution& resolution, const State<const Real>& state);

}  // namespace isobar::engine::olam
