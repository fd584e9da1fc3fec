#include "engine/custom/custom.h"

#include "engine/core/error.h"
#include "engine/custom/description.h"

namespace isobar::engine::custom {
namespace {

/// A mistake in the file is reported first, since that needs no GPU to mend.
[[noreturn]] void refuse(const Settings& settings, const char* why) {
  readDescription(settings.text("file"));
  throw InputError(why);
}

std::unique_ptr<Workload> create([[maybe_unused]] Executor& executor, const Settings& settings) {
#if ISOBAR_HAS_CUDA
  if (executor.isGpu()) return createOnGpu(executor, settings.text("file"));
#endif
  refuse(settings, "Your own kernel runs only on an NVIDIA GPU.");
}

BuildReport build([[maybe_unused]] const Device& device, const Settings& settings) {
#if ISOBAR_HAS_CUDA
  return buildFor(device, settings.text("file"));
#else
  refuse(settings, "This build has no CUDA back end; install CUDA Toolkit 13 and build again.");
#endif
}

}  // namespace

WorkloadType workloadType() {
  return {.name = "custom",
          .summary = "Your own CUDA kernel, described by a TOML file",
          .example = "isobar run custom /usr/share/isobar/kernels/transpose.toml --explain",
          .parameters = {{.name = "file",
                          .label = "Kernel",
                          .help = "The kernel's TOML description",
                          .kind = Parameter::Kind::File}},
          .create = create,
          .build = build};
}

}  // namespace isobar::engine::custom
