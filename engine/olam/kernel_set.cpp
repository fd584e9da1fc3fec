#include "engine/olam/kernel_set.h"
#include "engine/core/vector_width.h"

namespace isobar::engine::olam {
namespace {

struct Description {
  const char* name;
  std::int64_t MeshCounts::*items;
  /// Values read once and written once for each cell and level. A cell has three edges and two corners to its name.
  int valuesMoved;
  const char* summary;
  const char* sourceFile;
  const char* sourceSymbol;
};

constexpr auto kCells = &MeshCounts::cells;
constexpr auto kEdges = &MeshCounts::edges;
constexpr auto kCorners = &MeshCounts::corners;

constexpr std::array<Description, kKernelCount> kDescriptions{{
    {"divergence", kCells, 3 + 1, "Horizontal divergence of momentum, for the damping.", "operators.h",
     "divergenceOnCell"},
    {"vorticity", kCorners, 4 + 2, "Circulation around each corner, for the damping.", "operators.h",
     "vorticityOnCorner"},
    {"cellLaplacian", kCells, 1 + 1, "Laplacian of the divergence; it runs twice a step.", "operators.h", "laplacian"},
    {"cornerLaplacian", kCorners, 2 + 2, "Laplacian of the vorticity; it runs twice a step.", "operators.h",
     "laplacian"},
    {"damping", kEdges, 8 + 3, "Damps grid-scale divergence and vorticity, and waves under the lid.", "momentum.h",
     "dampingTendency"},
    {"winds", kCells, 6 + 4, "Rebuilds each cell's wind vector from its edges, once a stage.", "operators.h",
     "windOnCell"},
    {"gradients", kCells, 4 + 8, "Horizontal gradients of wind and potential temperature, once a stage.", "operators.h",
     "gradientOnCell"},
    {"sideFluxes", kCells, 19 + 13, "Transport through the sides: the first phase of the column solve.", "column.h",
     "advanceExplicitly"},
    {"assembly", kCells, 7 + 4, "Each column's tridiagonal system for the new vertical momentum.", "column.h",
     "assemble"},
    {"tridiagonal", kCells, 4 + 2, "Thomas's algorithm, down each column and back.", "column.h", "solveColumns"},
    {"topFluxes", kCells, 4 + 3, "Transport of the wind through the tops.", "column.h", "transportVertically"},
    {"cellUpdate", kCells, 14 + 7, "New density, heat and pressure, and the force on each cell.", "column.h", "finish"},
    {"columnSolve", kCells, 20 + 7, "Transport and the implicit vertical solve, once a stage.", "column.h",
     "advanceExplicitly"},
    {"edgeMomentum", kEdges, 10 + 3, "Pressure gradient and new momentum on each edge, once a stage.", "momentum.h",
     "normalMomentumTendency"},
    {"forcing", kCells, 2 + 2, "Held and Suarez's heating and surface friction.", "held_suarez.h", "relaxClimate"},
    {"rainfall", kCells, 1, "Lets rain fall through each column and gathers it on the ground.", "kessler.h",
     "letRainFall"},
    {"microphysics", kCells, 5 + 5, "Condensation, evaporation and the turning of cloud to rain.", "kessler.h",
     "changePhases"},
    {"tracerProfile", kCells, 9 + 5, "A tracer's gradient, and its value half a step on; once a tracer.", "tracers.h",
     "profileTracer"},
    {"tracerLimits", kCells, 10 + 2, "How much of its flux corrections each cell's bounds allow; once a tracer.",
     "tracers.h", "limitTracer"},
    {"tracerUpdate", kCells, 12 + 1, "Moves a tracer by its limited fluxes; once a tracer.", "tracers.h",
     "advanceTracer"},
    {"fastColumns", kCells, 1, "Finishes the tracers of columns whose air crosses a whole level in a step.",
     "tracers.h", "finishFastColumn"},
    {"summary", kCells, 6, "Mass, energy, surface pressure and fastest winds of each column.", "column_summary.h",
     "summariseColumn"},
    {"sampleField", kCells, 0, "The field on show.", "diagnostics.h", "sampleColumn"},
}};

bool isNeeded(int id, Features features, Method method) {
  if (isPhase(id) || id == kColumnSolve) return isPhase(id) == (method.solve == Solve::InPhases);
  if (id == kForcing) return features.isForced;
  if (id == kRainfall || id == kMicrophysics) return features.isMoist;
  return id < kTracerProfile || id > kFastColumns || features.tracers > 0;
}

bool needsFullBuild(int id, Features features) {
  if (id == kDamping) return features.isForced;
  if (id == kColumnSolve) return features.isShaved || features.isMoist || features.isForced;
  if (id == kEdgeMomentum) return features.isShaved || features.isMoist || features.hasBed;
  return features.isShaved;
}

bool isReadByNeighbours(int id) {
  return id < kDamping || id == kWinds || id == kGradients || (id >= kCellUpdate && id <= kEdgeMomentum)
         || id == kTracerProfile || id == kTracerLimits;
}

int paddedTo(int levels, int lanes) { return (levels + lanes - 1) / lanes * lanes; }

}  // namespace

Packing choosePacking(const Device& device, int levels, int realBytes, int vectorBytes) {
  if (levels == 1) return {kCudaPackBytes, kCudaPackBytes / realBytes};  // The narrowest pack of any back end.
  if (device.backend == Backend::Cuda) return {kCudaPackBytes, paddedTo(levels, 32 / realBytes)};  // Whole sectors.
  int bytes = vectorBytes > 0 ? std::min(vectorBytes, cpuVectorBytes()) : cpuVectorBytes();
  const bool wastesHalf = paddedTo(levels, 64 / realBytes) >= 2 * paddedTo(levels, 32 / realBytes);
  if (vectorBytes == 0 && bytes == 64 && wastesHalf) bytes = 32;
  return {bytes, paddedTo(levels, bytes / realBytes)};
}

template <class Real>
KernelSet addKernels(Executor& executor, MeshCounts owned, MeshCounts interior, int levels, Packing packing,
                     Features features, Method method) {
  const auto specOf = [&](int id, std::int64_t count) {
    const bool full = needsFullBuild(id, features);
    const Description& description = kDescriptions[id];
    const auto items = description.items;
    KernelSpec spec;
    spec.name = description.name;
    spec.summary = description.summary;
    spec.itemName = items == kCells ? "cell columns" : items == kEdges ? "edge columns" : "corner columns";
    spec.items = count;
    const bool spillsScratch = id == kColumnSolve && method.solve == Solve::Fused && executor.isGpu();
    spec.bytes = (description.valuesMoved + (spillsScratch ? 10.0 : 0)) * sizeof(Real) * owned.cells * levels;
    if (count < owned.*items) spec.bytes *= static_cast<double>(count) / static_cast<double>(owned.*items);
    spec.tunable = id < kSummary;
    spec.sourceFile = std::string("engine/olam/") + description.sourceFile;
    spec.sourceSymbol = description.sourceSymbol;
    if (executor.isGpu()) {
#if ISOBAR_HAS_CUDA
      describeCudaKernel<Real>(static_cast<KernelId>(id), full, packing.stride, method,
                               1.0 * owned.cells / executor.device().units, spec);
#endif
    } else {
      spec.defaultShape.x = 256;
      spec.tile = forVectorWidth(packing.packBytes,
                                 [&](auto bytes) { return cpuKernels<Real, bytes>(full, packing.stride); })[id];
      spec.scratchBytes = sizeof(Real) * kCpuColumnGroup * kColumnRows * packing.stride;
    }
    return spec;
  };

  KernelSet kernels;
  for (int id = 0; id < kKernelCount; ++id) {
    if (!isNeeded(id, features, method)) continue;
    const auto items = kDescriptions[id].items;
    const std::int64_t rim = isReadByNeighbours(id) ? owned.*items - interior.*items : 0;
    kernels.main[id] = &executor.addKernel(specOf(id, owned.*items - rim));
    if (rim == 0) continue;
    KernelSpec spec = specOf(id, rim);
    spec.name += "Rim";
    spec.tunable = false;
    kernels.rims[id] = &executor.addKernel(std::move(spec));
  }
  return kernels;
}

template KernelSet addKernels<float>(Executor&, MeshCounts, MeshCounts, int, Packing, Features, Method);
template KernelSet addKernels<double>(Executor&, MeshCounts, MeshCounts, int, Packing, Features, Method);

}  // namespace isobar::engine::olam
