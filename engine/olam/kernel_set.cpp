#include "engine/olam/kernel_set.h"

namespace isobar::engine::olam {
namespace {

struct Description {
  const char* name;
  std::int64_t MeshCounts::*items;
  /// Values read once and written once for each cell and level. A cell has three edges and two corners to its name.
  int valuesMoved;
  const char* summary;
};

constexpr std::array<Description, kKernelCount> kDescriptions{{
    {"divergence", &MeshCounts::cells, 3 + 1, "Horizontal divergence of momentum, for the damping."},
    {"vorticity", &MeshCounts::corners, 4 + 2, "Circulation around each corner, for the damping."},
    {"cellLaplacian", &MeshCounts::cells, 1 + 1, "Laplacian of the divergence; it runs twice a step."},
    {"cornerLaplacian", &MeshCounts::corners, 2 + 2, "Laplacian of the vorticity; it runs twice a step."},
    {"damping", &MeshCounts::edges, 8 + 3, "Damps grid-scale divergence and vorticity, and waves under the lid."},
    {"winds", &MeshCounts::cells, 6 + 4, "Rebuilds each cell's wind vector from its edges, once a stage."},
    {"gradients", &MeshCounts::cells, 4 + 8, "Horizontal gradients of wind and potential temperature, once a stage."},
    {"columnSolve", &MeshCounts::cells, 20 + 7, "Transport and the implicit vertical solve, once a stage."},
    {"edgeMomentum", &MeshCounts::edges, 10 + 3, "Pressure gradient and new momentum on each edge, once a stage."},
    {"summary", &MeshCounts::cells, 2, "Mass, surface pressure and fastest updraught of each column."},
    {"sampleField", &MeshCounts::cells, 0, "One level of the field on show."},
}};

constexpr std::array<std::pair<const char*, const char*>, kKernelCount> kSources{
    {{"operators.h", "divergenceOnCell"},
     {"operators.h", "vorticityOnCorner"},
     {"operators.h", "laplacian"},
     {"operators.h", "laplacian"},
     {"momentum.h", "dampingTendency"},
     {"operators.h", "windOnCell"},
     {"operators.h", "gradientOnCell"},
     {"column.h", "advanceExplicitly"},
     {"momentum.h", "normalMomentumTendency"},
     {"diagnostics.h", "summariseColumn"},
     {"diagnostics.h", "sampleColumn"}}};

int paddedTo(int levels, int lanes) { return (levels + lanes - 1) / lanes * lanes; }

}  // namespace

Packing choosePacking(const Device& device, int levels, int realBytes, int vectorBytes) {
  if (device.backend == Backend::Cuda) return {kCudaPackBytes, paddedTo(levels, 32 / realBytes)};  // Whole sectors.
  int bytes = vectorBytes > 0 ? std::min(vectorBytes, cpuVectorBytes()) : cpuVectorBytes();
  const bool wastesHalf = paddedTo(levels, 64 / realBytes) >= 2 * paddedTo(levels, 32 / realBytes);
  if (vectorBytes == 0 && bytes == 64 && wastesHalf) bytes = 32;
  return {bytes, paddedTo(levels, bytes / realBytes)};
}

template <class Real>
std::array<const Kernel*, kKernelCount> addKernels(Executor& executor, MeshCounts owned, int levels, Packing packing) {
  std::array<const Kernel*, kKernelCount> kernels{};
  for (int id = 0; id < kKernelCount; ++id) {
    const Description& description = kDescriptions[id];
    const auto items = description.items;
    KernelSpec spec;
    spec.name = description.name;
    spec.summary = description.summary;
    spec.itemName = items == &MeshCounts::cells   ? "cell columns"
                    : items == &MeshCounts::edges ? "edge columns"
                                                  : "corner columns";
    spec.items = owned.*items;
    spec.bytes = 1.0 * description.valuesMoved * sizeof(Real) * owned.cells * levels;
    spec.tunable = id < kSummary;
    spec.sourceFile = std::string("engine/olam/") + kSources[id].first;
    spec.sourceSymbol = kSources[id].second;
    if (executor.isGpu()) {
#if ISOBAR_HAS_CUDA
      describeCudaKernel<Real>(static_cast<KernelId>(id), packing.stride, spec);
#endif
    } else {
      spec.defaultShape.x = 256;
      spec.tile = forVectorWidth(packing.packBytes, [](auto bytes) { return cpuKernels<Real, bytes>(); })[id];
      spec.scratchBytes = sizeof(Real) * kCpuColumnGroup * kCpuScratchRows * packing.stride;
    }
    kernels[id] = &executor.addKernel(std::move(spec));
  }
  return kernels;
}

template std::array<const Kernel*, kKernelCount> addKernels<float>(Executor&, MeshCounts, int, Packing);
template std::array<const Kernel*, kKernelCount> addKernels<double>(Executor&, MeshCounts, int, Packing);

}  // namespace isobar::engine::olam
