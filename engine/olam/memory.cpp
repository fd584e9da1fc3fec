#include "engine/olam/memory.h"

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/olam/initial_state.h"
#include "engine/olam/mesh_tables.h"

namespace isobar::engine::olam {
namespace {

struct Bytes {
  double device;
  double host;
};

template <class Real>
Bytes bytesNeeded(bool isGpu, int nxp, int stride) {
  const MeshCounts counts = icosahedralCounts(nxp);
  const double state = 1.0 * sizeof(Real) * StateLayout(counts, stride).values();
  const double mesh =
      counts.cells * sizeof(MeshCell) + counts.edges * sizeof(MeshEdge) + counts.corners * sizeof(MeshCorner);
  // Four states: the step's, the stage's, and two that a live run saves, its first and its latest.
  const double device = 4 * state + sizeof(Real) * workValues(counts, stride) + MeshTables<Real>::bytesFor(counts);
  return isGpu ? Bytes{device, mesh + state} : Bytes{0, mesh + device};
}

}  // namespace

std::size_t workValues(MeshCounts counts, int stride) {
  return ((kCarriedColumns + kForceColumns) * counts.cells + counts.edges) * stride;
}

template <class Real>
void requireMemory(const Executor& executor, int nxp, int levels, int stride) {
  const Bytes free{static_cast<double>(executor.freeBytes()), static_cast<double>(freeHostBytes())};
  const auto fits = [&](int size) {
    const Bytes needed = bytesNeeded<Real>(executor.isGpu(), size, stride);
    return needed.device <= free.device && needed.host <= free.host;
  };
  if (fits(nxp)) return;
  int largest = nxp;
  while (largest > 1 && !fits(largest)) --largest;
  const Bytes needed = bytesNeeded<Real>(executor.isGpu(), nxp, stride);
  const bool onGpu = needed.device > free.device;
  throw MemoryError(fmt::format("NXP {} with {} levels needs {} of {} memory and {} is free; {}.", nxp, levels,
                                bytesText(onGpu ? needed.device : needed.host), onGpu ? "GPU" : "main",
                                bytesText(onGpu ? free.device : free.host),
                                largest > 1 ? fmt::format("the largest that fits is NXP {}", largest) : "no size fits"),
                    std::max(needed.device - free.device, needed.host - free.host));
}

template void requireMemory<float>(const Executor&, int, int, int);
template void requireMemory<double>(const Executor&, int, int, int);

}  // namespace isobar::engine::olam
