#include "engine/workload/state.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace isobar::engine {
namespace {

/// Calls `use` with a pointer, of the array's own type, to its start.
template <class Use>
void withArray(Workload& workload, const StateArray& array, Use use) {
  std::byte* first = workload.state().data() + array.offsetBytes;
  array.elements == Elements::Float64 ? use(reinterpret_cast<double*>(first)) : use(reinterpret_cast<float*>(first));
}

std::size_t startOf(const StateArray& array, std::size_t item) {
  return (array.places ? (*array.places)[item] : item) * array.stride;
}

}  // namespace

template <class Value>
std::vector<Value> readState(Workload& workload, Executor& executor, const StateArray& array) {
  std::vector<Value> values(array.items * array.levels);
  withArray(workload, array, [&](const auto* first) {
    const auto stored = executor.download(first, array.items * array.stride);
    for (std::size_t item = 0; item < array.items; ++item)
      std::copy_n(&stored[startOf(array, item)], array.levels, &values[item * array.levels]);
  });
  return values;
}

template <class Value>
void writeState(Workload& workload, Executor& executor, const StateArray& array, const std::vector<Value>& values) {
  withArray(workload, array, [&]<class Real>(Real* first) {
    std::vector<Real> stored(array.items * array.stride);
    for (std::size_t item = 0; item < array.items; ++item)
      std::copy_n(&values[item * array.levels], array.levels, &stored[startOf(array, item)]);
    executor.copy(first, stored.data(), stored.size() * sizeof(Real));
  });
}

template std::vector<float> readState(Workload&, Executor&, const StateArray&);
template std::vector<double> readState(Workload&, Executor&, const StateArray&);
template void writeState(Workload&, Executor&, const StateArray&, const std::vector<float>&);
template void writeState(Workload&, Executor&, const StateArray&, const std::vector<double>&);

void perturbState(Workload& workload, Executor& executor, unsigned seed) {
  std::mt19937 random(seed);
  for (const StateArray& array : workload.facts().stateArrays) {
    withArray(workload, array, [&]<class Real>(const Real*) {
      constexpr Real kFar = std::numeric_limits<Real>::infinity();
      std::vector<Real> values = readState<Real>(workload, executor, array);
      for (Real& value : values) value = value == 0 ? 0 : std::nextafter(value, random() % 2 == 0 ? kFar : -kFar);
      writeState(workload, executor, array, values);
    });
  }
}

}  // namespace isobar::engine
