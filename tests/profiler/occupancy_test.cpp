#include "profiler/occupancy/occupancy.h"

#include <algorithm>
#include <random>

#if ISOBAR_HAS_CUDA
#include <cuda_occupancy.h>
#endif

#include "engine/core/error.h"
#include "tests/support/scratch.h"

namespace isobar::profiler {
namespace {

void expectOccupancy(const char* name, LaunchResources launch, int blocks, double fraction, Limiter limiter) {
  SCOPED_TRACE(testing::Message() << name << ", " << launch.threads << " threads, " << launch.registers
                                  << " registers");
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

TEST(Occupancy, G80AndGT200GiveRegistersToWholeBlocks) {
  // 3 warps count as 4: 4 x 32 x 10 = 1280, and 8192 / 1280 = 6.4. Three warps' worth would let 8 in.
  expectOccupancy("1.0", {96, 10, 0}, 6, 18.0 / 24, Limiter::Registers);
  // 3100 bytes become 3584, and 16384 / 3584 = 4.6. Unrounded, 5 would fit.
  expectOccupancy("1.0", {64, 8, 3100}, 4, 8.0 / 24, Limiter::SharedMemory);
  // 6 x 32 x 17 = 3264 becomes 3584, and 16384 / 3584 = 4.6. Unrounded, 5 would fit.
  expectOccupancy("1.3", {192, 17, 0}, 4, 24.0 / 32, Limiter::Registers);
  // 32 / 2 = 16 by warps and 16384 / 1024 = 16 by registers, but there are 8 slots.
  expectOccupancy("1.3", {64, 16, 0}, 8, 16.0 / 32, Limiter::Blocks);
}

TEST(Occupancy, FermiGivesRegistersToPairsOfWarps) {
  // 32 x 21 = 672 becomes 704; 32768 / 704 = 46 warps, or 5 blocks of 8. Unrounded, 6 would fit.
  expectOccupancy("2.0", {256, 21, 0}, 5, 40.0 / 48, Limiter::Registers);
  // 32 x 25 = 800 becomes 832; 32768 / 832 = 39 warps, so 38 in pairs: one short of 3 blocks of 13.
  expectOccupancy("2.0", {416, 25, 0}, 2, 26.0 / 48, Limiter::Registers);
  // 9800 bytes become 9856, and 49152 / 9856 = 4.99.
  expectOccupancy("2.0", {128, 16, 9800}, 4, 16.0 / 48, Limiter::SharedMemory);
}

TEST(Occupancy, WorkedExamplesOfGcnAndCdna) {
  // 25 VGPRs become 28; 256 / 28 = 9 waves a SIMD, so 36, or 9 groups of 4.
  expectOccupancy("gcn", {256, 25, 0}, 9, 36.0 / 40, Limiter::Registers);
  // 256 / 84 = 3 waves a SIMD: the accumulators do not add to the file.
  expectOccupancy("cdna1", {256, 84, 0}, 3, 12.0 / 40, Limiter::Registers);
  // 100 become 104; 512 / 104 = 4 waves a SIMD. One pooled file would hold 19 waves, not 16.
  expectOccupancy("cdna2", {64, 100, 0}, 16, 16.0 / 32, Limiter::Registers);
  // 13000 bytes become 13312, and 65536 / 13312 = 4.9.
  expectOccupancy("cdna3", {256, 32, 13000}, 4, 16.0 / 32, Limiter::SharedMemory);
  // A wave may take a SIMD's whole file.
  expectOccupancy("cdna3", {256, 512, 0}, 1, 4.0 / 32, Limiter::Registers);
}

TEST(Occupancy, WorkedExamplesOfRdna) {
  // 65 VGPRs become 72; 1024 / 72 = 14 waves a SIMD, so 56, or 7 groups of 8.
  expectOccupancy("rdna1", {256, 65, 0}, 7, 56.0 / 80, Limiter::Registers);
  // 65 become 80; 1024 / 80 = 12 a SIMD, so 48.
  expectOccupancy("rdna2", {256, 65, 0}, 6, 48.0 / 64, Limiter::Registers);
  // 97 become 120; 1536 / 120 = 12 a SIMD.
  expectOccupancy("rdna3", {256, 97, 0}, 6, 48.0 / 64, Limiter::Registers);
  // In the smaller file 97 become 112; 1024 / 112 = 9 a SIMD, so 36, or 4 groups of 8.
  expectOccupancy("gfx1102", {256, 97, 0}, 4, 32.0 / 64, Limiter::Registers);
  // A group can address half of the 128 KiB.
  expectOccupancy("rdna3", {256, 32, 65536}, 2, 16.0 / 64, Limiter::SharedMemory);
}

TEST(Occupancy, AmdCapsOnlyGroupsOfSeveralWaves) {
  expectOccupancy("gcn", {64, 16, 0}, 40, 1, Limiter::Warps);
  expectOccupancy("gcn", {65, 16, 0}, 16, 32.0 / 40, Limiter::Blocks);
  expectOccupancy("rdna1", {32, 16, 0}, 80, 1, Limiter::Warps);
  expectOccupancy("rdna1", {33, 16, 0}, 32, 64.0 / 80, Limiter::Blocks);
}

TEST(Occupancy, EachResourceHasItsOwnLimit) {
  using testing::FieldsAre;
  // 7 warps. 32 x 33 = 1056 registers become 1280, for 51 warps, so 48. 5000 + 1024 bytes become 6144.
  const Occupancy result = theoreticalOccupancy(architecture("9.0"), {200, 33, 5000});
  EXPECT_THAT(result.use(Limiter::Warps), FieldsAre(64, 7, 7, 9));
  EXPECT_THAT(result.use(Limiter::Registers), FieldsAre(65536, 6600, 7 * 1280, 6));
  EXPECT_THAT(result.use(Limiter::SharedMemory), FieldsAre(233472, 5000, 6144, 38));
  EXPECT_THAT(result.use(Limiter::Blocks), FieldsAre(32, 1, 1, 32));
  const Occupancy bare = theoreticalOccupancy(architecture("7.5"), {32, 0, 0});
  EXPECT_EQ(bare.use(Limiter::Registers).blocks, std::nullopt);
  EXPECT_EQ(bare.use(Limiter::SharedMemory).blocks, std::nullopt);
}

TEST(Occupancy, GenerationsAnswerToTheirNamesInAnyCase) {
  const std::vector<std::pair<const char*, const char*>> names{
      {"g80", "1.0"},   {"GT200", "1.3"},   {"FERMI", "2.0"}, {"Ampere", "8.0"},    {"blackwell", "10.0"},
      {"SM_86", "8.6"}, {"CDNA3", "cdna3"}, {"gcn5", "gcn"},  {"GFX1101", "rdna3"}, {"gfx1102", "gfx1102"}};
  for (const auto& [given, name] : names) EXPECT_EQ(architecture(given).name(), name);
  for (const char* unknown : {"", "0", "0.0", "sm_0", "rdna"}) EXPECT_THROW(architecture(unknown), engine::InputError);
}

TEST(Occupancy, VendorsAreListedApart) {
  // A CUDA device is matched against the first list by its compute capability, which AMD's rows lack.
  EXPECT_TRUE(std::ranges::none_of(architectures(), &Architecture::isAmd));
  EXPECT_TRUE(std::ranges::all_of(amdArchitectures(), &Architecture::isAmd));
}

TEST(Occupancy, AnImpossibleLaunchNamesTheLimit) {
  const auto calculating = [](const char* name, LaunchResources launch) {
    return [=] { theoreticalOccupancy(architecture(name), launch); };
  };
  using engine::InputError;
  EXPECT_THAT(calculating("9.0", {1025, 32, 0}), tests::throwsSaying<InputError>("1 to 1024 threads, not 1025"));
  EXPECT_THAT(calculating("9.0", {1024, 128, 0}), tests::throwsSaying<InputError>("65536 registers"));
  EXPECT_THAT(calculating("9.0", {32, 32, 240000}), tests::throwsSaying<InputError>("at most 232448 bytes"));
  EXPECT_THAT(calculating("G80", {513, 8, 0}), tests::throwsSaying<InputError>("1 to 512 threads, not 513"));
  EXPECT_THAT(calculating("Fermi", {32, 64, 0}), tests::throwsSaying<InputError>("0 to 63 registers, not 64"));
  EXPECT_THAT(calculating("rdna3", {32, 32, 65537}), tests::throwsSaying<InputError>("at most 65536 bytes of LDS"));
  EXPECT_THAT(calculating("gcn", {1024, 65, 0}), tests::throwsSaying<InputError>("65 VGPRs each does not fit"));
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
