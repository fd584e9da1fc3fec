#pragma once

#include <optional>

#include "engine/transfer/stager.h"

namespace isobar::engine::transfer {

/// Copies between one kind of host memory and the GPU. Each direction has arrays of its own.
class Link {
 public:
  Link(Executor& gpu, Memory memory, std::size_t mostBytes);

  /// So many bytes each way, a multiple of 16. Returns when they have arrived.
  void move(Direction direction, std::size_t bytes);
  /// Does that once over spoilt destinations. Throws RunError unless every byte arrives, and no more.
  void check(Direction direction, std::size_t bytes);
  /// The same by a bare cudaMemcpy, one way.
  void moveBare(Direction direction, std::size_t bytes);

 private:
  std::span<const Move> movesOf(Direction direction) const;

  Executor& gpu_;
  Memory memory_;
  Buffer hostSource_;
  Buffer hostTarget_;
  Buffer gpuSource_;
  Buffer gpuTarget_;
  std::array<Move, 2> moves_;
  std::array<Stream, 2> streams_{makeStream(), makeStream()};
  std::optional<Stager> stager_;
};

}  // namespace isobar::engine::transfer
