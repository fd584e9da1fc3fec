#include "profiler/formats/trace_emitter.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/look_up.h"
#include "profiler/formats/kernel_description.h"
#include "profiler/trace/names.h"

namespace isobar::profiler {
namespace {

constexpr std::size_t kBatchEvents = 65536;

using engine::lookUp;

/// -1 for a row of the host.
int gpuNumberOf(const ProgramTrace& trace, const Row& row) {
  const int* ofProcess = lookUp(trace.gpuOfProcess, row.process);
  return ofProcess ? *ofProcess : row.gpu;
}

/// "python (412)". A name that holds the number already is left as it is, as is one that stands for no number.
std::string numbered(const std::string* name, const std::string& noun, std::int64_t number) {
  const std::string digits = std::to_string(number);
  if (!name || name->empty()) return noun + " " + digits;
  return number < 0 || name->find(digits) != std::string::npos ? *name : *name + " (" + digits + ")";
}

/// An event comes before those within it.
bool isEarlier(const Event& a, const Event& b) {
  return a.startNs != b.startNs ? a.startNs < b.startNs : a.endNs > b.endNs;
}

}  // namespace

const Gpu* TraceEmitter::gpuOf(const ProgramTrace& trace, const Row& row) {
  return lookUp(trace.gpus, gpuNumberOf(trace, row));
}

void TraceEmitter::begin(wire::RunInfo run, std::span<const ProgramTrace* const> traces) {
  run.set_version(ISOBAR_VERSION);
  run.set_workload(kTraceWorkload);
  wire::Device& device = *run.mutable_device();
  for (const ProgramTrace* trace : traces) {
    for (const ProgramTrace::Contents& contents : trace->rows_) {
      const int number = gpuNumberOf(*trace, contents.row);
      if (number < 0 || contents.events.empty() || !device.backend().empty()) continue;
      const Gpu gpu = trace->gpus.contains(number) ? trace->gpus.at(number) : Gpu();
      device.set_name(gpu.name.empty() ? "an unnamed GPU" : asUtf8(gpu.name));
      device.set_backend(gpu.isAmd ? "hip" : "cuda");
      device.set_index(number);
      device.set_units(gpu.units);
      device.set_architecture(asUtf8(gpu.architecture));
      device.set_memory_bytes(gpu.memoryBytes);
    }
  }
  wire::Record record;
  *record.mutable_run() = std::move(run);
  sink_(std::move(record));
}

std::uint32_t TraceEmitter::declare(const ProgramTrace& trace, const Row& row, const std::string& label) {
  const int number = gpuNumberOf(trace, row);
  const Gpu* gpu = gpuOf(trace, row);
  const std::string group = number < 0 ? numbered(lookUp(trace.processNames, row.process), "Process", row.process)
                            : gpu && !gpu->name.empty() ? fmt::format("GPU {}: {}", number, gpu->name)
                                                        : fmt::format("GPU {}", number);
  const std::string whole = label + group;
  std::string name = row.gpu >= 0 ? numbered(nullptr, row.layer, row.number)
                                  : numbered(lookUp(trace.threadNames, {row.process, row.number}),
                                             number < 0 ? "Thread" : "Stream", row.number);
  if (row.gpu < 0 && !row.layer.empty()) name.insert(0, row.layer + ", ");
  // Each process numbers its streams for itself.
  if (row.gpu >= 0 && builder_.hasTrack(whole, name)) name += fmt::format(", process {}", row.process);
  if (builder_.hasTrack(whole, name)) name += fmt::format(" #{}", builder_.trackCount());
  // GPUs come first, and what has no number of its own last.
  const auto within = static_cast<int>(row.number < 0 ? 99'999 : std::min<std::int64_t>(row.number, 99'998));
  return builder_.track(whole, name, number < 0 ? 1 + (row.process < 0 ? 1 : 0) : (number - 10'000) * 100'000 + within);
}

void TraceEmitter::emitEvents(ProgramTrace& trace, std::int64_t originNs, const std::string& label) {
  builder_.addLost(trace.lost);
  const bool hasLosses = std::exchange(trace.lost, 0) > 0;
  gpuOfType_.resize(builder_.typeCount());
  for (const auto& [row, index] : trace.rowNumbers_) {
    auto& [_, events, track] = trace.rows_[index];
    if (events.empty()) continue;
    if (!track) track = declare(trace, row, label);
    if (!std::ranges::is_sorted(events, isEarlier)) std::sort(events.begin(), events.end(), isEarlier);
    const Gpu* gpu = gpuOf(trace, row);
    for (; !events.empty(); events.pop_front()) {
      Event& event = events.front();
      if (gpu) gpuOfType_[event.type] = gpu;
      builder_.add(
          {*track, event.type, event.startNs - originNs, event.endNs - originNs, 0, event.correlation, event.bytes});
      if (++batched_ == kBatchEvents) emitBatch();
    }
  }
  trace.size_ = 0;
  if (batched_ > 0 || hasLosses) emitBatch();
}

void TraceEmitter::emitBatch() {
  wire::Record record;
  *record.mutable_activity() = builder_.take();
  if ((emitted_ += std::exchange(batched_, 0)) > mostInDetail) omitEvents(*record.mutable_activity());
  totals_.add(record.activity());
  sink_(std::move(record));
}

void TraceEmitter::emitKernels() {
  for (const NamedTally& kernel : totals_.kernels()) {
    // For each block shape, the launch that takes most time; the heaviest last, since the last is the one on show.
    std::map<std::string, std::pair<std::uint64_t, std::uint32_t>> byShape;
    for (const std::uint32_t type : totals_.typesOfKernel(kernel.name)) {
      auto& heaviest = byShape[shapeText(totals_.types()[type].shape())];
      heaviest = std::max(heaviest, {totals_.ofType(type).totalNs, type});
    }
    std::vector<std::pair<std::uint64_t, std::uint32_t>> launches;
    launches.reserve(byShape.size());
    for (const auto& [shape, heaviest] : byShape) launches.push_back(heaviest);
    std::ranges::sort(launches);
    const std::uint32_t usual = launches.back().second;
    const auto [entry, isNew] = described_.try_emplace(kernel.name, usual);
    if (!isNew && std::exchange(entry->second, usual) == usual) continue;
    for (const auto& [ns, type] : launches) {
      wire::Record record;
      *record.mutable_kernel() = describeLaunch(totals_.types()[type], gpuOfType_[type]);
      *record.mutable_kernel()->mutable_default_shape() = totals_.types()[usual].shape();
      sink_(std::move(record));
    }
  }
}

void TraceEmitter::emitRemarks(const ProgramTrace& trace, const std::string& label) {
  std::vector<std::string> remarks = trace.remarks;
  std::vector<std::string> counts;
  for (const auto& [what, count] : trace.leftOut) counts.push_back(fmt::format("{} ({})", what, count));
  if (!counts.empty()) remarks.push_back(fmt::format("Not shown: {}.", fmt::join(counts, ", ")));
  for (const std::string& remark : remarks) sink_(noticeOf(wire::Notice::REMARK, label + remark));
}

}  // namespace isobar::profiler
