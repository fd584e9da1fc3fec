#include <fmt/core.h>
#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/exec/backends.h"

namespace isobar::engine {
namespace {

constexpr int kMaxTile = 65536;

/// Serial and OpenMP: the same tiles, on one thread or on several.
class CpuExecutor final : public Executor {
 public:
  explicit CpuExecutor(const Device& device)
      : Executor(device), scratch_(device.units), spans_(device.units), shares_(device.units) {}

  std::size_t freeBytes() const override { return freeHostBytes(); }

  Buffer reserve(std::size_t bytes) override {
    constexpr std::size_t kHugePage = 2 << 20;
    const bool large = bytes >= kHugePage;
    void* data = nullptr;
    if (posix_memalign(&data, large ? kHugePage : 128, bytes) != 0) {
      throw RunError(fmt::format("The system refused {} of memory.", bytesText(bytes)));
    }
    if (large) madvise(data, bytes, MADV_HUGEPAGE);
    return {std::memset(data, 0, bytes), bytes, std::free};
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }

  void fill(void* to, unsigned char byte, std::size_t bytes) override { std::memset(to, byte, bytes); }
  void synchronize() override {}

  std::optional<std::size_t> firstDifference(const Comparison& comparison) override {
    for (std::size_t word = 0; word < comparison.words(); ++word) {
      if (const auto offset = comparison.differenceIn(word); offset != Comparison::kSame) return offset;
    }
    return std::nullopt;
  }

  double secondsPerCall(const std::function<void()>& work, int calls) override {
    const std::int64_t start = nowNs();
    for (int call = 0; call < calls; ++call) work();
    return secondsSince(start) / calls;
  }

  LaunchPlan plan(const Kernel& kernel, const BlockShape& shape) const override {
    if (shape.y != 1) return {.refusal = "a CPU tile has one dimension"};
    if (shape.x < 1 || shape.x > kMaxTile) {
      return {.refusal = fmt::format("a tile holds 1 to {} {}", kMaxTile, kernel.spec.itemName)};
    }
    return {.blocks = (kernel.spec.items + shape.x - 1) / shape.x};
  }

 private:
  /// The tiles that one thread starts on.
  struct alignas(64) Share {
    std::atomic<std::int64_t> next;
    std::int64_t end;
  };

  void load(Kernel& kernel) override {
    for (Buffer& scratch : scratch_) {
      if (scratch.bytes() < kernel.spec.scratchBytes) scratch = allocate(kernel.spec.scratchBytes);
    }
  }

  std::span<const ThreadSpan> run(const Kernel& kernel, const void* arguments, void*) override {
    const int threads = device().units;
    for (int thread = 0; thread < threads; ++thread) {
      shares_[thread].next.store(kernel.plan.blocks * thread / threads, std::memory_order_relaxed);
      shares_[thread].end = kernel.plan.blocks * (thread + 1) / threads;
      spans_[thread] = {};
    }
#pragma omp parallel num_threads(threads) if (threads > 1 && kernel.plan.blocks > 1)
    work(kernel, arguments, omp_get_thread_num());
    return spans_;
  }

  /// A thread does its own share, which its cache holds from the last launch, and then helps with the others'.
  void work(const Kernel& kernel, const void* arguments, int thread) {
    const std::int64_t start = nowNs();
    bool worked = false;
    for (std::size_t offset = 0; offset < shares_.size(); ++offset) {
      Share& share = shares_[(thread + offset) % shares_.size()];
      for (std::int64_t tile; (tile = share.next.fetch_add(1, std::memory_order_relaxed)) < share.end; worked = true) {
        const std::int64_t begin = tile * kernel.shape.x;
        const std::int64_t end = std::min(begin + kernel.shape.x, kernel.spec.items);
        kernel.spec.tile(arguments, begin, end, scratch_[thread].data());
      }
    }
    if (worked) spans_[thread] = {start, nowNs()};
  }

  std::vector<Buffer> scratch_;
  std::vector<ThreadSpan> spans_;
  std::vector<Share> shares_;
};

}  // namespace

std::unique_ptr<Executor> makeCpuExecutor(const Device& device) { return std::make_unique<CpuExecutor>(device); }

}  // namespace isobar::engine
