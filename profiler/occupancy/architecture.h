#pragma once

// The limits of one multiprocessor, for each generation of GPU. AMD's parts go by NVIDIA's names: a wave is a warp,
// a workgroup a block, a VGPR a register, LDS shared memory, and a CU or workgroup processor a multiprocessor.

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace isobar::profiler {

enum class Vendor { Nvidia, Amd };

/// What executes a multiprocessor's instructions. A count is 0 where the sources give none.
struct ExecutionUnits {
  int schedulers = 0;
  int cores = 0;  ///< FP32.
  int sfus = 0;
  bool areSfusConfirmed = true;
  int fp64Units = 0;
  int simds = 0;
};

/// A limit that the sources do not settle.
enum class Doubt {
  None,
  RegistersPerBlock,  ///< One block may be held to half of the register file.
  BlocksAndShared,    ///< One source gives 32 blocks and 128 KB.
  SharedUnit,
};

struct Architecture {
  int major = 0;  ///< With `minor`, the compute capability; 0.0 for AMD.
  int minor = 0;
  int warps = 0;
  int blocks = 0;           ///< On AMD, only blocks of several warps count against this.
  int registers = 0;        ///< Of 32 bits, over all lanes.
  int registerUnit = 0;     ///< Registers are given out in multiples of this: to a block on 1.x, to a warp elsewhere.
  int warpGranularity = 0;  ///< Warps get their registers in groups of this many.
  int registersPerThread = 0;
  std::size_t sharedBytes = 0;
  std::size_t sharedUnit = 0;
  std::string_view family = {};  ///< "Fermi", "CDNA3".
  ExecutionUnits units = {};
  Doubt doubt = Doubt::None;
  Vendor vendor = Vendor::Nvidia;
  int warpSize = 32;
  bool isWorkgroupProcessor = false;          ///< RDNA's pair of compute units.
  std::array<std::string_view, 4> keys = {};  ///< AMD's name and then its aliases, in lower case.

  bool isAmd() const { return vendor == Vendor::Amd; }
  /// "9.0" or "cdna3".
  std::string name() const;
  /// "compute capability 9.0 (Hopper)" or "CDNA3", for use in a sentence.
  std::string title() const;
  int threadsPerBlock() const { return major == 1 ? 512 : 1024; }
  /// The most that one block may ask for.
  std::size_t sharedBytesPerBlock() const;
  /// Shared memory that the driver takes from each block.
  std::size_t reservedSharedBytes() const { return major >= 8 ? 1024 : 0; }
};

/// NVIDIA's, oldest first.
std::span<const Architecture> architectures();

/// GCN, then CDNA, then RDNA.
std::span<const Architecture> amdArchitectures();

/// By compute capability ("9.0", "90", "sm_90"), family ("Fermi", "cdna3") or target ("gfx1100"), in any case.
/// A family of two rows means its first. Throws InputError, listing those known.
const Architecture& architecture(std::string_view name);

}  // namespace isobar::profiler
