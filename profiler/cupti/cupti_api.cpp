#include "profiler/cupti/cupti_api.h"

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/optional_libraries.h"

namespace isobar::profiler {

const engine::SharedLibrary& cuptiLibrary() {
  static const engine::SharedLibrary kLibrary = [] {
    engine::SharedLibrary library(engine::kCupti);
    std::uint32_t version = 0;
    ISOBAR_FIND(library, cuptiGetVersion)(&version);
    // Later versions only add fields to the end of a record, but an earlier one's records would be too short.
    if (version < CUPTI_API_VERSION) {
      throw engine::RunError(fmt::format("{} is CUPTI version {}, and this build needs {} or later.", library.path(),
                                         version, CUPTI_API_VERSION));
    }
    return library;
  }();
  return kLibrary;
}

void checkCupti(CUptiResult result, const char* function) {
  if (result == CUPTI_SUCCESS) return;
  if (result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES
      || result == CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES) {
    throw engine::RunError(
        "This user may not read the GPU's counters (ERR_NVGPUCTRPERM); an administrator can allow it by loading the "
        "nvidia module with NVreg_RestrictProfilingToAdminUsers=0.");
  }
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    throw engine::RunError(
        "Another profiler or debugger is attached, and CUPTI serves only one at a time; run Isobar without it.");
  }
  if (result == CUPTI_ERROR_HARDWARE_BUSY) {
    throw engine::RunError(
        "Another program holds the GPU's counters; close Nsight Compute, or run `dcgmi profile --pause`.");
  }
  const char* name = "an unknown error";
  ISOBAR_CUPTI_FUNCTION(cuptiGetResultString)(result, &name);
  throw engine::RunError(fmt::format("CUPTI refused {} with {}.", function, name));
}

}  // namespace isobar::profiler
