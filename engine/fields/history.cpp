#include "engine/fields/history.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/mesh/polygons.h"

namespace isobar::engine::fields {
namespace {

bool isShared(const WorkloadFacts& facts) { return !facts.cellRanks.empty(); }

/// Two at least, so that one is taken while another is written.
std::size_t recordsThatFit(const WorkloadFacts& facts, const std::vector<int>& fields) {
  if (isShared(facts)) return 1;
  std::size_t bytes = 1;
  for (const int field : fields) bytes += sizeof(float) * facts.levelCount(field) * facts.mesh->cells();
  const std::size_t room = freeHostBytes();
  if (2 * bytes > room) {
    throw InputError(fmt::format("The history needs {} of memory for two records, and {} is free; choose fewer fields.",
                                 bytesText(2.0 * bytes), bytesText(room)));
  }
  return std::max<std::size_t>(2, std::min(room / 4, std::size_t{2} << 30) / bytes);
}

}  // namespace

History::History(const std::filesystem::path& path, Overwrite overwrite, Workload& workload, std::vector<int> fields)
    : workload_(workload),
      fields_(std::move(fields)),
      file_(path, overwrite, workload.facts(), fields_),
      mostUnwritten_(recordsThatFit(workload.facts(), fields_)),
      writer_([this] { writeAll(); }) {}

History::~History() { join(); }

void History::take(double seconds) {
  const std::int64_t start = nowNs();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return unwritten_.size() < mostUnwritten_ || !failure_.empty(); });
  lock.unlock();
  if (!failure().empty()) return;

  if (isShared(workload_.facts())) {
    std::vector<float> slice;
    const std::string why = append(seconds, [&](std::size_t field, std::size_t level) {
      return (slice = workload_.sample(fields_[field], static_cast<int>(level))).data();
    });
    lock.lock();
    failure_ = why;
  } else {
    Taken record{seconds};
    for (const int field : fields_) {
      const bool isKnown = taken_ > 0 && workload_.facts().fields[field].isConstant;
      record.volumes.push_back(isKnown ? alreadyHere({}) : workload_.sampleVolumeLater(field));
    }
    lock.lock();
    unwritten_.push_back(std::move(record));
  }
  ++taken_;
  waitedSeconds_ += secondsSince(start);
  changed_.notify_all();
}

std::string History::failure() {
  const std::lock_guard lock(mutex_);
  return failure_;
}

void History::finish() {
  join();
  file_.close();
}

void History::join() {
  {
    const std::lock_guard lock(mutex_);
    isEnding_ = true;
  }
  changed_.notify_all();
  if (writer_.joinable()) writer_.join();
}

std::string History::append(double seconds, const HistoryFile::SliceOf& sliceOf) {
  try {
    file_.append(seconds, sliceOf);
    ++written_;
    return {};
  } catch (const std::exception& error) {
    std::string failure = error.what();
    if (failure.ends_with('.')) failure.pop_back();
    return written_ > 0 ? fmt::format("{}, so it ends after record {}", failure, written_) : failure;
  }
}

void History::writeAll() {
  std::unique_lock lock(mutex_);
  while (failure_.empty()) {
    changed_.wait(lock, [&] { return !unwritten_.empty() || isEnding_; });
    if (unwritten_.empty()) return;
    const Taken& taken = unwritten_.front();
    lock.unlock();
    std::vector<float> volume;
    const std::string failure = append(taken.seconds, [&](std::size_t field, std::size_t level) {
      if (level == 0) volume = taken.volumes[field]();
      return &volume[level * volume.size() / workload_.facts().levelCount(fields_[field])];
    });
    lock.lock();
    failure_ = failure;
    unwritten_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace isobar::engine::fields
