#pragma once

// A kernel that finds an impossible value records where, as one ordered key, so that the smallest key is the first
// fault whatever order the threads ran in. A healthy run pays one comparison a pack.

#include "engine/exec/host_device.h"

namespace isobar::engine::olam {

inline constexpr int kStages = 3;

struct Fault {
  enum Variable : unsigned { kDensity, kPotentialTemperature };
  static constexpr unsigned long long kNone = ~0ULL;
  static constexpr unsigned kMaxStages = 1U << 27;

  unsigned stage;  ///< Counted over the steps of its log.
  unsigned cell;
  unsigned level;
  Variable variable;

  ISOBAR_HD unsigned long long key() const {
    return (static_cast<unsigned long long>(stage) << 28 | cell) << 9 | level << 1 | variable;
  }
  static Fault fromKey(unsigned long long key) {
    return {static_cast<unsigned>(key >> 37), static_cast<unsigned>(key >> 9 & 0xfffffff),
            static_cast<unsigned>(key >> 1 & 0xff), static_cast<Variable>(key & 1)};
  }
};

/// In the device's memory. It counts the steps itself, so that every step has the same arguments and can be a graph.
struct FaultLog {
  unsigned long long first = Fault::kNone;
  unsigned long long stepsBegun = 0;

  ISOBAR_HD void record(unsigned stageOfStep, unsigned cell, unsigned level, Fault::Variable variable) {
    const auto key = Fault{static_cast<unsigned>(kStages * stepsBegun) + stageOfStep, cell, level, variable}.key();
#ifdef __CUDA_ARCH__
    atomicMin(&first, key);
#else
    unsigned long long seen = __atomic_load_n(&first, __ATOMIC_RELAXED);
    while (key < seen && !__atomic_compare_exchange_n(&first, &seen, key, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
  }
};

}  // namespace isobar::engine::olam
