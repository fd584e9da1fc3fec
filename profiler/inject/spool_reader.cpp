#include "profiler/inject/spool_reader.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "profiler/trace/names.h"

namespace isobar::profiler {

SpoolReader::SpoolReader(std::filesystem::path folder, ProgramTrace& trace)
    : folder_(std::move(folder)), lock_(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)), trace_(trace) {
  flock(lock_, LOCK_EX);
}

SpoolReader::~SpoolReader() { close(lock_); }

bool SpoolReader::read() {
  bool hasMore = false;
  for (const auto& file : std::filesystem::directory_iterator(folder_)) hasMore = read(file, spools_[file]) || hasMore;
  return hasMore;
}

bool SpoolReader::read(const std::filesystem::path& path, Spool& spool) {
  constexpr std::uint64_t kMostBytes = 16 << 20;
  const std::uint64_t waiting = file_size(path) - spool.offset;
  if (waiting == 0) return false;
  std::string bytes = std::move(spool.rest);
  const std::size_t before = bytes.size();
  bytes.resize(before + std::min(waiting, kMostBytes));
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  const ssize_t count =
      std::max<ssize_t>(0, pread(file, &bytes[before], bytes.size() - before, static_cast<off_t>(spool.offset)));
  spool.offset += count;
  fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(spool.offset / 65536 * 65536));
  close(file);

  std::string_view unread(bytes.data(), before + count);
  for (SpoolRecord record; unread.size() >= sizeof record;) {
    std::memcpy(&record, unread.data(), sizeof record);
    const std::uint64_t textBytes = record.kind == SpoolRecord::Text ? record.bytes : 0;
    if (unread.size() - sizeof record < textBytes) break;
    const std::string text(unread.substr(sizeof record, textBytes));
    record.kind == SpoolRecord::Text ? spool.texts.push_back(text.starts_with("_Z") ? demangle(text) : text)
                                     : take(record, spool);
    unread.remove_prefix(sizeof record + textBytes);
  }
  spool.rest = unread;
  return count > 0 && waiting > kMostBytes;
}

void SpoolReader::take(const SpoolRecord& record, Spool& spool) {
  const std::string& text = spool.texts.at(record.text);
  switch (record.kind) {
    case SpoolRecord::Process:
      return void(trace_.processNames[spool.process = record.place] = text);
    case SpoolRecord::Device:
      return void(trace_.gpus.try_emplace(static_cast<int>(record.device),
                                          Gpu{text, fmt::format("{}.{}", record.grid[0], record.grid[1]),
                                              static_cast<int>(record.grid[2]), record.bytes}));
    case SpoolRecord::ThreadName:
      return void(trace_.threadNames[{spool.process, record.place}] = text);
    case SpoolRecord::Lost:
      return void(trace_.lost += record.bytes);
    case SpoolRecord::Failure:
      trace_.remarks.push_back(fmt::format("Process {} could not be traced. {}", spool.process, text));
      [[fallthrough]];
    case SpoolRecord::Ended:
      return void(spool.isDone = true);
    default:
      addEvent(record, text, spool);
  }
}

void SpoolReader::addEvent(const SpoolRecord& record, const std::string& text, Spool& spool) {
  Event event{0, 0, static_cast<std::int64_t>(record.startNs), static_cast<std::int64_t>(record.endNs)};
  if (record.kind <= SpoolRecord::Call) event.correlation = trace_.correlation(spool.process, record.id);
  if (record.kind < SpoolRecord::Call) {
    hasDeviceWork_ = true;
    event.track = trace_.streamRow(spool.process, record.device, record.place);
    event.bytes = record.kind == SpoolRecord::Kernel ? 0 : record.bytes;
    event.type = record.kind == SpoolRecord::Kernel ? trace_.kernelType(
                     text, {record.grid, record.block, static_cast<int>(record.registers), record.bytes})
                 : record.kind == SpoolRecord::Copy ? trace_.copyType(record.direction, record.isPageable != 0)
                                                    : trace_.type(wire::EventType::MEMSET, "Memset");
  } else if (record.kind != SpoolRecord::RangeEnd) {
    const bool isCall = record.kind == SpoolRecord::Call;
    event.track = trace_.threadRow(spool.process, record.place, isCall ? "CUDA" : "NVTX");
    event.type =
        isCall ? trace_.type(wire::EventType::API_CALL, callName(text)) : trace_.type(wire::EventType::SPAN, text);
  }
  if (record.kind != SpoolRecord::RangeStart && record.kind != SpoolRecord::RangeEnd) return trace_.addMeasured(event);
  record.kind == SpoolRecord::RangeStart ? void(spool.begun[record.id] = event)
                                         : void(spool.ended[record.id] = event.endNs);
  if (!spool.begun.contains(record.id) || !spool.ended.contains(record.id)) return;
  event = spool.begun.extract(record.id).mapped();
  event.endNs = spool.ended.extract(record.id).mapped();
  trace_.addMeasured(event);
}

void SpoolReader::finish() {
  std::vector<Event> unended;
  std::vector<std::int64_t> unfinished;
  for (const auto& [path, spool] : spools_) {
    for (const auto& [id, range] : spool.begun) unended.push_back(range);
    if (!spool.ended.empty()) trace_.leftOut["ends with no beginning"] += spool.ended.size();
    if (!spool.isDone) unfinished.push_back(spool.process);
  }
  trace_.addUnended(unended);
  if (unfinished.empty()) return;
  trace_.remarks.push_back(fmt::format(
      "The last records of process {} may be missing: it crashed, skipped its exit handlers or is still running.",
      fmt::join(unfinished, ", ")));
}

}  // namespace isobar::profiler
