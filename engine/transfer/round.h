#pragma once

#include <cstdint>

#include "engine/exec/host_device.h"

namespace isobar::engine::transfer {

/// One step of a linear congruential generator.
struct Round {
  std::uint32_t factor = 1664525;
  std::uint32_t term = 1013904223;

  ISOBAR_HD std::uint32_t operator()(std::uint32_t word) const { return factor * word + term; }

  /// So many in a row, as one.
  Round times(int count) const {
    Round all{1, 0};
    for (int round = 0; round < count; ++round) all = {factor * all.factor, (*this)(all.term)};
    return all;
  }
};

}  // namespace isobar::engine::transfer
