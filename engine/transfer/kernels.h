#pragma once

#include <cuda_runtime_api.h>

#include "engine/transfer/round.h"

namespace isobar::engine {
struct BlockStamp;
}

namespace isobar::engine::transfer {

/// A thread takes one quad of words.
struct ChurnView {
  const uint4* from;
  uint4* to;
  std::int64_t quads;
  int rounds;
  Round round;
};
const void* churnKernel(BlockStamp* stamps);

/// The GPU's own threads do the copy, through its loads and stores. `bytes` is a multiple of 16.
void launchCopy(void* to, const void* from, std::size_t bytes, cudaStream_t stream);

/// A ring of packets and a signal in host memory, as in the Heterogeneous System Architecture. Each holds its number
/// in its upper half, so that one read brings both the news and the argument. The answer is the argument plus 1.
struct Mailbox {
  static constexpr unsigned kPackets = 16;
  static constexpr std::uint32_t kQuit = ~0U;

  alignas(128) std::uint64_t packets[kPackets];
  alignas(128) std::uint64_t signal;
};

/// Answers the packet in slot 0.
void launchAnswer(Mailbox* mailbox, cudaStream_t stream);
/// Answers packets from `first` on, until one says to quit or a tenth of a second has passed.
void launchResident(Mailbox* mailbox, std::uint32_t first, cudaStream_t stream);

}  // namespace isobar::engine::transfer
