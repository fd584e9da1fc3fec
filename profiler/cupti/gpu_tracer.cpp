#include <nvtx3/nvToolsExt.h>

#include <cstdlib>
#include <mutex>
#include <utility>

#include "engine/core/clock.h"
#include "profiler/cupti/activity_decoder.h"
#include "profiler/cupti/cupti_api.h"
#include "profiler/cupti/gpu_profiling.h"

namespace isobar::profiler {
namespace {

constexpr std::array kKinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                            CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_ACTIVITY_KIND_MARKER};

/// The buffers that CUPTI fills. Its callbacks carry no context and come on any thread, so there is one pool, and
/// it is never destroyed: CUPTI may call during exit.
class BufferPool {
 public:
  static constexpr std::size_t kBytes = 1 << 20;
  struct Filled {
    std::uint8_t* data;
    std::size_t bytes;
  };

  /// Claims CUPTI for this process on first use.
  static BufferPool& instance() {
    static auto* const kPool = new BufferPool();
    return *kPool;
  }

  std::vector<Filled> takeFilled() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(filled_, {});
  }

  void recycle(std::uint8_t* data) {
    const std::scoped_lock lock(mutex_);
    spare_.push_back(data);
  }

 private:
  BufferPool() {
    CUpti_SubscriberHandle subscriber = nullptr;
    ISOBAR_CUPTI(cuptiSubscribe, &subscriber, nullptr, nullptr);
    setenv("NVTX_INJECTION64_PATH", cuptiLibrary().path().c_str(), 1);
    ISOBAR_CUPTI(cuptiActivityRegisterTimestampCallback, []() -> std::uint64_t { return engine::nowNs(); });
    ISOBAR_CUPTI(cuptiActivityRegisterCallbacks, lend, receive);
  }

  static void lend(std::uint8_t** data, std::size_t* bytes, std::size_t* mostRecords) {
    BufferPool& pool = instance();
    const std::scoped_lock lock(pool.mutex_);
    if (pool.spare_.empty()) pool.spare_.push_back(new std::uint8_t[kBytes]);
    *data = pool.spare_.back();
    *bytes = kBytes;
    *mostRecords = 0;
    pool.spare_.pop_back();
  }

  static void receive(CUcontext, std::uint32_t, std::uint8_t* data, std::size_t, std::size_t validBytes) {
    BufferPool& pool = instance();
    const std::scoped_lock lock(pool.mutex_);
    pool.filled_.push_back({data, validBytes});
  }

  std::mutex mutex_;
  std::vector<std::uint8_t*> spare_;
  std::vector<Filled> filled_;
};

ActivityDecoder::Names namesFor(const engine::Executor& executor) {
  return {executor.device().name,
          [&executor](const char* symbol, std::int64_t blocks) -> std::pair<std::string, std::string> {
            const engine::Kernel* found = nullptr;
            for (const engine::Kernel& kernel : executor.kernels()) {
              if (kernel.symbol == symbol && (!found || (found->plan.blocks != blocks && kernel.plan.blocks == blocks)))
                found = &kernel;
            }
            if (!found) return {symbol, ""};
            return {found->spec.name, found->shape.knobsText()};
          },
          [](CUpti_CallbackId id) -> std::string {
            const char* name = "unnamed call";
            ISOBAR_CUPTI_FUNCTION(cuptiGetCallbackName)(CUPTI_CB_DOMAIN_RUNTIME_API, id, &name);
            return name;
          }};
}

class GpuTracer final : public Tracer {
 public:
  GpuTracer(const engine::Executor& executor, ActivityBuilder& builder)
      : builder_(builder), decoder_(builder, namesFor(executor)) {
    resume();
  }

  ~GpuTracer() override {
    for (const CUpti_ActivityKind kind : kKinds) disable_(kind);
    flush_(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    for (const BufferPool::Filled& buffer : pool_.takeFilled()) pool_.recycle(buffer.data);
  }

  void beginStep(std::int64_t step) override {
    nvtxRangePushA(step > 0 ? (std::string(kStepRangeName) + " " + std::to_string(step)).c_str() : kTrialRangeName);
  }
  void endStep() override { nvtxRangePop(); }

  void collect() override {
    // With the device idle every record is complete, so forcing loses nothing and holds nothing back.
    checkCupti(flush_(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED), "cuptiActivityFlushAll");
    for (const BufferPool::Filled& buffer : pool_.takeFilled()) {
      CUpti_Activity* record = nullptr;
      while (ISOBAR_CUPTI_FUNCTION(cuptiActivityGetNextRecord)(buffer.data, buffer.bytes, &record) == CUPTI_SUCCESS) {
        decoder_.decode(*record);
      }
      pool_.recycle(buffer.data);
    }
    decoder_.finish();
    std::size_t dropped = 0;  // Reading the count resets it.
    ISOBAR_CUPTI(cuptiActivityGetNumDroppedRecords, nullptr, 0, &dropped);
    builder_.addLost(dropped);
  }

  void suspend() override {
    collect();
    for (const CUpti_ActivityKind kind : kKinds) checkCupti(disable_(kind), "cuptiActivityDisable");
  }

  void resume() override {
    for (const CUpti_ActivityKind kind : kKinds) ISOBAR_CUPTI(cuptiActivityEnable, kind);
  }

 private:
  BufferPool& pool_ = BufferPool::instance();
  // Looked up beforehand, so that the destructor cannot throw.
  decltype(&cuptiActivityDisable) disable_ = ISOBAR_CUPTI_FUNCTION(cuptiActivityDisable);
  decltype(&cuptiActivityFlushAll) flush_ = ISOBAR_CUPTI_FUNCTION(cuptiActivityFlushAll);
  ActivityBuilder& builder_;
  ActivityDecoder decoder_;
};

}  // namespace

std::unique_ptr<Tracer> makeGpuTracer(const engine::Executor& executor, ActivityBuilder& builder) {
  return std::make_unique<GpuTracer>(executor, builder);
}

}  // namespace isobar::profiler
