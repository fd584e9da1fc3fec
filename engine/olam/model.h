#pragma once

#include "engine/olam/case.h"
#include "engine/workload/workload.h"

namespace isobar::engine::olam {

struct ModelOptions {
  Case setup;
  int nxp = 33;
  int levels = 30;
  double stepSeconds = 0;  ///< 0 takes stableStepSeconds.
  int vectorBytes = 0;     ///< Limits the CPU's vector width; 0 for the best.
};

/// The dry dynamical core. Throws InputError, at once, if it needs more memory than is free.
template <class Real>
std::unique_ptr<Workload> makeModel(Executor& executor, const ModelOptions& options);

/// The longest step that sound waves allow on a mesh, rounded down so that whole steps make six hours.
double stableStepSeconds(double shortestDistanceMetres);

}  // namespace isobar::engine::olam
