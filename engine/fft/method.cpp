#include "engine/fft/method.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "engine/core/error.h"
#include "engine/core/vector_width.h"
#include "engine/fft/host_transform.h"
#include "engine/fft/stockham.h"

namespace isobar::engine::fft {
namespace {

constexpr std::array kRadix2{2};
constexpr std::int64_t kMostFusedBytes = 16 << 20;
constexpr std::int64_t kTooSmallToShare = 1 << 16;
constexpr std::size_t kReservedSharedBytes = 1024;  // The driver keeps this much of each block's.

Target targetOf(const Device& device, int realBytes, Method method) {
  if (device.backend != Backend::Cuda) return Target::cpu(realBytes, cpuVectorBytes());
  Target target = Target::gpu(realBytes, device.sharedBytesPerUnit - kReservedSharedBytes,
                              10 * device.computeMajor + device.computeMinor, device.units);
  if (method == Method::SharedMemory || method == Method::ConflictFree) {
    target.radices = kRadix2;
    target.largestCluster = 1;
  }
  target.isPadded = method != Method::SharedMemory;
  target.computesTwiddles = method < Method::Twiddles;
  return target;
}

Steps stageByStage(int length, bool isStockham) {
  Steps steps;
  if (!isStockham || length == 1) steps.push_back(elementwiseStep(kBitReversal, length, length));
  for (int span = 1; span < length; span *= 2)
    steps.emplace_back(elementwiseStep(isStockham ? kStockhamStage : kRadix2Stage, length, length)).span = span;
  return steps;
}

}  // namespace

std::vector<Variant> variants() {
  constexpr Backend kGpu = Backend::Cuda;
  return {{"dft", "The definition: each frequency is a sum over every sample.", {}, "", {"operations"}},
          {"radix-2",
           "Cooley and Tukey's halving: the samples are put in bit-reversed order, and each stage is a launch.",
           {},
           "",
           {"operations"}},
          {"stockham", "Each stage sorts as it writes, so there is no bit reversal.", {}, "", {"trips"}},
          {"shared-memory", "A block keeps its transform in shared memory through every stage.", kGpu, "", {"trips"}},
          {"conflict-free", "Padding spreads each stage's accesses over the banks.", kGpu, "", {"bank_conflicts"}},
          {"registers",
           "A thread takes up to 32 values through five stages at once, in its registers.",
           kGpu,
           "",
           {"stages"}},
          {"twiddles",
           "Twiddles come from a table. On a CPU this rung also brings the cache, high radices and vector lanes.",
           {},
           "",
           {"sines", "operations"}},
          {"prebuilt",
           "For short powers of two, a kernel that needs no compiler: in Stockham's order, a thread keeps its values "
           "between exchanges.",
           kGpu,
           "",
           {"occupancy"}},
          {"tuned", "The fastest of these, with this device's best launch shapes.", {}, "", {"reshaped"}},
          {"serial", "Our transform on one CPU thread.", Backend::Serial, "", {}, true},
          {"openmp", "Our transform on every CPU thread.", Backend::OpenMp, "", {}, true},
          {"fftw", "FFTW with a measured plan, on one CPU thread.", Backend::Serial, "", {}, true},
          {"cufft", "NVIDIA's cuFFT.", kGpu, "", {}, true}};
}

Method methodNamed(const std::string& variant) {
  const std::vector<Variant> all = variants();
  return static_cast<Method>(std::ranges::find(all, variant, &Variant::name) - all.begin());
}

double plainSumBudget(const Device& device) { return device.backend == Backend::Cuda ? 0x1p34 : 0x1p25 * device.units; }

bool isPlainSumBearable(const Device& device, int length, std::int64_t batch) {
  return 1.0 * length * length * static_cast<double>(batch) <= 16 * plainSumBudget(device);
}

Approach::Approach(const Device& device, const Problem& problem, int realBytes, Method method)
    : target(targetOf(device, realBytes, method)) {
  const auto require = [&](bool holds, const std::string& what) {
    if (!holds) throw InputError(fmt::format("The variant {} {}.", variants()[static_cast<int>(method)].name, what));
  };
  const bool isPlain = problem.operation == Operation::Forward && !problem.isReal && problem.rows == 1;
  const bool isPowerOfTwo = std::has_single_bit<unsigned>(problem.length);
  const int longestPrebuilt = realBytes == 4 ? kLongestPrebuilt<float> : kLongestPrebuilt<double>;
  const bool hasPrebuilt = isPlain && isPowerOfTwo && problem.length <= longestPrebuilt;
  require(method > Method::Stockham || isPlain, "does only the transform fft");
  require(method == Method::PlainSum || method > Method::ConflictFree
              || (isPowerOfTwo && std::has_single_bit<unsigned>(problem.rows)),
          "needs a power of two");
  require(method != Method::Prebuilt || hasPrebuilt,
          fmt::format("does only the transform fft, of a power of two up to {}", longestPrebuilt));
  require(method != Method::PlainSum || isPlainSumBearable(device, problem.length, problem.batch),
          "would take too long at this size");

  if (method == Method::PlainSum || method == Method::ProductAlone) {
    steps = {elementwiseStep(method == Method::PlainSum ? kPlainSum : kMultiply, problem.points(), problem.points())};
    if (method == Method::ProductAlone) steps[0].factors = Step::Factors::Filter;
  } else if (method <= Method::Stockham) {
    steps = stageByStage(problem.length, method == Method::Stockham);
  } else {
    steps = planSteps(problem, target);
    const bool isAsFast = problem.length >= 128 && problem.length <= 2048;  // To 4%, and its slider needs no compiler.
    isPrebuilt = target.isGpu && hasPrebuilt && (method == Method::Prebuilt || (method == Method::Tuned && isAsFast));
    if (isPrebuilt) steps[0].name = "stockham";
    const std::int64_t workBytes = workReals(steps) * realBytes;
    isFused = !target.isGpu && workBytes <= kMostFusedBytes
              && (problem.batch >= device.units || problem.points() < kTooSmallToShare);
  }
}

}  // namespace isobar::engine::fft
