#pragma once

#include <array>

#include "engine/core/border.h"
#include "engine/exec/executor.h"
#include "engine/exec/halo_view.h"
#include "engine/exec/ranks.h"

namespace isobar::engine {

/// Keeps a rank's copies of other ranks' items of one kind up to date. Work that is queued between `begin` and `finish`
/// overlaps the messages, and must neither write the items that are sent nor use the copies' new values.
class Halo {
 public:
  Halo(Executor& executor, const std::vector<Border>& borders, std::size_t mostBytesInItem);

  void begin(std::span<const Strip> strips);
  void finish();

 private:
  /// The sending or the receiving one.
  struct Side {
    std::vector<std::pair<int, std::size_t>> counts;  // Of items, for each peer.
    Buffer items;
    Buffer messages;
    const Kernel* kernel = nullptr;
  };

  void launch(const Side& side);
  void post();

  Executor& executor_;
  std::array<Side, 2> sides_;
  HaloView view_;
};

}  // namespace isobar::engine
