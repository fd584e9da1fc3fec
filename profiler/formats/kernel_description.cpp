#include "profiler/formats/kernel_description.h"

#include <set>

#include "engine/core/error.h"
#include "profiler/occupancy/occupancy.h"

namespace isobar::profiler {
namespace {

const Architecture* knownArchitecture(const Gpu* gpu) {
  try {
    return gpu && !gpu->architecture.empty() ? &architecture(gpu->architecture) : nullptr;
  } catch (const engine::InputError&) {
    return nullptr;
  }
}

wire::ShapeOption optionAt(const wire::EventType& launch, int x, const Architecture* sm) {
  wire::ShapeOption option;
  *option.mutable_shape() = launch.shape();
  option.mutable_shape()->set_x(x);
  option.set_blocks(x == launch.shape().x() ? launch.blocks() : (launch.blocks() * launch.shape().x() + x - 1) / x);
  option.set_shared_bytes(launch.shared_bytes());
  if (!sm) return option;
  const LaunchResources resources{x * launch.shape().y(), launch.registers(), launch.shared_bytes()};
  if (refusalOf(*sm, resources)) {
    if (x != launch.shape().x()) option.set_refusal("such a block does not fit on a multiprocessor");
    return option;
  }
  const Occupancy occupancy = theoreticalOccupancy(*sm, resources);
  option.set_occupancy(occupancy.fraction);
  option.set_blocks_per_sm(occupancy.blocksPerSm);
  option.set_limited_by(std::string(limiterName(occupancy.limiter)));
  return option;
}

}  // namespace

wire::KernelInfo describeLaunch(const wire::EventType& launch, const Gpu* gpu) {
  const int threads = launch.shape().x() * launch.shape().y();
  const Architecture* sm = launch.registers() > 0 && threads > 0 ? knownArchitecture(gpu) : nullptr;
  wire::KernelInfo info;
  info.set_name(launch.name());
  info.set_registers(launch.registers());
  *info.mutable_current() = optionAt(launch, launch.shape().x(), sm);
  if (!sm) return info;
  std::set<int> widths{launch.shape().x()};
  const int stride = std::max(1, sm->warpSize / launch.shape().y());
  for (int x = stride; x * launch.shape().y() <= sm->threadsPerBlock(); x += stride) widths.insert(x);
  for (const int x : widths) *info.add_along_x() = optionAt(launch, x, sm);
  return info;
}

}  // namespace isobar::profiler
