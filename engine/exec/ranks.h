#pragma once

// The processes of one MPI job. Open MPI is opened on demand, and only under a launcher. No wait is blind: rank 0 hears
// of another's failure in any of them, and a long one sleeps.

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace isobar::engine {

struct Message {
  int peer = 0;
  void* data = nullptr;
  std::size_t bytes = 0;
};

/// Told of each halo exchange. Both ends of a message have the same `exchange`.
class ExchangeObserver {
 public:
  virtual ~ExchangeObserver() = default;
  virtual void onMessage(const Message& message, bool isSent, std::int64_t exchange, std::int64_t ns) = 0;
  virtual void onWait(std::int64_t startNs, std::int64_t endNs) = 0;
};

template <class T>
std::string bytesOf(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <class T>
std::vector<T> valuesOf(std::string_view bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

/// Every rank makes the same calls in the same order, from the thread that joined. They throw RunError on rank 0 once
/// another rank has failed.
class Ranks {
 public:
  /// How many processes the launcher started; 1 with none.
  static int launched();
  /// Starts MPI, and shares the host's cores among its ranks. Throws RunError.
  static Ranks& join();
  /// Null until then.
  static Ranks* world();

  int rank() const { return rank_; }
  int count() const { return count_; }
  /// Among those of this host.
  int localRank() const { return localRank_; }
  int localCount() const { return localCount_; }
  bool takesGpuMemory() const { return takesGpuMemory_; }

  /// From rank 0.
  void broadcast(std::string& bytes);
  /// On rank 0, every rank's bytes in order; elsewhere, none.
  std::vector<std::string> gather(std::string bytes);

  /// On rank 0, `total` rows of `width` values, of which each rank gives those that it numbers; elsewhere, none.
  template <class T>
  std::vector<T> gatherRows(std::span<const int> numbers, std::span<const T> rows, std::size_t width,
                            std::size_t total) {
    std::vector<T> whole(rank_ == 0 ? total * width : 0);
    const std::size_t rowBytes = width * sizeof(T);
    for (const std::string& part : gather(bytesOf(numbers) + bytesOf(rows))) {
      const std::size_t count = part.size() / (sizeof(int) + rowBytes);
      const char* row = part.data() + count * sizeof(int);
      for (const int number : valuesOf<int>({part.data(), row})) {
        std::memcpy(&whole[number * width], row, rowBytes);
        row += rowBytes;
      }
    }
    return whole;
  }

  /// Starts a halo exchange, which `complete` waits for.
  void post(std::span<const Message> sends, std::span<const Message> receives);
  void complete();
  void observe(ExchangeObserver* observer) { observer_ = observer; }
  /// In `complete`, so far.
  double waitedSeconds() const { return waitedSeconds_; }

  /// On rank 0, how far each rank's clock is ahead of its own.
  std::vector<std::int64_t> clockLeadsNs();

  /// The ranks are out of step for good. Every later call throws this.
  void markBroken(const std::string& why);
  bool isBroken() const { return !whyBroken_.empty(); }
  /// For a rank other than 0: tells rank 0 why, and waits to be ended.
  [[noreturn]] void fail(const std::string& why);
  /// Ends MPI; or, if the ranks are out of step, the whole job with this exit code.
  void leave(int code);

 private:
  class Mpi;

  Ranks();
  void requireWhole() const;
  void send(int peer, std::string_view bytes);
  std::string receive(int peer);
  /// Waits for all that was started, and tells `observer_` of each receive if `isExchange`.
  void await(bool isExchange = false);

  std::shared_ptr<Mpi> mpi_;
  int rank_ = 0;
  int count_ = 1;
  int localRank_ = 0;
  int localCount_ = 1;
  bool takesGpuMemory_ = false;
  std::vector<Message> receives_;
  std::int64_t exchanges_ = 0;
  double waitedSeconds_ = 0;
  ExchangeObserver* observer_ = nullptr;
  std::string whyBroken_;
};

}  // namespace isobar::engine
