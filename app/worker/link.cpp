#include "app/worker/link.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "engine/core/error.h"
#include "engine/core/output_file.h"
#include "profiler/capture/frame_codec.h"
#include "profiler/trace/totals.h"

namespace isobar::app {
namespace {

constexpr std::size_t kBacklogWithoutEvents = 256;
/// ssh and the network would buffer megabytes, which is seconds of delay on a slow link.
constexpr std::uint64_t kMostBytesOnTheirWay = 384 << 10;
/// Minutes of totals. A view that has stopped reading for that long does hold the model up, to bound memory.
constexpr std::size_t kLongestBacklog = 50000;

}  // namespace

CommandQueue::CommandQueue(int descriptor, OnReceipt onReceipt)
    : onReceipt_(std::move(onReceipt)),
      wake_(eventfd(0, EFD_CLOEXEC)),
      reader_([this, descriptor] { read(descriptor); }) {}

CommandQueue::~CommandQueue() {
  eventfd_write(wake_, 1);
  reader_.join();
  close(wake_);
}

void CommandQueue::read(int descriptor) {
  profiler::FrameDecoder decoder;
  std::string error;
  try {
    for (std::array<char, 65536> bytes;;) {
      std::array waiting{pollfd{descriptor, POLLIN, 0}, pollfd{wake_, POLLIN, 0}};
      if (poll(waiting.data(), waiting.size(), -1) < 0) continue;
      const ssize_t count = waiting[1].revents != 0 ? 0 : ::read(descriptor, bytes.data(), bytes.size());
      if (count <= 0) break;
      decoder.feed({bytes.data(), static_cast<std::size_t>(count)});
      const std::scoped_lock lock(mutex_);
      for (wire::Command command; decoder.next(command);) {
        if (!command.has_receipt()) commands_.push_back(command);
        if (command.has_receipt() && onReceipt_) onReceipt_(command.receipt());
      }
      changed_.notify_all();
    }
  } catch (const engine::InputError& predicate) {
    error = std::string("The stream of commands ") + predicate.what() + ".";
  }
  const std::scoped_lock lock(mutex_);
  ended_ = true;
  error_ = error;
  changed_.notify_all();
}

std::optional<wire::Command> CommandQueue::pop(double seconds) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::duration<double>(seconds), [this] { return ended_ || !commands_.empty(); });
  if (commands_.empty()) return std::nullopt;
  wire::Command command = std::move(commands_.front());
  commands_.pop_front();
  return command;
}

bool CommandQueue::hasCommand() const {
  const std::scoped_lock lock(mutex_);
  return !commands_.empty();
}

bool CommandQueue::holdsCancel() const {
  const std::scoped_lock lock(mutex_);
  return ended_ || std::ranges::any_of(commands_, [](const wire::Command& command) {
           return command.has_cancel() || command.has_start();
         });
}

bool CommandQueue::isExhausted() const {
  const std::scoped_lock lock(mutex_);
  if (!ended_ || !commands_.empty()) return false;
  if (!error_.empty()) throw engine::InputError(error_);
  return true;
}

RecordSender::RecordSender(int descriptor) : writer_([this, descriptor] { write(descriptor); }) {}

RecordSender::~RecordSender() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

void RecordSender::send(wire::Record record) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return broken_ || records_.size() < kLongestBacklog; });
  if (broken_) return;
  if (record.has_activity() && (records_.size() > kBacklogWithoutEvents || isLinkFull()))
    profiler::omitEvents(*record.mutable_activity());
  unsentFrames_ += record.has_frame() ? 1 : 0;
  unsentAnswers_ += record.has_answer() ? 1 : 0;
  records_.push_back(std::move(record));
  changed_.notify_all();
}

void RecordSender::write(int descriptor) {
  bool works = engine::writeAll(descriptor, profiler::streamHeader());
  std::unique_lock lock(mutex_);
  while (works) {
    changed_.wait(lock, [this] { return closing_ || !records_.empty(); });
    if (records_.empty()) return;
    const wire::Record record = std::move(records_.front());
    records_.pop_front();
    lock.unlock();
    const std::string frame = profiler::encodeFrame(record);
    works = engine::writeAll(descriptor, frame);
    lock.lock();
    written_ += frame.size();
    unsentFrames_ -= record.has_frame() ? 1 : 0;
    unsentAnswers_ -= record.has_answer() ? 1 : 0;
    changed_.notify_all();
  }
  broken_ = true;
  changed_.notify_all();
}

void RecordSender::acknowledge(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  acknowledged_ = bytes;
}

bool RecordSender::isLinkFull() const { return acknowledged_ && written_ > *acknowledged_ + kMostBytesOnTheirWay; }

bool RecordSender::hasUnsentFrame() const {
  const std::scoped_lock lock(mutex_);
  return unsentFrames_ > 0 || isLinkFull();
}

bool RecordSender::hasUnsentAnswer() const {
  const std::scoped_lock lock(mutex_);
  return unsentAnswers_ > 0 || isLinkFull();
}

bool RecordSender::isBroken() const {
  const std::scoped_lock lock(mutex_);
  return broken_;
}

}  // namespace isobar::app
