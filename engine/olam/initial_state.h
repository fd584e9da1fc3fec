#pragma once

#include <vector>

#include "engine/olam/ground.h"
#include "engine/olam/profiles.h"
#include "engine/olam/state_layout.h"

namespace isobar::engine::olam {

/// The case on the mesh, with every column in the model's own balance. Throws InputError for impossible values.
template <class Real>
std::vector<Real> initialState(const Mesh& mesh, const Case& setup, const Resolution& resolution, const Ground& ground);

/// Sums of squares, kept by item so that their total does not depend on the threads or the ranks.
struct Squares {
  double error = 0;
  double exact = 0;
  double weight = 0;

  void add(double actual, double wanted, double share) {
    error += share * (actual - wanted) * (actual - wanted);
    exact += share * wanted * wanted;
    weight += share;
  }
};

/// The L2 norm of the error over that of the exact values; or, where those are all zero, its root mean square.
double relativeError(const std::vector<Squares>& items);

/// On each owned edge, a state's normal wind against the case's initial one, weighted by mass.
template <class Real>
std::vector<Squares> windError(const Mesh& mesh, const Case& setup, const Resolution& resolution,
                               const State<const Real>& state);

/// The same for the depth of shallow water in each owned cell, weighted by area.
template <class Real>
std::vector<Squares> depthError(const Mesh& mesh, const Case& setup, const Resolution& resolution,
                                const State<const Real>& state);

}  // namespace isobar::engine::olam
