#pragma once

#include <vector>

#include "engine/olam/ground.h"
#include "engine/olam/profiles.h"
#include "engine/olam/state_layout.h"

namespace isobar::engine::olam {

/// The case on the mesh, with every column in the model's own balance. Throws InputError for impossible values.
template <class Real>
std::vector<Real> initialState(const Mesh& mesh, const Case& setup, const Resolution& resolution, const Ground& ground);

/// The L2 norm of the difference between a state's normal wind and the case's initial one, over the norm of the
/// latter; both are weighted by mass. For a case at rest, the root-mean-square wind in m/s.
template <class Real>
double windError(const Mesh& mesh, const Case& setup, const Resolution& resolution, const State<const Real>& state);

/// The same for the depth of shallow water, weighted by area.
template <class Real>
double depthError(const Mesh& mesh, const Case& setup, const Resolution& resolution, const State<const Real>& state);

}  // namespace isobar::engine::olam
