#include "engine/transfer/round_trips.h"

#include <atomic>

#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "engine/exec/timing.h"
#include "engine/transfer/cuda_handles.h"
#include "engine/transfer/kernels.h"
#include "engine/transfer/words.h"

namespace isobar::engine::transfer {
namespace {

constexpr const char* kAsking = "asking the GPU";

class Caller {
 public:
  explicit Caller(Executor& gpu)
      : memory_(gpu.allocateOnHost(sizeof(Mailbox))), mailbox_(new (memory_.data()) Mailbox{}) {
    checkCuda(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeRelaxed), kAsking);
    launchAnswer(mailbox_, stream_.get());
    cudaGraph_t graph = nullptr;
    checkCuda(cudaStreamEndCapture(stream_.get(), &graph), kAsking);
    const std::shared_ptr<CUgraph_st> owned(graph, cudaGraphDestroy);
    cudaGraphExec_t ready = nullptr;
    checkCuda(cudaGraphInstantiate(&ready, graph), kAsking);
    graph_ = std::shared_ptr<CUgraphExec_st>(ready, cudaGraphExecDestroy);
  }

  ~Caller() {
    std::atomic_ref(mailbox_->packets[(number_ + 1) % Mailbox::kPackets]) =
        std::uint64_t{number_ + 1} << 32 | Mailbox::kQuit;
    cudaStreamSynchronize(stream_.get());
  }

  void byLaunch(bool isGraph) {
    const std::uint64_t packet = mailbox_->packets[0] = nextPacket();
    isGraph ? checkCuda(cudaGraphLaunch(graph_.get(), stream_.get()), kAsking) : launchAnswer(mailbox_, stream_.get());
    checkCuda(cudaStreamSynchronize(stream_.get()), kAsking);
    requireAnswer(packet);
  }

  /// The resident kernel is started when an answer is overdue and the last one's life has ended.
  void byQueue() {
    const std::uint64_t packet = nextPacket();
    std::atomic_ref(mailbox_->packets[number_ % Mailbox::kPackets]).store(packet, std::memory_order_release);
    const auto isAnswered = [&] {
      return std::atomic_ref(mailbox_->signal).load(std::memory_order_acquire) >> 32 == number_;
    };
    for (const std::int64_t startNs = nowNs(); !isAnswered();) {
      const double seconds = secondsSince(startNs);
      if (seconds > 5) throw RunError("The GPU did not answer a packet in its queue.");
      if (seconds > 1e-3 && cudaStreamQuery(stream_.get()) == cudaSuccess && !isAnswered())
        launchResident(mailbox_, number_, stream_.get());
    }
    requireAnswer(packet);
  }

 private:
  std::uint64_t nextPacket() {
    ++number_;
    return std::uint64_t{number_} << 32 | wordAt(number_) / 2;
  }

  void requireAnswer(std::uint64_t packet) const {
    if (std::atomic_ref(mailbox_->signal) != packet + 1) throw RunError("The GPU's answer to a round trip was wrong.");
  }

  Buffer memory_;
  Mailbox* mailbox_;
  Stream stream_ = makeStream();
  std::shared_ptr<CUgraphExec_st> graph_;
  std::uint32_t number_ = 0;
};

}  // namespace

std::vector<std::pair<std::string, double>> timeRoundTrips(Executor& gpu) {
  Caller caller(gpu);
  const auto clock = Executor::create(chooseDevice("serial"));
  const TimingPlan plan{.sampleSeconds = 1e-3, .budgetSeconds = 0.05};
  const std::vector<Timing> launched =
      timeInterleaved(*clock, {[&] { caller.byLaunch(false); }, [&] { caller.byLaunch(true); }}, plan);
  caller.byQueue();
  const Timing polled = timeInterleaved(*clock, {[&] { caller.byQueue(); }}, plan).front();
  return {{"launch", launched[0].seconds}, {"graph", launched[1].seconds}, {"queue", polled.seconds}};
}

}  // namespace isobar::engine::transfer
