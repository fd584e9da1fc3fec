#pragma once

// The worker's two ends of the stream. Each has a thread, so that a slow view never stalls the model.

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "profiler/capture/stream.pb.h"

namespace isobar::app {

class CommandQueue {
 public:
  using OnReceipt = std::function<void(const wire::Receipt&)>;

  /// Reads until the descriptor closes or the queue is destroyed. Receipts are not queued, but passed on at once.
  explicit CommandQueue(int descriptor, OnReceipt onReceipt = {});
  ~CommandQueue();

  /// The next command, waiting up to `seconds` for one to come.
  std::optional<wire::Command> pop(double seconds);
  bool hasCommand() const;
  /// A Cancel or a Start is waiting, or the input has ended.
  bool holdsCancel() const;
  /// The input has ended and every command has been taken. Throws InputError if it ended by being unreadable.
  bool isExhausted() const;

 private:
  void read(int descriptor);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<wire::Command> commands_;
  bool ended_ = false;
  std::string error_;
  OnReceipt onReceipt_;
  int wake_;
  std::jthread reader_;
};

class RecordSender {
 public:
  explicit RecordSender(int descriptor);
  /// Waits until everything has been sent, or the other end has gone.
  ~RecordSender();

  /// When the other end is far behind, an activity's events are left out and only its totals go.
  void send(wire::Record record);
  /// The other end has had so many bytes. From then on, what is still on its way counts as unsent.
  void acknowledge(std::uint64_t bytes);
  /// A frame that has not gone yet; while there is one, further frames are better skipped.
  bool hasUnsentFrame() const;
  bool hasUnsentAnswer() const;
  bool isBroken() const;

 private:
  void write(int descriptor);
  bool isLinkFull() const;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<wire::Record> records_;
  int unsentFrames_ = 0;
  int unsentAnswers_ = 0;
  std::uint64_t written_ = 0;
  std::optional<std::uint64_t> acknowledged_;
  bool closing_ = false;
  bool broken_ = false;
  std::jthread writer_;
};

}  // namespace isobar::app
