#include "profiler/formats/program_trace.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/error.h"
#include "profiler/trace/names.h"

namespace isobar::profiler {

std::uint32_t ProgramTrace::row(const Row& row) {
  const auto [entry, isNew] = rowNumbers_.try_emplace(row, rows_.size());
  if (isNew && rows_.size() == kMostRows) throw engine::InputError("is over the limit of 100000 threads and streams");
  if (isNew) rows_.push_back({row});
  return entry->second;
}

std::uint32_t ProgramTrace::streamRow(std::int64_t process, std::int64_t gpu, std::int64_t stream, std::string noun) {
  return row({process, stream, static_cast<int>(std::clamp<std::int64_t>(gpu, 0, 9999)), std::move(noun)});
}

std::uint32_t ProgramTrace::kernelType(std::string_view name, const Launch& launch) {
  if (name.starts_with("_Z")) {
    const auto [entry, isNew] = demangled_.try_emplace(std::string(name));
    if (isNew) entry->second = demangle(entry->first);
    name = entry->second;
  }
  const auto product = [](double most, auto... factors) { return std::min(most, (1.0 * ... * factors)); };
  const auto& [grid, block, registers, sharedBytes] = launch;
  return types_.type(wire::EventType::KERNEL, name,
                     {static_cast<int>(product(1e4, block[0])),
                      static_cast<int>(product(1e4, block[1], block[2])),
                      static_cast<std::int64_t>(product(1e14, grid[0], grid[1], grid[2])),
                      registers,
                      sharedBytes,
                      {},
                      {grid[0], grid[1], grid[2], block[0], block[1], block[2]}});
}

std::uint32_t ProgramTrace::copyType(std::int64_t direction, bool isPageable) {
  return types_.type(wire::EventType::COPY, copyName(direction, isPageable));
}

std::int64_t ProgramTrace::correlation(std::int64_t process, std::int64_t id) {
  if (id <= 0) return 0;
  const std::int64_t place = processNumbers_.try_emplace(process, processNumbers_.size()).first->second;
  return std::int64_t{number_} % 1024 << 50 | place % 16384 << 36 | id % (std::int64_t{1} << 36);
}

void ProgramTrace::add(const Event& event) {
  constexpr std::int64_t kBound = std::int64_t{1} << 61;
  if (event.endNs < event.startNs) return void(++lost);
  if (event.startNs <= -kBound || event.endNs >= kBound) throw engine::InputError("has an impossible time");
  if (++size_ > kMostEvents) throw engine::InputError("is over the limit of 200 million events");
  rows_[event.track].events.push_back(event);
  lastNs_ = std::max(lastNs_, event.endNs);
}

void ProgramTrace::addUnended(std::span<const Event> ranges) {
  for (const Event& range : ranges) lastNs_ = std::max(lastNs_, range.startNs);
  for (const Event& range : ranges)
    add({range.track, range.type, range.startNs, lastNs_, 0, range.correlation, range.bytes});
  if (!ranges.empty())
    remarks.push_back(fmt::format("Ranges that never end ({}) are drawn to the end of the trace.", ranges.size()));
}

std::optional<TimeSpan> ProgramTrace::extent() const {
  TimeSpan all{INT64_MAX, INT64_MIN};
  for (const Contents& contents : rows_) {
    for (const Event& event : contents.events)
      all = {std::min(all.startNs, event.startNs), std::max(all.endNs, event.endNs)};
  }
  return size_ == 0 ? std::nullopt : std::optional(all);
}

}  // namespace isobar::profiler
