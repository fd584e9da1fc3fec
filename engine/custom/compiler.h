#pragma once

#include "engine/custom/checked_ptx.h"
#include "engine/custom/description.h"
#include "engine/workload/workload.h"

namespace isobar::engine::custom {

/// Everything that one compilation depends on. Shapes that differ only in what the code never mentions give equal
/// jobs, and so share one compilation.
struct CompileJob {
  std::string kernel;  ///< With its template arguments filled in.
  std::vector<std::string> options;
  bool stamps = false;
  std::optional<AddressRange> arrays;  ///< If set, a checked build that is confined to them is made as well.

  CompileJob(const Description& description, const Launch& launch, const BlockShape& shape, const std::string& target);
  std::string key() const;
};

struct Binary {
  BuildReport report;
  std::string cubin;
  std::string symbol;
  std::string checkedCubin;
  KernelHabits habits;

  /// Throws CompileError, with the first error, if there is no code.
  void require() const;
};

/// The name of the pointer that instrumented code stamps through.
inline constexpr const char* kStampsSymbol = "isobarBlockStamps";

/// Compiles by NVRTC, on the calling thread. Throws RunError if NVRTC is missing.
Binary compile(const Description& description, const CompileJob& job);

}  // namespace isobar::engine::custom
