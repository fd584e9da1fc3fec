#include "engine/exec/ranks.h"

#define OMPI_SKIP_MPICXX
#include <fmt/core.h>
#include <mpi.h>
#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <thread>

#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "engine/core/optional_libraries.h"
#include "engine/core/text.h"

namespace isobar::engine {
namespace {

enum Tag : int { kHaloTag, kDataTag, kFailureTag };

Ranks* joined = nullptr;

/// An exchange is usually over in microseconds, but an order may be hours in coming.
void backOff(std::int64_t waitedNs) {
  if (waitedNs > 20'000'000)
    return std::this_thread::sleep_for(std::chrono::nanoseconds(std::min<std::int64_t>(waitedNs / 100, 2'000'000)));
  if (waitedNs > 20'000) std::this_thread::yield();
}

int countOf(std::size_t bytes) {
  if (bytes > INT32_MAX) throw RunError(fmt::format("A message of {} is more than MPI can count.", bytesText(bytes)));
  return static_cast<int>(bytes);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name.
#define ISOBAR_MPI(name) const decltype(&MPI_##name) name = ISOBAR_FIND(library, MPI_##name)

/// Open MPI's handles are the addresses of its variables. A call that fails ends the job, with MPI's own message.
class Ranks::Mpi {
 public:
  const SharedLibrary library{kOpenMpi};
  ompi_communicator_t* const world = library.find<ompi_communicator_t>("ompi_mpi_comm_world");
  ompi_datatype_t* const byte = library.find<ompi_datatype_t>("ompi_mpi_byte");
  ISOBAR_MPI(Isend);
  ISOBAR_MPI(Irecv);
  ISOBAR_MPI(Ibcast);
  ISOBAR_MPI(Iprobe);
  ISOBAR_MPI(Testsome);
  ISOBAR_MPI(Abort);
  std::vector<MPI_Request> requests;
};

int Ranks::launched() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* count = std::getenv(name)) return parseNumber<int>(count).value_or(1);
  }
  return 1;
}

Ranks& Ranks::join() { return *(joined = new Ranks()); }

Ranks* Ranks::world() { return joined; }

Ranks::Ranks() : mpi_(std::make_shared<Mpi>()) {
  const SharedLibrary& library = mpi_->library;
  int level = 0;
  ISOBAR_FIND(library, MPI_Init_thread)(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
  ISOBAR_FIND(library, MPI_Comm_rank)(mpi_->world, &rank_);
  ISOBAR_FIND(library, MPI_Comm_size)(mpi_->world, &count_);
  if (count_ != launched()) {
    throw RunError(
        fmt::format("The launcher started {} processes, but Open MPI sees {}; use its mpirun, or srun --mpi=pmix.",
                    launched(), count_));
  }
  MPI_Comm host = nullptr;
  ISOBAR_FIND(library, MPI_Comm_split_type)
  (mpi_->world, MPI_COMM_TYPE_SHARED, 0, library.find<ompi_info_t>("ompi_mpi_info_null"), &host);
  ISOBAR_FIND(library, MPI_Comm_rank)(host, &localRank_);
  ISOBAR_FIND(library, MPI_Comm_size)(host, &localCount_);
  takesGpuMemory_ = library.find<int()>("MPIX_Query_cuda_support")() != 0;

  // Each rank takes an equal share of the cores that it may use, among the ranks that may use them too.
  std::vector<cpu_set_t> masks(localCount_);
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  ISOBAR_FIND(library, MPI_Allgather)(&own, sizeof own, mpi_->byte, masks.data(), sizeof own, mpi_->byte, host);
  const auto sharers = std::ranges::count_if(masks, [&](cpu_set_t mask) {
    CPU_AND(&mask, &mask, &own);
    return CPU_COUNT(&mask) > 0;
  });
  if (!std::getenv("OMP_NUM_THREADS")) omp_set_num_threads(std::max(1, CPU_COUNT(&own) / static_cast<int>(sharers)));
}

void Ranks::requireWhole() const {
  if (isBroken()) throw RunError(whyBroken_);
}

void Ranks::markBroken(const std::string& why) {
  if (!isBroken()) whyBroken_ = why;
}

void Ranks::await(bool isExchange) {
  std::vector<MPI_Request>& requests = mpi_->requests;
  std::vector<int> finished(requests.size());
  const std::int64_t startNs = nowNs();
  for (auto left = std::ssize(requests); left > 0;) {
    int count = 0;
    mpi_->Testsome(static_cast<int>(requests.size()), requests.data(), &count, finished.data(), MPI_STATUSES_IGNORE);
    left -= count;
    for (const int index : std::span(finished).first(count)) {
      if (isExchange && observer_ && index < std::ssize(receives_))
        observer_->onMessage(receives_[index], false, exchanges_, nowNs());
    }
    if (count > 0) continue;
    int hasFailed = 0;
    MPI_Status failure;
    const std::int64_t waitedNs = nowNs() - startNs;
    if (rank_ == 0 && waitedNs > 1'000'000)
      mpi_->Iprobe(MPI_ANY_SOURCE, kFailureTag, mpi_->world, &hasFailed, &failure);
    if (hasFailed) {
      std::array<char, 4096> why{};
      ISOBAR_FIND(mpi_->library, MPI_Recv)
      (why.data(), why.size() - 1, mpi_->byte, failure.MPI_SOURCE, kFailureTag, mpi_->world, MPI_STATUS_IGNORE);
      markBroken(why.data());
      requireWhole();
    }
    backOff(waitedNs);
  }
  requests.clear();
}

void Ranks::broadcast(std::string& bytes) {
  requireWhole();
  struct {
    std::size_t size;
    std::array<char, 56> start;
  } head{bytes.size(), {}};
  bytes.copy(head.start.data(), head.start.size());
  mpi_->Ibcast(&head, sizeof head, mpi_->byte, 0, mpi_->world, &mpi_->requests.emplace_back());
  await();
  bytes.resize(head.size);
  if (head.size <= head.start.size()) return void(std::copy_n(head.start.begin(), head.size, bytes.begin()));
  mpi_->Ibcast(bytes.data(), countOf(bytes.size()), mpi_->byte, 0, mpi_->world, &mpi_->requests.emplace_back());
  await();
}

void Ranks::send(int peer, std::string_view bytes) {
  const std::size_t size = bytes.size();
  mpi_->Isend(&size, sizeof size, mpi_->byte, peer, kDataTag, mpi_->world, &mpi_->requests.emplace_back());
  if (size > 0)
    mpi_->Isend(bytes.data(), countOf(size), mpi_->byte, peer, kDataTag, mpi_->world, &mpi_->requests.emplace_back());
  await();
}

std::string Ranks::receive(int peer) {
  std::size_t size = 0;
  mpi_->Irecv(&size, sizeof size, mpi_->byte, peer, kDataTag, mpi_->world, &mpi_->requests.emplace_back());
  await();
  std::string bytes(size, '\0');
  if (size > 0)
    mpi_->Irecv(bytes.data(), countOf(size), mpi_->byte, peer, kDataTag, mpi_->world, &mpi_->requests.emplace_back());
  await();
  return bytes;
}

std::vector<std::string> Ranks::gather(std::string bytes) {
  requireWhole();
  std::vector<std::string> all;
  if (rank_ > 0) {
    send(0, bytes);
    return all;
  }
  all.push_back(std::move(bytes));
  for (int peer = 1; peer < count_; ++peer) all.push_back(receive(peer));
  return all;
}

void Ranks::post(std::span<const Message> sends, std::span<const Message> receives) {
  requireWhole();
  ++exchanges_;
  receives_.assign(receives.begin(), receives.end());
  for (const auto& [peer, data, bytes] : receives)
    mpi_->Irecv(data, countOf(bytes), mpi_->byte, peer, kHaloTag, mpi_->world, &mpi_->requests.emplace_back());
  for (const Message& message : sends) {
    if (observer_) observer_->onMessage(message, true, exchanges_, nowNs());
    mpi_->Isend(message.data, countOf(message.bytes), mpi_->byte, message.peer, kHaloTag, mpi_->world,
                &mpi_->requests.emplace_back());
  }
}

void Ranks::complete() {
  const std::int64_t startNs = nowNs();
  await(true);
  waitedSeconds_ += secondsSince(startNs);
  if (observer_) observer_->onWait(startNs, nowNs());
}

/// Cristian's method: the other clock was read between a question and its answer. One that may be the same clock is
/// taken to be.
std::vector<std::int64_t> Ranks::clockLeadsNs() {
  constexpr int kQuestions = 8;
  requireWhole();
  std::vector<std::int64_t> leads(count_);
  for (int question = 0; rank_ > 0 && question < kQuestions; ++question) {
    receive(0);
    send(0, std::to_string(nowNs()));
  }
  for (int peer = 1; rank_ == 0 && peer < count_; ++peer) {
    std::int64_t least = INT64_MIN;
    std::int64_t most = INT64_MAX;
    for (int question = 0; question < kQuestions; ++question) {
      const std::int64_t askedNs = nowNs();
      send(peer, {});
      const std::int64_t theirs = std::stoll(receive(peer));
      least = std::max(least, theirs - nowNs());
      most = std::min(most, theirs - askedNs);
    }
    leads[peer] = least <= 0 && most >= 0 ? 0 : least + (most - least) / 2;
  }
  return leads;
}

void Ranks::fail(const std::string& why) {
  const std::string sentence = fmt::format("Rank {}: {}", rank_, why).substr(0, 4000);
  MPI_Request request = nullptr;
  mpi_->Isend(sentence.data(), countOf(sentence.size()), mpi_->byte, 0, kFailureTag, mpi_->world, &request);
  for (const std::int64_t startNs = nowNs(); secondsSince(startNs) < 30;) {
    int count = 0;
    int index = 0;
    mpi_->Testsome(1, &request, &count, &index, MPI_STATUSES_IGNORE);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  fmt::print(stderr, "isobar: {}\n", printable(sentence));
  mpi_->Abort(mpi_->world, 1);
  std::_Exit(1);
}

void Ranks::leave(int code) {
  std::fflush(nullptr);
  isBroken() ? mpi_->Abort(mpi_->world, std::max(code, 1)) : ISOBAR_FIND(mpi_->library, MPI_Finalize)();
}

}  // namespace isobar::engine
