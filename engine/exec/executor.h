#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/exec/device.h"
#include "engine/exec/elements.h"
#include "engine/exec/kernel.h"

namespace isobar::engine {

class Ranks;

/// Memory on an executor's device, zeroed and aligned to 128 bytes or more. On a GPU the host must not read it.
class Buffer {
 public:
  Buffer() = default;
  Buffer(void* data, std::size_t bytes, void (*release)(void*)) : data_(data, release), bytes_(bytes) {}

  template <class T = std::byte>
  T* data() const {
    return static_cast<T*>(data_.get());
  }
  std::size_t bytes() const { return bytes_; }

 private:
  std::unique_ptr<void, void (*)(void*)> data_{nullptr, nullptr};
  std::size_t bytes_ = 0;
};

/// Hands over values that were set aside earlier. It may be called once, from any thread.
using Deferred = std::function<std::vector<float>()>;

inline Deferred alreadyHere(std::vector<float> values) {
  return [kept = std::move(values)]() mutable { return std::move(kept); };
}

/// When one CPU thread worked on a launch; both are 0 if it got no tile.
struct ThreadSpan {
  std::int64_t startNs = 0;
  std::int64_t endNs = 0;
};

/// Told of every launch, on the launching thread.
class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;
  virtual void beforeLaunch(const Kernel& kernel, const void* arguments) = 0;
  /// `threads` is empty on a GPU, where the kernel may not have started yet.
  virtual void afterLaunch(const Kernel& kernel, std::span<const ThreadSpan> threads) = 0;
};

/// One back end on one device: its memory, the kernels of one workload, and one in-order queue.
/// Use it from the thread that made it. Failures throw RunError.
class Executor {
 public:
  static std::unique_ptr<Executor> create(const Device& device);
  virtual ~Executor() = default;

  const Device& device() const { return device_; }
  bool isGpu() const { return device_.backend == Backend::Cuda; }

  /// Those among which its workload is to be shared; null for one process.
  Ranks* ranks() const { return ranks_; }
  void shareWith(Ranks& ranks) { ranks_ = &ranks; }

  virtual std::size_t freeBytes() const = 0;
  /// Main memory that kernels can use too.
  virtual Buffer allocateOnHost(std::size_t bytes) { return allocate(bytes); }
  Buffer allocate(std::size_t bytes) {
    bytesAllocated_ += bytes;
    return reserve(bytes);
  }
  /// An upper bound on what its workload holds: all that was ever allocated.
  std::size_t bytesHeld() const { return bytesAllocated_; }
  /// Copies in any direction, in queue order. Host memory on either side is finished with on return.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* to, unsigned char byte, std::size_t bytes) = 0;
  virtual void synchronize() = 0;
  /// `awaitMark` waits only for what was queued before the last `mark`.
  virtual void mark() {}
  virtual void awaitMark() {}
  /// The offset in bytes of the first difference, if there is one.
  virtual std::optional<std::size_t> firstDifference(const Comparison& comparison) = 0;
  /// Queues `work` so many times, and waits. Time it through timeInterleaved rather than with this.
  virtual double secondsPerCall(const std::function<void()>& work, int calls) = 0;

  template <class T>
  Buffer upload(const std::vector<T>& values) {
    Buffer buffer = allocate(values.size() * sizeof(T));
    copy(buffer.data(), values.data(), buffer.bytes());
    return buffer;
  }

  template <class T>
  std::vector<T> download(const T* from, std::size_t count) {
    std::vector<T> values(count);
    copy(values.data(), from, count * sizeof(T));
    return values;
  }

  /// Sets the values aside, in queue order. A GPU goes on with its queue while they are fetched.
  virtual Deferred downloadLater(const float* from, std::size_t count) { return alreadyHere(download(from, count)); }

  /// The reference stays valid for the executor's life.
  Kernel& addKernel(KernelSpec spec);
  const std::deque<Kernel>& kernels() const { return kernels_; }
  /// Throws InputError, listing the kernels, for a name that is not a tunable kernel's.
  Kernel& kernel(std::string_view name);

  /// What `shape` would launch with the kernel's present code, or why the kernel or the device cannot take it.
  virtual LaunchPlan plan(const Kernel& kernel, const BlockShape& shape) const = 0;
  /// A copy of the kernel with another shape and that shape's code, ready to launch. Throws InputError for an
  /// impossible shape.
  Kernel reshaped(const Kernel& kernel, const BlockShape& shape);
  /// Takes effect from the next launch. Throws InputError for an impossible shape.
  void setShape(Kernel& kernel, const BlockShape& shape) { kernel = reshaped(kernel, shape); }

  /// `arguments` points to the kernel's argument struct, which is copied or finished with on return. A GPU may be given
  /// a cudaStream_t of the caller's, in place of its own queue.
  void launch(const Kernel& kernel, const void* arguments, void* stream = nullptr);
  /// Calls `launches`, which launches kernels and does nothing else on the device. A GPU with no observer takes them as
  /// one graph, in which each kernel must call awaitEarlierKernel before it touches memory.
  virtual void launchTogether(const std::function<void()>& launches) { launches(); }
  void observe(LaunchObserver* observer) { observer_ = observer; }
  /// Calls `step`, and `visit` with the arguments of its first launch of the named kernel, just before that launch.
  /// A first launch may be repeated, in any shape, so `visit` can time or measure it. No observer may be attached.
  /// With `endsThere`, the step's remaining launches are left out, and the state must then be restored.
  void atFirstLaunch(const std::string& name, const std::function<void()>& step,
                     const std::function<void(const void* arguments)>& visit, bool endsThere = false);

 protected:
  explicit Executor(Device device) : device_(std::move(device)) {}
  bool isObserved() const { return observer_ != nullptr; }
  virtual Buffer reserve(std::size_t bytes) = 0;
  /// Makes ready the code for the kernel's shape.
  virtual void load(Kernel& kernel) = 0;
  virtual std::span<const ThreadSpan> run(const Kernel& kernel, const void* arguments, void* stream) = 0;

 private:
  Device device_;
  std::deque<Kernel> kernels_;
  LaunchObserver* observer_ = nullptr;
  bool dropsLaunches_ = false;
  Ranks* ranks_ = nullptr;
  std::size_t bytesAllocated_ = 0;
};

}  // namespace isobar::engine
