#include "tests/app/cli/traced/mock_cupti.h"

#include <cupti.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

namespace {

constexpr std::size_t kSlot = 256;

struct Filling {
  std::uint8_t* data = nullptr;
  std::size_t size = 0;
  std::size_t used = 0;
};

std::mutex mutex;
Filling filling;
std::array<std::atomic<bool>, 256> isEnabled;
std::atomic<std::size_t> dropped;
CUpti_TimestampCallbackFunc clockOfClient;
CUpti_BuffersCallbackRequestFunc request;
CUpti_BuffersCallbackCompleteFunc complete;

}  // namespace

void mockRecord(const void* record, std::size_t bytes) {
  if (!isEnabled[static_cast<const CUpti_Activity*>(record)->kind]) return;
  std::unique_lock lock(mutex);
  if (std::size_t most = 0; !filling.data) request(&filling.data, &filling.size, &most);
  std::memcpy(filling.data + filling.used, record, bytes);
  const bool isFull = (filling.used += kSlot) == filling.size;
  lock.unlock();
  if (isFull) cuptiActivityFlushAll(0);
}

void mockDrop(std::size_t records) { dropped += records; }

std::uint64_t mockNow() { return clockOfClient ? clockOfClient() : 0; }

CUptiResult cuptiGetVersion(std::uint32_t* version) { return *version = CUPTI_API_VERSION, CUPTI_SUCCESS; }
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc, void*) {
  return std::getenv("MOCK_IS_TAKEN") ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED : CUPTI_SUCCESS;
}
CUptiResult cuptiSetThreadIdType(CUpti_ActivityThreadIdType) { return CUPTI_SUCCESS; }
CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc now) {
  return clockOfClient = now, CUPTI_SUCCESS;
}
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc lend,
                                           CUpti_BuffersCallbackCompleteFunc receive) {
  return request = lend, complete = receive, CUPTI_SUCCESS;
}
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) { return isEnabled[kind] = true, CUPTI_SUCCESS; }
CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) { return isEnabled[kind] = false, CUPTI_SUCCESS; }
CUptiResult cuptiActivityEnableRuntimeApi(CUpti_CallbackId, std::uint8_t on) {
  return isEnabled[CUPTI_ACTIVITY_KIND_RUNTIME] = on != 0, CUPTI_SUCCESS;
}
CUptiResult cuptiActivityEnableDriverApi(CUpti_CallbackId, std::uint8_t) { return CUPTI_SUCCESS; }
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, std::uint32_t, std::size_t* count) {
  return *count = dropped.exchange(0), CUPTI_SUCCESS;
}
CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain, std::uint32_t, const char** name) {
  return *name = "cudaLaunchKernel_v7000", CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(std::uint32_t) {
  std::unique_lock lock(mutex);
  const Filling full = std::exchange(filling, {});
  lock.unlock();
  if (full.data) complete(nullptr, 0, full.data, full.size, full.used);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t bytes, CUpti_Activity** record) {
  std::uint8_t* next = *record ? reinterpret_cast<std::uint8_t*>(*record) + kSlot : buffer;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return next < buffer + bytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
