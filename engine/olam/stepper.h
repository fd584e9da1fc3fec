#pragma once

#include <optional>

#include "engine/exec/halo.h"
#include "engine/olam/domain.h"
#include "engine/olam/kernel_set.h"
#include "engine/olam/view.h"

namespace isobar::engine::olam {

/// The launches of a step, and on several ranks the halo exchanges between them. A kernel whose results the neighbours
/// need does its rim first, and its interior while the rim's values travel.
template <class Real>
class Stepper {
 public:
  Stepper(Executor& executor, const Domain& domain, int levels, Packing packing, Features features, Method method);

  /// `between` holds the state from stage to stage.
  void step(StageView<Real> view, const State<Real>& between, double stepSeconds);
  /// On every owned item. Does nothing for a kernel that the case has no need of.
  void launch(KernelId id, StageView<Real>& view);

 private:
  void launch(const Kernel* kernel, std::int64_t first, StageView<Real>& view);
  void launchAndShare(KernelId id, StageView<Real>& view, std::optional<Halo>& halo,
                      std::initializer_list<Strip> strips);
  /// Some of each item's columns, from the one at `first`.
  Strip strip(Real* first, int columns = 1, int columnsInItem = 1) const;
  Strip carriedStrip(const StageView<Real>& view, Index column, int columns) const;

  void computeDamping(StageView<Real>& view);
  void advanceStage(StageView<Real>& view);
  void moveTracers(StageView<Real>& view);

  Executor& executor_;
  int stride_;
  int tracers_;
  KernelSet kernels_;
  std::optional<Halo> cells_;
  std::optional<Halo> edges_;
  std::optional<Halo> corners_;
};

}  // namespace isobar::engine::olam
