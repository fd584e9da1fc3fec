#include "engine/fft/gpu_code.h"

#include <cuda.h>
#include <fmt/format.h>

#include <array>
#include <bit>
#include <map>
#include <mutex>
#include <set>

#include "engine/core/error.h"
#include "engine/core/output_file.h"
#include "engine/core/user_files.h"
#include "engine/fft/block_plan.h"

namespace isobar::engine::fft {
namespace {

const std::vector<NvrtcFile>& kernelFiles() {
  static const std::vector<NvrtcFile> kFiles{
      {"fft.cu", "#include \"engine/fft/planned_kernel.cuh\"\n"},
#include "kernel_files.inc"
  };
  return kFiles;
}

// A file of the cache is a fingerprint of the rest, a line for the symbol, and the cubin.

std::optional<PlanCode> readCached(const std::filesystem::path& path) {
  std::string bytes;
  try {
    bytes = readFile(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
  std::string_view rest = bytes;
  const auto line = [&] {
    const std::string_view first = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(first.size() + 1, rest.size()));
    return std::string(first);
  };
  if (const std::string expected = line(); expected != fingerprint(rest)) return std::nullopt;
  PlanCode code{.symbol = line()};
  code.cubin = rest;
  return code;
}

void writeCached(const std::filesystem::path& path, const PlanCode& code) {
  const std::string rest = code.symbol + "\n" + code.cubin;
  try {
    writeFile(path, fingerprint(rest) + "\n" + rest, Overwrite::Allow);
  } catch (const std::runtime_error&) {
    return;  // With a full or read-only home, the plan is only compiled again next time.
  }
}

/// Code stays loaded until the process ends. If it is unloaded between two traces, CUPTI gives its name to the next
/// kernel that takes its place.
const GpuLibrary& loaded(const std::string& cubin) {
  static auto* const kLibraries = new std::map<std::string, GpuLibrary>();
  return kLibraries->try_emplace(fingerprint(cubin), cubin).first->second;
}

/// One step's kernel, built for each block size when that is first wanted.
class StepCode {
 public:
  StepCode(const StepPlan& plan, const Target& target, int ordinal) : plan_(plan), target_(target), ordinal_(ordinal) {}

  /// Only a pass is built for its block size.
  StepPlan planFor(int threads) const { return plan_.kind == kPass ? withThreads(plan_, threads, target_) : plan_; }

  void compile(int threads, bool stamps = false) {
    const StepPlan plan = planFor(threads);
    Build& build = buildOf(plan, stamps);
    if (build.code.cubin.empty()) build.code = compilePlan(plan, target_, ordinal_, stamps);
  }

  const void* kernel(int threads, BlockStamp* stamps) {
    compile(threads, stamps != nullptr);
    Build& build = buildOf(planFor(threads), stamps != nullptr);
    if (!build.library) build.library = &loaded(build.code.cubin);
    if (stamps) build.library->point("fftBlockStamps", stamps);
    return build.library->kernel(build.code.symbol);
  }

 private:
  struct Build {
    PlanCode code;
    const GpuLibrary* library = nullptr;
  };

  Build& buildOf(const StepPlan& plan, bool stamps) {
    const std::scoped_lock lock(mutex_);
    return builds_[{plan.block.threads, stamps}];
  }

  StepPlan plan_;
  Target target_;
  int ordinal_;
  std::mutex mutex_;
  std::map<std::pair<int, bool>, Build> builds_;
};

/// A failure is left for whoever next asks for that kernel to report.
void compileOnEveryCore(const std::vector<std::pair<StepCode*, int>>& jobs) {
#pragma omp parallel for schedule(dynamic) if (jobs.size() > 1)
  for (const auto& job : jobs) {
    try {
      job.first->compile(job.second);
    } catch (const std::runtime_error&) {
      continue;
    }
  }
}

}  // namespace

PlanCode compilePlan(const StepPlan& plan, const Target& target, int ordinal, bool stamps) {
  const auto numbers = std::bit_cast<std::array<int, sizeof plan / sizeof(int)>>(plan);
  const std::string kernel =
      fmt::format("isobar::engine::fft::planned<{}, {}, {}, {}>", target.realBytes == 4 ? "float" : "double", stamps,
                  ordinal, fmt::join(numbers, ", "));
  // One spilled register costs more than a fifth of many blocks.
  const int blocks = residentBlocks(plan, target);
  std::string bounds = "-DISOBAR_FFT_BOUNDS=";
  if (plan.kind == kPass)
    bounds += fmt::format("__launch_bounds__({}, {})", plan.block.threads, blocks > 3 ? blocks * 4 / 5 : blocks);
  if (plan.block.cluster > 1) bounds += fmt::format(" __cluster_dims__({})", plan.block.cluster);
  const std::vector<std::string> options{fmt::format("--gpu-architecture=sm_{}", target.architecture),
                                         "--std=c++20",
                                         "--minimal",
                                         "--device-as-default-execution-space",
                                         "--ptxas-options=-v",
                                         bounds};
  std::string key = fmt::format("{} {} {}", CUDA_VERSION, fmt::join(options, " "), kernel);
  for (const NvrtcFile& file : kernelFiles()) key += file.text;
  const std::filesystem::path cached = shelfFile(Shelf::Cache, "fft", key);
  if (std::optional<PlanCode> code = readCached(cached)) return std::move(*code);

  NvrtcResult result = compileByNvrtc(kernelFiles(), {kernel}, options);
  if (!result.succeeded)
    throw RunError(
        fmt::format("The transform's kernels do not compile: {}.", result.log.substr(0, result.log.find('\n'))));
  PlanCode code{std::move(result.cubin), std::move(result.symbols.front()), std::move(result.log)};
  writeCached(cached, code);
  return code;
}

void describePlannedKernels(const std::vector<StepPlan>& plans, const Target& target, std::span<KernelSpec> specs) {
  std::vector<std::pair<StepCode*, int>> usual;
  for (int index = 0; index < std::ssize(plans); ++index) {
    KernelSpec& spec = specs[index];
    const bool isPass = plans[index].kind == kPass;
    const auto code = std::make_shared<StepCode>(plans[index], target, index);
    spec.code = [=](const BlockShape& shape) { return code->kernel(shape.x, nullptr); };
    spec.stampingCode = [=](const BlockShape& shape, BlockStamp* stamps) { return code->kernel(shape.x, stamps); };
    spec.defaultShape = {isPass ? plans[index].block.threads : 256, 1};
    spec.plan = [=, items = spec.items](const BlockShape& shape) -> LaunchPlan {
      if (!isPass) return {(items + shape.x - 1) / shape.x};
      const StepPlan plan = code->planFor(shape.x);
      return {blocksFor(plan, items), std::size_t{2} * target.realBytes * plan.block.lines * plan.room};
    };
    usual.emplace_back(code.get(), spec.defaultShape.x);
    if (!isPass) continue;
    spec.fitsAnyBlock = true;
    spec.precompile = [=](std::span<const BlockShape> shapes) {
      std::set<std::pair<StepCode*, int>> jobs;
      for (const BlockShape& shape : shapes) jobs.emplace(code.get(), shape.x);
      compileOnEveryCore({jobs.begin(), jobs.end()});
    };
  }
  compileOnEveryCore(usual);
}

}  // namespace isobar::engine::fft
