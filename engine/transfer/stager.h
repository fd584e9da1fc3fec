#pragma once

#include <span>

#include "engine/transfer/cuda_handles.h"

namespace isobar::engine::transfer {

struct Move {
  std::byte* to;
  const std::byte* from;
  bool isToGpu;
};

/// Moves pageable memory through pinned chunks. The driver does the same on one thread, which one core's `memcpy`
/// limits; here each of several threads fills one chunk while the GPU moves its other.
class Stager {
 public:
  explicit Stager(Executor& gpu);

  /// All at once, and returns when they are done.
  void move(std::span<const Move> moves, std::size_t bytes);

 private:
  struct Lane {
    Stream stream;
    std::array<Event, 2> moved;
    Buffer slots;
  };

  /// Takes chunk `first` and every `step` after it.
  void run(const Lane& lane, const Move& move, std::size_t bytes, std::size_t chunk, std::size_t first,
           std::size_t step) const;

  int gpu_;
  std::vector<Lane> lanes_;
};

}  // namespace isobar::engine::transfer
