// The library that CUDA's driver, and NVTX, load into a traced program. It exports only their two entry points, and
// lets no exception out.

#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

#include "engine/core/clock.h"
#include "engine/core/text.h"
#include "engine/core/words.h"
#include "profiler/cupti/cupti_api.h"
#include "profiler/inject/spool_writer.h"

namespace isobar::profiler {
namespace {

constexpr std::array kTracedKinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                  CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_MARKER};

/// Frameworks make several of these around every launch. They do no work, and would cost more to trace than to make.
bool isBookkeeping(std::string_view call) {
  return engine::mentions(call, {"Get", "PeekAt", "IsCapturing", "Occupancy", "CallConfiguration", "SetAttribute",
                                 "SetDevice", "Current", "ExchangeStreamCaptureMode"});
}

/// Call by call, so that CUPTI leaves the others alone.
void traceCalls(bool isWanted) {
  const auto each = [&](CUpti_CallbackDomain domain, CUpti_CallbackId count, auto enable) {
    for (CUpti_CallbackId call = 1; call < count; ++call) {
      const char* name = nullptr;
      if (ISOBAR_CUPTI_FUNCTION(cuptiGetCallbackName)(domain, call, &name) == CUPTI_SUCCESS && name
          && !isBookkeeping(name))
        enable(call, isWanted);
    }
  };
  each(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_SIZE,
       ISOBAR_CUPTI_FUNCTION(cuptiActivityEnableRuntimeApi));
  each(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_SIZE, ISOBAR_CUPTI_FUNCTION(cuptiActivityEnableDriverApi));
}

std::int64_t timeFrom(const char* variable, std::int64_t otherwise) {
  const char* text = std::getenv(variable);
  return engine::parseNumber<std::int64_t>(text ? text : "").value_or(otherwise);
}

/// One for each process, and never destroyed: CUPTI may call during exit.
class Injection {
 public:
  static void begin() {
    static std::recursive_mutex beginning;
    const std::scoped_lock lock(beginning);
    const char* folder = std::getenv(kSpoolVariable);
    if (!folder || isOurs()) return;
    const bool isForked = current != nullptr;
    current = new Injection(folder);
    current->attempt([&] { current->start(isForked); });
  }

 private:
  static constexpr std::size_t kBufferBytes = 1 << 20;
  static inline Injection* current = nullptr;

  /// A forked child has its parent's, and must leave that alone.
  static bool isOurs() { return current && current->process_ == getpid(); }

  explicit Injection(const char* folder) : spool_(folder) { spool_.write(); }

  template <class Work>
  bool attempt(Work work) {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      const std::scoped_lock lock(spooling_);
      spool_.add({.kind = SpoolRecord::Failure, .text = spool_.text(error.what())});
      spool_.write();
      return false;
    }
  }

  void start(bool isForked) {
    if (!isForked) {
      CUpti_SubscriberHandle subscriber = nullptr;
      ISOBAR_CUPTI(cuptiSubscribe, &subscriber, nullptr, nullptr);
      ISOBAR_CUPTI_FUNCTION(cuptiSetThreadIdType)(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM);  // Or else they are pthread's.
      ISOBAR_CUPTI(cuptiActivityRegisterTimestampCallback, []() -> std::uint64_t { return engine::nowNs(); });
      ISOBAR_CUPTI(cuptiActivityRegisterCallbacks, lend, receive);
      std::atexit([] { isOurs() ? current->finish() : void(); });
    }
    for (const CUpti_ActivityKind kind : {CUPTI_ACTIVITY_KIND_DEVICE, CUPTI_ACTIVITY_KIND_NAME})
      ISOBAR_CUPTI(cuptiActivityEnable, kind);
    keepToTimes();
    // The program's signals are for its own threads.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    flusher_ = std::jthread([this](const std::stop_token& stop) { attempt([&] { flushNowAndThen(stop); }); });
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

  void keepToTimes() {
    const std::int64_t now = engine::nowNs();
    const bool isWanted = now >= fromNs_ && now < untilNs_ && isRead_;
    if (std::exchange(isTracing_, isWanted) == isWanted) return;
    for (const CUpti_ActivityKind kind : kTracedKinds)
      isWanted ? ISOBAR_CUPTI(cuptiActivityEnable, kind) : ISOBAR_CUPTI(cuptiActivityDisable, kind);
    traceCalls(isWanted);
  }

  /// CUPTI's own timer returns only full buffers.
  void flushNowAndThen(const std::stop_token& stop) {
    std::mutex alone;
    std::unique_lock lock(alone);
    for (std::condition_variable_any sleep; !stop.stop_requested();) {
      const std::int64_t toChangeNs = (isTracing_ ? untilNs_ : fromNs_) - engine::nowNs();
      const std::chrono::nanoseconds wait(toChangeNs > 0 ? std::min<std::int64_t>(toChangeNs, 100'000'000)
                                                         : 100'000'000);
      if (sleep.wait_for(lock, stop, wait, [&] { return stop.stop_requested(); })) return;
      keepToTimes();
      ISOBAR_CUPTI_FUNCTION(cuptiActivityFlushAll)(0);
    }
  }

  /// Work that is still running has no times, and is counted as lost. To wait for it might be to wait for ever.
  void finish() {
    flusher_ = {};
    attempt([this] {
      ISOBAR_CUPTI(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
      const std::scoped_lock lock(spooling_);
      addDropped();
      spool_.add({.kind = SpoolRecord::Ended});
      spool_.write();
    });
  }

  void addDropped() {
    std::size_t dropped = 0;  // Reading the count resets it.
    ISOBAR_CUPTI_FUNCTION(cuptiActivityGetNumDroppedRecords)(nullptr, 0, &dropped);
    if (dropped > 0) spool_.add({.kind = SpoolRecord::Lost, .bytes = dropped});
  }

  static void lend(std::uint8_t** data, std::size_t* bytes, std::size_t* mostRecords) {
    *data = static_cast<std::uint8_t*>(std::malloc(kBufferBytes));
    *bytes = *data ? kBufferBytes : 0;
    *mostRecords = 0;
  }

  static void receive(CUcontext, std::uint32_t, std::uint8_t* data, std::size_t, std::size_t validBytes) {
    if (isOurs()) current->attempt([&] { current->spoolBuffer(data, validBytes); });
    std::free(data);
  }

  void spoolBuffer(std::uint8_t* data, std::size_t bytes) {
    const std::scoped_lock lock(spooling_);
    for (CUpti_Activity* record = nullptr;
         ISOBAR_CUPTI_FUNCTION(cuptiActivityGetNextRecord)(data, bytes, &record) == CUPTI_SUCCESS;)
      spool_.add(*record);
    addDropped();
    isRead_ = spool_.write();
  }

  const pid_t process_ = getpid();
  const std::int64_t fromNs_ = timeFrom(kTraceFromVariable, 0);
  const std::int64_t untilNs_ = timeFrom(kTraceUntilVariable, INT64_MAX);
  std::mutex spooling_;  // Never held across a flush.
  SpoolWriter spool_;
  std::atomic<bool> isRead_ = true;
  bool isTracing_ = false;
  std::jthread flusher_;
};

}  // namespace
}  // namespace isobar::profiler

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int InitializeInjection() {
  try {
    isobar::profiler::Injection::begin();
    return 1;
  } catch (const std::exception&) {
    return 0;
  }
}

/// NVTX comes by way of this library so that it meets the same copy of CUPTI, which may be the program's own.
extern "C" int InitializeInjectionNvtx2(void* tables) {
  try {
    isobar::profiler::Injection::begin();
    return isobar::profiler::cuptiLibrary().find<int(void*)>("InitializeInjectionNvtx2")(tables);
  } catch (const std::exception&) {
    return 0;
  }
}
// NOLINTEND(readability-identifier-naming)
