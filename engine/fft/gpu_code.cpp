#include "engine/fft/gpu_code.h"

#include <cuda.h>
#include <fmt/format.h>

#include <array>
#include <bit>

#include "engine/core/error.h"
#include "engine/core/output_file.h"
#include "engine/core/user_files.h"

namespace isobar::engine::fft {
namespace {

const std::vector<NvrtcFile>& kernelFiles() {
  static const std::vector<NvrtcFile> kFiles{
      {"fft.cu", "#include \"engine/fft/planned_kernel.cuh\"\n"},
#include "kernel_files.inc"
  };
  return kFiles;
}

// A file of the cache is a fingerprint of the rest, a line for each symbol, and the cubin.

std::optional<PlanCode> readCached(const std::filesystem::path& path, std::size_t symbols) {
  if (std::error_code ignored; !exists(path, ignored)) return std::nullopt;
  const std::string bytes = readFile(path);
  std::string_view rest = bytes;
  const auto line = [&] {
    const std::string_view first = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(first.size() + 1, rest.size()));
    return std::string(first);
  };
  if (const std::string expected = line(); expected != fingerprint(rest)) return std::nullopt;
  PlanCode code;
  while (code.symbols.size() < symbols) code.symbols.push_back(line());
  code.cubin = rest;
  return code;
}

void writeCached(const std::filesystem::path& path, const PlanCode& code) {
  const std::string rest = fmt::format("{}\n", fmt::join(code.symbols, "\n")) + code.cubin;
  try {
    writeFile(path, fingerprint(rest) + "\n" + rest, Overwrite::Allow);
  } catch (const std::runtime_error&) {
    return;  // With a full or read-only home, the plan is only compiled again next time.
  }
}

/// The kernels of one plan on the GPU, each build loaded when it is first wanted.
class LoadedPlans {
 public:
  LoadedPlans(std::vector<StepPlan> plans, int realBytes, int architecture)
      : plans_(std::move(plans)), realBytes_(realBytes), architecture_(architecture) {}

  const void* kernel(std::size_t index, BlockStamp* stamps) {
    Build& build = builds_[stamps ? 1 : 0];
    if (build.code.cubin.empty()) {
      build.code = compilePlans(plans_, realBytes_, architecture_, stamps != nullptr);
      build.library = GpuLibrary(build.code.cubin);
    }
    if (stamps) build.library.point("fftBlockStamps", stamps);
    return build.library.kernel(build.code.symbols[index]);
  }

 private:
  struct Build {
    PlanCode code;
    GpuLibrary library;
  };

  std::vector<StepPlan> plans_;
  int realBytes_;
  int architecture_;
  std::array<Build, 2> builds_;
};

}  // namespace

PlanCode compilePlans(const std::vector<StepPlan>& plans, int realBytes, int architecture, bool stamps) {
  std::vector<std::string> kernels;
  for (const StepPlan& plan : plans) {
    const auto numbers = std::bit_cast<std::array<int, sizeof plan / sizeof(int)>>(plan);
    kernels.push_back(
        fmt::format("isobar::engine::fft::planned<{}, {}, {}, {}, {}>", realBytes == 4 ? "float" : "double", stamps,
                    plan.kind == kPass ? kMostPassThreads : 1024, kernels.size(), fmt::join(numbers, ", ")));
  }
  const std::vector<std::string> options{fmt::format("--gpu-architecture=sm_{}", architecture), "--std=c++20",
                                         "--device-as-default-execution-space", "--ptxas-options=-v"};
  std::string key = fmt::format("{} {} {}", CUDA_VERSION, fmt::join(options, " "), fmt::join(kernels, " "));
  for (const NvrtcFile& file : kernelFiles()) key += file.text;
  const std::filesystem::path cached = shelfFile(Shelf::Cache, "fft", key);
  if (std::optional<PlanCode> code = readCached(cached, plans.size())) return std::move(*code);

  NvrtcResult result = compileByNvrtc(kernelFiles(), kernels, options);
  if (!result.succeeded)
    throw RunError(
        fmt::format("The transform's kernels do not compile: {}.", result.log.substr(0, result.log.find('\n'))));
  PlanCode code{std::move(result.cubin), std::move(result.symbols), std::move(result.log)};
  writeCached(cached, code);
  return code;
}

void describePlannedKernels(const std::vector<StepPlan>& plans, int realBytes, int architecture,
                            std::span<KernelSpec> specs) {
  const auto loaded = std::make_shared<LoadedPlans>(plans, realBytes, architecture);
  for (std::size_t index = 0; index < plans.size(); ++index) {
    KernelSpec& spec = specs[index];
    const StepPlan& plan = plans[index];
    const std::int64_t lines = plan.kind == kPass ? spec.items : spec.items / plan.itemsInLine();
    spec.code = [=](const BlockShape&) { return loaded->kernel(index, nullptr); };
    spec.stampingCode = [=](const BlockShape&, BlockStamp* stamps) { return loaded->kernel(index, stamps); };
    spec.defaultShape = usualBlock(plan);
    spec.plan = [=](const BlockShape& shape) { return launchOf(plan, lines, realBytes, shape.x); };
  }
}

}  // namespace isobar::engine::fft
