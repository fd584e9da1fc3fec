#pragma once

#include "engine/mesh/mesh.h"
#include "engine/olam/features.h"
#include "engine/olam/kernel_code.h"
#include "engine/olam/view.h"

namespace isobar::engine::olam {

/// Where each variable lies in the one block of memory that holds a state.
struct StateLayout {
  std::size_t cellValues;
  std::size_t edgeValues;
  std::size_t tracerValues;
  std::size_t rainValues;
  std::size_t physicsFields;

  StateLayout(MeshCounts counts, int stride, Features features)
      : cellValues(counts.cells * stride),
        edgeValues(counts.edges * stride),
        tracerValues(features.tracers * cellValues),
        rainValues(features.isMoist ? counts.cells : 0),
        physicsFields((features.isMoist || features.isForced) + features.isMoist + features.isForced) {}

  /// The leading part, which is all that the Runge-Kutta stages keep a second copy of.
  std::size_t dynamicValues() const { return 3 * cellValues + edgeValues; }
  std::size_t values() const { return dynamicValues() + tracerValues + 2 * rainValues; }
  /// Of the block of work arrays: what a step derives from the state.
  std::size_t workValues() const { return (kCarriedColumns + kForceColumns + physicsFields) * cellValues + edgeValues; }

  /// Of the columns' scratch, for a variant that keeps it in main memory.
  std::size_t scratchValues(Method method, bool isGpu) const {
    return method.solve == Solve::InPhases || (method.solve == Solve::Fused && isGpu) ? kColumnRows * cellValues : 0;
  }

  template <class Real>
  State<Real> dynamicsIn(Real* block) const {
    return {block, block + cellValues, block + 2 * cellValues, block + 3 * cellValues};
  }

  template <class Real>
  State<Real> in(Real* block) const {
    State<Real> state = dynamicsIn(block);
    state.tracers = block + dynamicValues();
    state.fallenRain = state.tracers + tracerValues;
    state.rainRate = state.fallenRain + rainValues;
    return state;
  }
};

}  // namespace isobar::engine::olam
