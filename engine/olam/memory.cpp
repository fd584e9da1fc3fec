#include "engine/olam/memory.h"

#include <fmt/core.h>

#include <utility>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/exec/ranks.h"
#include "engine/olam/mesh_tables.h"
#include "engine/olam/state_layout.h"

namespace isobar::engine::olam {
namespace {

struct Bytes {
  double device;
  double host;
};

template <class Real>
Bytes bytesNeeded(const Executor& executor, const ModelOptions& options, int nxp, int stride) {
  const bool isGpu = executor.isGpu();
  const Case& setup = options.setup;
  const MeshCounts counts = refinedCounts(nxp, setup.regions);
  const StateLayout layout(counts, stride, setup.features());
  const double state = 1.0 * sizeof(Real) * layout.values();
  const double mesh =
      counts.cells * sizeof(MeshCell) + counts.edges * sizeof(MeshEdge) + counts.corners * sizeof(MeshCorner);
  // Four states: the step's, the stage's, and two that a live run saves, its first and its latest.
  const double device = 4 * state + sizeof(Real) * (layout.workValues() + layout.scratchValues(options.method, isGpu))
                        + MeshTables<Real>::bytesFor(counts, stride, setup.features().isShaved);
  // While it sets up, each rank of a host holds the whole mesh.
  const double share = executor.ranks() ? 1.0 / executor.ranks()->count() : 1;
  const double onHost = executor.ranks() ? executor.ranks()->localCount() : 1;
  return isGpu ? Bytes{share * device, onHost * (mesh + share * state)} : Bytes{0, onHost * (mesh + share * device)};
}

}  // namespace

template <class Real>
void requireMemory(const Executor& executor, const ModelOptions& options, int stride) {
  const int nxp = options.nxp;
  const Bytes free{static_cast<double>(executor.freeBytes()), static_cast<double>(freeHostBytes())};
  const auto fits = [&](int size) {
    const Bytes needed = bytesNeeded<Real>(executor, options, size, stride);
    return needed.device <= free.device && needed.host <= free.host;
  };
  if (fits(nxp)) return;
  int largest = nxp;
  for (int tooLarge = std::exchange(largest, 1); tooLarge - largest > 1;) {
    const int middle = (largest + tooLarge) / 2;
    (fits(middle) ? largest : tooLarge) = middle;
  }
  const Bytes needed = bytesNeeded<Real>(executor, options, nxp, stride);
  const bool onGpu = needed.device > free.device;
  throw MemoryError(fmt::format("NXP {}{} with {} level{} needs {} of {} memory and {} is free; {}.", nxp,
                                options.setup.regions.empty() ? "" : ", refined,", options.levels,
                                options.levels == 1 ? "" : "s", bytesText(onGpu ? needed.device : needed.host),
                                onGpu ? "GPU" : "main", bytesText(onGpu ? free.device : free.host),
                                largest > 1 ? fmt::format("the largest that fits is NXP {}", largest) : "no size fits"),
                    std::max(needed.device - free.device, needed.host - free.host));
}

template void requireMemory<float>(const Executor&, const ModelOptions&, int);
template void requireMemory<double>(const Executor&, const ModelOptions&, int);

}  // namespace isobar::engine::olam
