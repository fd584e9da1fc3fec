#include "profiler/cupti/activity_decoder.h"

#include <algorithm>
#include <charconv>

#include "profiler/trace/names.h"
#include "profiler/trace/tracer.h"

namespace isobar::profiler {

void ActivityDecoder::decode(const CUpti_Activity& record) {
  if (record.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    addKernel(reinterpret_cast<const KernelRecord&>(record));
  } else if (record.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const auto& copy = reinterpret_cast<const CUpti_ActivityMemcpy6&>(record);
    addDeviceWork(copy, builder_.type(wire::EventType::COPY, copyName(copy.copyKind, isPageable(copy))), copy.bytes);
  } else if (record.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const auto& fill = reinterpret_cast<const CUpti_ActivityMemset4&>(record);
    addDeviceWork(fill, builder_.type(wire::EventType::MEMSET, "Memset"), fill.bytes);
  } else if (record.kind == CUPTI_ACTIVITY_KIND_RUNTIME) {
    addCall(reinterpret_cast<const CUpti_ActivityAPI&>(record));
  } else if (record.kind == CUPTI_ACTIVITY_KIND_MARKER) {
    addMarker(reinterpret_cast<const CUpti_ActivityMarker2&>(record));
  }
}

bool ActivityDecoder::isMeasured(std::uint64_t start, std::uint64_t end) {
  const bool measured = start != 0 && end >= start;
  if (!measured) builder_.addLost(1);
  return measured;
}

void ActivityDecoder::addKernel(const KernelRecord& kernel) {
  const std::int64_t blocks = std::int64_t{kernel.gridX} * kernel.gridY * kernel.gridZ;
  const auto [name, knobs] = names_.kernel(kernel.name ? kernel.name : "unnamed", blocks);
  const LaunchShape launch{kernel.blockX,
                           kernel.blockY * kernel.blockZ,
                           blocks,
                           kernel.registersPerThread,
                           static_cast<std::uint64_t>(kernel.staticSharedMemory + kernel.dynamicSharedMemory),
                           knobs};
  addDeviceWork(kernel, builder_.type(wire::EventType::KERNEL, name, launch), 0);
}

template <class Record>
void ActivityDecoder::addDeviceWork(const Record& record, std::uint32_t type, std::uint64_t bytes) {
  if (!isMeasured(record.start, record.end)) return;
  const std::uint32_t stream = record.streamId;
  const auto [entry, isNew] = streamTracks_.try_emplace(stream);
  if (isNew)
    entry->second = builder_.track(names_.device, "Stream " + std::to_string(stream), 3 + static_cast<int>(stream));
  deviceWork_.push_back({entry->second, type, static_cast<std::int64_t>(record.start),
                         static_cast<std::int64_t>(record.end), 0, record.correlationId, bytes});
}

void ActivityDecoder::addCall(const CUpti_ActivityAPI& call) {
  if (!isMeasured(call.start, call.end)) return;
  const CUpti_CallbackId id = call.cbid;
  const auto [entry, isNew] = callTypes_.try_emplace(id);
  if (isNew) entry->second = builder_.type(wire::EventType::API_CALL, callName(names_.runtimeCall(id)));
  calls_.push_back({0, entry->second, static_cast<std::int64_t>(call.start), static_cast<std::int64_t>(call.end), 0,
                    call.correlationId});
}

void ActivityDecoder::addMarker(const CUpti_ActivityMarker2& marker) {
  const bool isStart = (marker.flags & CUPTI_ACTIVITY_FLAG_MARKER_START) != 0;
  if (!isStart && (marker.flags & CUPTI_ACTIVITY_FLAG_MARKER_END) == 0) return;
  const auto [entry, isFirstHalf] = halfRanges_.try_emplace(std::uint32_t{marker.id});
  Event& range = entry->second;
  (isStart ? range.startNs : range.endNs) = static_cast<std::int64_t>(marker.timestamp);
  if (isStart) {
    std::string name = marker.name ? marker.name : "";
    if (const std::string prefix = std::string(kStepRangeName) + " "; name.starts_with(prefix)) {
      std::from_chars(name.data() + prefix.size(), name.data() + name.size(), range.step);
      name = kStepRangeName;
    }
    range.track = builder_.stepTrack();
    range.type = builder_.type(wire::EventType::RANGE, name);
  }
  if (isFirstHalf) return;
  if (isMeasured(range.startNs, range.endNs)) ranges_.push_back(range);
  halfRanges_.erase(entry);
}

void ActivityDecoder::finish() {
  std::ranges::sort(ranges_, {}, &Event::startNs);
  std::ranges::sort(calls_, {}, &Event::correlation);
  for (const Event& range : ranges_) builder_.add(range);
  const std::uint32_t callTrack = builder_.track("Host", "CUDA calls", kCallingTrackOrder);
  for (Event& call : calls_) {
    const auto after = std::ranges::upper_bound(ranges_, call.startNs, {}, &Event::startNs);
    if (after != ranges_.begin() && call.startNs <= std::prev(after)->endNs) call.step = std::prev(after)->step;
    call.track = callTrack;
    builder_.add(call);
  }
  std::map<std::int64_t, TimeSpan> stepsOnDevice;
  std::ranges::sort(deviceWork_, {}, [](const Event& work) { return std::pair(work.correlation, work.endNs); });
  for (Event& work : deviceWork_) {
    // The kernels of one graph share a call. Each is placed a little early, and then only waits for the one before.
    if (&work != deviceWork_.data() && (&work)[-1].correlation == work.correlation && (&work)[-1].track == work.track)
      work.startNs = std::max(work.startNs, (&work)[-1].endNs);
    const auto call = std::ranges::lower_bound(calls_, work.correlation, {}, &Event::correlation);
    if (call != calls_.end() && call->correlation == work.correlation) work.step = call->step;
    builder_.add(work);
    if (work.step == 0) continue;
    TimeSpan& span = stepsOnDevice.try_emplace(work.step, TimeSpan{work.startNs, work.endNs}).first->second;
    span = {std::min(span.startNs, work.startNs), std::max(span.endNs, work.endNs)};
  }
  // The device runs behind the host, so each step is drawn a second time where its work really ran.
  for (const auto& [step, span] : stepsOnDevice) {
    builder_.add({builder_.track(names_.device, "Steps", 2), builder_.type(wire::EventType::RANGE, kStepRangeName),
                  span.startNs, span.endNs, step});
  }
  ranges_.clear();
  calls_.clear();
  deviceWork_.clear();
}

}  // namespace isobar::profiler
