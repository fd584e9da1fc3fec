#pragma once

#include "engine/olam/case.h"
#include "engine/olam/method.h"
#include "engine/workload/workload.h"

namespace isobar::engine::olam {

struct ModelOptions {
  Case setup;
  int nxp = setup.nxp;
  int levels = setup.levels;
  double stepSeconds = 0;     ///< 0 takes stableStepSeconds.
  int vectorBytes = 0;        ///< Limits the CPU's vector width; 0 for the best.
  Settings::Values settings;  ///< Those that ask for this case again.
  Method method;
  std::string variant;  ///< Its name, unless it is the default.
};

/// The model. Throws InputError, at once, if it needs more memory than is free.
template <class Real>
std::unique_ptr<Workload> makeModel(Executor& executor, const ModelOptions& options);

/// The longest step that the case allows on a mesh, rounded down so that whole steps make six hours.
double stableStepSeconds(const Case& setup, double shortestDistanceMetres);

}  // namespace isobar::engine::olam
