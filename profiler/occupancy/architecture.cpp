#include "profiler/occupancy/architecture.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "engine/core/error.h"

namespace isobar::profiler {
namespace {

constexpr std::size_t kKiB = 1024;
constexpr bool kUnconfirmed = false;  // Of the number of SFUs.

// docs/occupancy.md gives the sources of both tables.
constexpr auto kNvidia = std::to_array<Architecture>({
    {1, 0, 24, 8, 8192, 256, 2, 124, 16 * kKiB, 512, "G80", {1, 8, 2, kUnconfirmed}},
    {1, 3, 32, 8, 16384, 512, 2, 124, 16 * kKiB, 512, "GT200", {1, 8, 2, kUnconfirmed, 1}},
    {2, 0, 48, 8, 32768, 64, 2, 63, 48 * kKiB, 128, "Fermi", {2, 32, 4}},
    {3, 5, 64, 16, 65536, 256, 4, 255, 48 * kKiB, 256, "Kepler", {4, 192, 32, kUnconfirmed}},
    {5, 2, 64, 32, 65536, 256, 4, 255, 96 * kKiB, 256, "Maxwell", {4, 128, 32, kUnconfirmed}, Doubt::RegistersPerBlock},
    {6, 1, 64, 32, 65536, 256, 4, 255, 96 * kKiB, 256, "Pascal", {4, 128, 32}},
    {7, 0, 64, 32, 65536, 256, 4, 255, 96 * kKiB, 256, "Volta", {4, 64, 16}},
    {7, 5, 32, 16, 65536, 256, 4, 255, 64 * kKiB, 256, "Turing", {4, 64, 16}},
    {8, 0, 64, 32, 65536, 256, 4, 255, 164 * kKiB, 128, "Ampere", {4, 64, 16}},
    {8, 6, 48, 16, 65536, 256, 4, 255, 100 * kKiB, 128, "Ampere", {4, 128, 16}},
    {8, 9, 48, 24, 65536, 256, 4, 255, 100 * kKiB, 128, "Ada", {4, 128, 16}},
    {9, 0, 64, 32, 65536, 256, 4, 255, 228 * kKiB, 128, "Hopper", {4, 128, 16}},
    {10, 0, 64, 32, 65536, 256, 4, 255, 228 * kKiB, 128, "Blackwell", {4, 128, 16, kUnconfirmed}},
    {12,
     0,
     48,
     24,
     65536,
     256,
     4,
     255,
     100 * kKiB,
     128,
     "Blackwell",
     {4, 128, 16, kUnconfirmed},
     Doubt::BlocksAndShared},
});

/// A family as AMD states it: for one SIMD, and for one lane of it.
struct AmdFamily {
  std::string_view family;
  std::array<std::string_view, 4> keys;
  int waveSize;
  int wavesPerSimd;
  int vgprsPerLane;
  int vgprUnit;
  int vgprsPerThread;
  std::size_t ldsKiB;
  int multiWaveGroups;
};

constexpr Architecture fromAmd(const AmdFamily& amd) {
  constexpr int kSimds = 4;
  return {.warps = kSimds * amd.wavesPerSimd,
          .blocks = amd.multiWaveGroups,
          .registers = kSimds * amd.waveSize * amd.vgprsPerLane,
          .registerUnit = amd.waveSize * amd.vgprUnit,
          .warpGranularity = kSimds,  // A wave's registers lie in one SIMD, so the four files' remainders are lost.
          .registersPerThread = amd.vgprsPerThread,
          .sharedBytes = amd.ldsKiB * kKiB,
          .sharedUnit = 512,
          .family = amd.family,
          .units = {.simds = kSimds},
          .doubt = Doubt::SharedUnit,
          .vendor = Vendor::Amd,
          .warpSize = amd.waveSize,
          .isWorkgroupProcessor = amd.family.starts_with("RDNA"),
          .keys = amd.keys};
}

constexpr std::array kAmd{
    fromAmd({"GCN 3-5", {"gcn", "gcn3", "gcn4", "gcn5"}, 64, 10, 256, 4, 256, 64, 16}),
    fromAmd({"CDNA1", {"cdna1", "gfx908"}, 64, 10, 256, 4, 256, 64, 16}),
    fromAmd({"CDNA2", {"cdna2", "gfx90a"}, 64, 8, 512, 8, 512, 64, 16}),
    fromAmd({"CDNA3", {"cdna3", "gfx942"}, 64, 8, 512, 8, 512, 64, 16}),
    fromAmd({"RDNA1", {"rdna1"}, 32, 20, 1024, 8, 256, 128, 32}),
    fromAmd({"RDNA2", {"rdna2"}, 32, 16, 1024, 16, 256, 128, 32}),
    fromAmd({"RDNA3", {"rdna3", "gfx1100", "gfx1101"}, 32, 16, 1536, 24, 256, 128, 32}),
    fromAmd({"RDNA3 gfx1102", {"gfx1102"}, 32, 16, 1024, 16, 256, 128, 32}),
};

bool answersTo(const Architecture& sm, std::string_view name) {
  const auto matches = [name](std::string_view key) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return !key.empty() && std::ranges::equal(name, key, {}, lower, lower);
  };
  if (matches(sm.name()) || matches(sm.family)) return true;
  if (sm.isAmd()) return std::ranges::any_of(sm.keys, matches);
  const std::string digits = std::to_string(10 * sm.major + sm.minor);
  return matches(digits) || matches("sm_" + digits);
}

}  // namespace

std::string Architecture::name() const { return isAmd() ? std::string(keys[0]) : fmt::format("{}.{}", major, minor); }

std::string Architecture::title() const {
  return isAmd() ? std::string(family) : fmt::format("compute capability {} ({})", name(), family);
}

std::size_t Architecture::sharedBytesPerBlock() const {
  if (isAmd()) return 64 * kKiB;
  // Before Volta, one block could not have more than 48 KiB however much the multiprocessor had.
  return major < 7 ? std::min(sharedBytes, 48 * kKiB) : sharedBytes - reservedSharedBytes();
}

std::span<const Architecture> architectures() { return kNvidia; }

std::span<const Architecture> amdArchitectures() { return kAmd; }

const Architecture& architecture(std::string_view name) {
  std::vector<std::string> known;
  for (const auto table : {architectures(), amdArchitectures()}) {
    for (const Architecture& sm : table) {
      if (answersTo(sm, name)) return sm;
      known.push_back(sm.isAmd() ? sm.name() : fmt::format("{} ({})", sm.name(), sm.family));
    }
  }
  throw engine::InputError(
      fmt::format("Architecture '{}' is not known; choose one of {}.", name, fmt::join(known, ", ")));
}

}  // namespace isobar::profiler
