#include <algorithm>

#include "engine/exec/block_stamp.h"
#include "engine/exec/cuda_check.h"
#include "engine/transfer/kernels.h"

namespace isobar::engine::transfer {

static __constant__ BlockStamp* blockStamps;

template <bool Stamps>
__global__ void churn(const __grid_constant__ ChurnView view) {
  const BlockStamper<Stamps> stamper(blockStamps);
  const std::int64_t quad = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (quad >= view.quads) return;
  uint4 words = view.from[quad];
  for (int round = 0; round < view.rounds; ++round)
    words = {view.round(words.x), view.round(words.y), view.round(words.z), view.round(words.w)};
  view.to[quad] = words;
}

__global__ void copyByThreads(uint4* to, const uint4* from, std::size_t quads) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t quad = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; quad < quads; quad += threads)
    to[quad] = from[quad];
}

__global__ void answer(Mailbox* mailbox) { mailbox->signal = mailbox->packets[0] + 1; }

__global__ void resident(volatile Mailbox* mailbox, std::uint32_t number) {
  constexpr unsigned long long kLifeNs = 100'000'000;
  const auto now = [] {
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  for (const unsigned long long start = now(); now() - start < kLifeNs;) {
    const std::uint64_t packet = mailbox->packets[number % Mailbox::kPackets];
    if (packet >> 32 != number) continue;
    if (static_cast<std::uint32_t>(packet) == Mailbox::kQuit) return;
    mailbox->signal = packet + 1;
    ++number;
  }
}

const void* churnKernel(BlockStamp* stamps) {
  if (stamps) checkCuda(cudaMemcpyToSymbol(blockStamps, &stamps, sizeof stamps), "preparing stamps");
  return reinterpret_cast<const void*>(stamps ? churn<true> : churn<false>);
}

/// Few enough blocks that a copy the other way finds room beside it.
void launchCopy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  const std::size_t quads = bytes / sizeof(uint4);
  copyByThreads<<<std::min<std::size_t>(quads / 256 + 1, 64), 256, 0, stream>>>(static_cast<uint4*>(to),
                                                                                static_cast<const uint4*>(from), quads);
}

void launchAnswer(Mailbox* mailbox, cudaStream_t stream) { answer<<<1, 1, 0, stream>>>(mailbox); }

void launchResident(Mailbox* mailbox, std::uint32_t first, cudaStream_t stream) {
  resident<<<1, 1, 0, stream>>>(mailbox, first);
}

}  // namespace isobar::engine::transfer
