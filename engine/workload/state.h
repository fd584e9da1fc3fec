#pragma once

// A workload's state as plain numbers, the same whatever its back end, variant and padding.

#include "engine/workload/workload.h"

namespace isobar::engine {

inline std::vector<double> readState(Workload& workload, Executor& executor, const StateArray& array) {
  return workload.readRows(executor, array, {0, array.items});
}

/// An array in pieces of a few megabytes, so that no rank need hold it whole.
std::vector<Rows> piecesOf(const StateArray& array);

/// Moves every value but the zeros to the next number that its precision has, up or down at random.
void perturbState(Workload& workload, Executor& executor, unsigned seed);

}  // namespace isobar::engine
