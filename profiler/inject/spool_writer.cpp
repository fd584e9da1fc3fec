#include "profiler/inject/spool_writer.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "engine/core/clock.h"
#include "engine/core/output_file.h"
#include "profiler/cupti/cupti_api.h"

namespace isobar::profiler {

SpoolWriter::SpoolWriter(const std::string& folder)
    : path_(fmt::format("{}/{}-{}", folder, engine::nowNs(), getpid())) {
  close(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  add({.kind = SpoolRecord::Process,
       .text = text(program_invocation_short_name),
       .place = static_cast<std::uint32_t>(getpid())});
}

/// The reader holds a lock on the folder for as long as it lives.
void SpoolWriter::leaveIfUnread() const {
  const std::string folder = path_.substr(0, path_.rfind('/'));
  const int handle = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (flock(handle, LOCK_SH | LOCK_NB) == 0) {
    unlink(path_.c_str());
    rmdir(folder.c_str());
  }
  close(handle);
}

bool SpoolWriter::write() {
  if (!isBroken_) {
    leaveIfUnread();
    // It is opened each time, since a program may close a descriptor that is not its own, and use the number again.
    const int file = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    isBroken_ = file < 0 || !engine::writeAll(file, pending_);
    close(file);
  }
  pending_.clear();
  return !isBroken_;
}

std::uint32_t SpoolWriter::text(const char* text) {
  const std::string_view whole = text ? text : "Unnamed";
  if (const auto known = texts_.find(whole); known != texts_.end()) return known->second;
  add({.kind = SpoolRecord::Text, .bytes = whole.size()});
  pending_.append(whole);
  return texts_.emplace(whole, texts_.size()).first->second;
}

template <class Work>
void SpoolWriter::addWork(SpoolRecord record, const Work& work) {
  record.startNs = work.start;
  record.endNs = work.end;
  record.device = work.deviceId;
  record.place = work.streamId;
  record.id = work.correlationId;
  add(record);
}

void SpoolWriter::addCall(const CUpti_ActivityAPI& call) {
  const CUpti_CallbackDomain domain =
      call.kind == CUPTI_ACTIVITY_KIND_DRIVER ? CUPTI_CB_DOMAIN_DRIVER_API : CUPTI_CB_DOMAIN_RUNTIME_API;
  const CUpti_CallbackId id = call.cbid;
  const auto [entry, isNew] = calls_.try_emplace({domain, id});
  if (isNew) {
    const char* name = nullptr;
    ISOBAR_CUPTI_FUNCTION(cuptiGetCallbackName)(domain, id, &name);
    entry->second = text(name);
  }
  add({.kind = SpoolRecord::Call,
       .text = entry->second,
       .startNs = call.start,
       .endNs = call.end,
       .place = call.threadId,
       .id = call.correlationId});
}

void SpoolWriter::addMarker(const CUpti_ActivityMarker2& marker) {
  const bool ends = (marker.flags & CUPTI_ACTIVITY_FLAG_MARKER_END) != 0;
  add({.kind = ends                                                     ? SpoolRecord::RangeEnd
               : (marker.flags & CUPTI_ACTIVITY_FLAG_MARKER_START) != 0 ? SpoolRecord::RangeStart
                                                                        : SpoolRecord::Mark,
       .text = ends ? 0 : text(marker.name),
       .startNs = marker.timestamp,
       .endNs = marker.timestamp,
       .place = marker.objectId.pt.threadId,
       .id = marker.id});
}

void SpoolWriter::add(const CUpti_Activity& activity) {
  const auto addCopy = [this](const auto& copy) {
    addWork(
        {.kind = SpoolRecord::Copy, .direction = copy.copyKind, .isPageable = isPageable(copy), .bytes = copy.bytes},
        copy);
  };
  const auto extents = [](auto... sizes) { return std::array{static_cast<std::uint32_t>(sizes)...}; };
  if (activity.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const auto& kernel = reinterpret_cast<const KernelRecord&>(activity);
    addWork({.kind = SpoolRecord::Kernel,
             .text = text(kernel.name),
             .bytes = static_cast<std::uint64_t>(kernel.staticSharedMemory + kernel.dynamicSharedMemory),
             .registers = kernel.registersPerThread,
             .grid = extents(kernel.gridX, kernel.gridY, kernel.gridZ),
             .block = extents(kernel.blockX, kernel.blockY, kernel.blockZ)},
            kernel);
  } else if (activity.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    addCopy(reinterpret_cast<const CUpti_ActivityMemcpy6&>(activity));
  } else if (activity.kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
    addCopy(reinterpret_cast<const CUpti_ActivityMemcpyPtoP4&>(activity));
  } else if (activity.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const auto& fill = reinterpret_cast<const CUpti_ActivityMemset4&>(activity);
    addWork({.kind = SpoolRecord::Memset, .bytes = fill.bytes}, fill);
  } else if (activity.kind == CUPTI_ACTIVITY_KIND_RUNTIME || activity.kind == CUPTI_ACTIVITY_KIND_DRIVER) {
    addCall(reinterpret_cast<const CUpti_ActivityAPI&>(activity));
  } else if (activity.kind == CUPTI_ACTIVITY_KIND_MARKER) {
    addMarker(reinterpret_cast<const CUpti_ActivityMarker2&>(activity));
  } else if (activity.kind == CUPTI_ACTIVITY_KIND_NAME) {
    const auto& name = reinterpret_cast<const CUpti_ActivityName&>(activity);
    if (name.objectKind == CUPTI_ACTIVITY_OBJECT_THREAD)
      add({.kind = SpoolRecord::ThreadName, .text = text(name.name), .place = name.objectId.pt.threadId});
  } else if (activity.kind == CUPTI_ACTIVITY_KIND_DEVICE) {
    const auto& gpu = reinterpret_cast<const CUpti_ActivityDevice5&>(activity);
    add({.kind = SpoolRecord::Device,
         .text = text(gpu.name),
         .bytes = gpu.globalMemorySize,
         .device = gpu.id,
         .grid = extents(gpu.computeCapabilityMajor, gpu.computeCapabilityMinor, gpu.numMultiprocessors)});
  }
}

}  // namespace isobar::profiler
