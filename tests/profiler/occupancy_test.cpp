#include "profiler/occupancy/occupancy.h"

#include <random>

#if ISOBAR_HAS_CUDA
#include <cuda_occupancy.h>
#endif

#include "engine/core/error.h"
#include "tests/support/scratch.h"

namespace isobar::profiler {
namespace {

void expectOccupancy(const char* name, LaunchResources launch, int blocks, double fraction, Limiter limiter) {
  const Occupancy result = theoreticalOccupancy(architecture(name), launch);
  EXPECT_EQ(result.blocksPerSm, blocks);
  EXPECT_DOUBLE_EQ(result.fraction, fraction);
  EXPECT_EQ(result.limiter, limiter);
}

TEST(Occupancy, WorkedExamples) {
  expectOccupancy("9.0", {256, 32, 0}, 8, 1, Limiter::Warps);
  expectOccupancy("sm_90", {256, 40, 0}, 6, 0.75, Limiter::Registers);
  expectOccupancy("90", {32, 16, 0}, 32, 0.5, Limiter::Blocks);
  expectOccupancy("8.6", {128, 32, 49152}, 2, 8.0 / 48, Limiter::SharedMemory);
  // On G80, one more register costs a third of the threads.
  expectOccupancy("1.0", {256, 10, 0}, 3, 1, Limiter::Warps);
  expectOccupancy("1.0", {256, 11, 0}, 2, 2.0 / 3, Limiter::Registers);
  expectOccupancy("2.0", {192, 20, 0}, 8, 1, Limiter::Warps);
}

TEST(Occupancy, AnImpossibleLaunchNamesTheLimit) {
  const auto calculating = [](const char* name, LaunchResources launch) {
    return [=] { theoreticalOccupancy(architecture(name), launch); };
  };
  using engine::InputError;
  EXPECT_THAT(calculating("9.0", {1025, 32, 0}), tests::throwsSaying<InputError>("1 to 1024 threads, not 1025"));
  EXPECT_THAT(calculating("9.0", {1024, 128, 0}), tests::throwsSaying<InputError>("65536 registers"));
  EXPECT_THAT(calculating("9.0", {32, 32, 240000}), tests::throwsSaying<InputError>("at most 232448 bytes"));
  EXPECT_THAT(calculating("4.2", {32, 32, 0}), tests::throwsSaying<InputError>("choose one of 1.0"));
}

#if ISOBAR_HAS_CUDA
int blocksByNvidia(const Architecture& sm, const LaunchResources& launch) {
  cudaOccDeviceProp device;
  device.computeMajor = sm.major;
  device.computeMinor = sm.minor;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = 32 * sm.warps;
  device.regsPerBlock = device.regsPerMultiprocessor = sm.registers;
  device.warpSize = 32;
  device.numSms = 1;
  device.sharedMemPerBlock = 49152;
  device.sharedMemPerMultiprocessor = sm.sharedBytes;
  device.reservedSharedMemPerBlock = sm.reservedSharedBytes();
  device.sharedMemPerBlockOptin = sm.major >= 7 ? sm.sharedBytes - sm.reservedSharedBytes() : 49152;
  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = 1024;
  function.numRegs = launch.registers;
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  function.maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  EXPECT_EQ(
      cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, launch.threads, launch.sharedBytes),
      CUDA_OCC_SUCCESS);
  return result.activeBlocksPerMultiprocessor;
}

TEST(Occupancy, EqualsNvidiasCalculatorOnRandomLaunches) {
  std::mt19937 random(11);
  for (const Architecture& sm : architectures()) {
    for (int trial = 0; sm.major >= 3 && trial < 3000; ++trial) {
      const LaunchResources launch{1 + static_cast<int>(random() % 1024),
                                   static_cast<int>(random() % (trial % 2 ? 256 : 64)),
                                   random() % (std::size_t{1} << random() % 19)};
      int ours = 0;
      try {
        ours = theoreticalOccupancy(sm, launch).blocksPerSm;
      } catch (const engine::InputError&) {
        ours = 0;
      }
      ASSERT_EQ(ours, blocksByNvidia(sm, launch)) << sm.name() << ": " << launch.threads << " threads, "
                                                  << launch.registers << " registers, " << launch.sharedBytes << " B";
    }
  }
}
#endif

}  // namespace
}  // namespace isobar::profiler
