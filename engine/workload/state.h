#pragma once

// A workload's state as plain numbers, the same whatever its back end, variant and padding.

#include "engine/workload/workload.h"

namespace isobar::engine {

/// As [item][level], for float or double.
template <class Value>
std::vector<Value> readState(Workload& workload, Executor& executor, const StateArray& array);

template <class Value>
void writeState(Workload& workload, Executor& executor, const StateArray& array, const std::vector<Value>& values);

/// Moves every value but the zeros to the next number that its precision has, up or down at random.
void perturbState(Workload& workload, Executor& executor, unsigned seed);

}  // namespace isobar::engine
