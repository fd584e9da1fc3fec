#pragma once

#include <functional>
#include <unordered_map>

#include "profiler/cupti/activity_records.h"
#include "profiler/trace/activity_builder.h"

namespace isobar::profiler {

/// Turns CUPTI's activity records, which come in any order, into events. It calls nothing of CUPTI's.
class ActivityDecoder {
 public:
  struct Names {
    std::string device;
    /// The short name of a kernel, and the knobs that it has now. Where two share their code, the grid tells them
    /// apart.
    std::function<std::pair<std::string, std::string>(const char* symbol, std::int64_t blocks)> kernel;
    std::function<std::string(CUpti_CallbackId)> runtimeCall;
  };

  ActivityDecoder(ActivityBuilder& builder, Names names) : builder_(builder), names_(std::move(names)) {}

  /// Keeps nothing that points into the record.
  void decode(const CUpti_Activity& record);

  /// Hands the events to the builder. A call belongs to the step whose NVTX range it began in, and device work to
  /// the step of the call that queued it, so call this once all three have been decoded.
  void finish();

 private:
  void addKernel(const KernelRecord& kernel);
  void addCall(const CUpti_ActivityAPI& call);
  void addMarker(const CUpti_ActivityMarker2& marker);
  template <class Record>
  void addDeviceWork(const Record& record, std::uint32_t type, std::uint64_t bytes);
  bool isMeasured(std::uint64_t start, std::uint64_t end);

  ActivityBuilder& builder_;
  Names names_;
  std::unordered_map<CUpti_CallbackId, std::uint32_t> callTypes_;
  std::unordered_map<std::uint32_t, std::uint32_t> streamTracks_;
  std::unordered_map<std::uint32_t, Event> halfRanges_;  // By marker id, until both ends have come.
  std::vector<Event> ranges_;
  std::vector<Event> calls_;
  std::vector<Event> deviceWork_;
};

}  // namespace isobar::profiler
