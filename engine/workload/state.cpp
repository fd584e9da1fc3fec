#include "engine/workload/state.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "engine/exec/ranks.h"

namespace isobar::engine {
namespace {

/// Fetches the parts of the array that hold some rows, among its first `held`, and calls visit(row, its values) for
/// each. The row is counted from the first that was asked for.
template <class Visit>
void visitRows(Workload& workload, Executor& executor, const StateArray& array, Rows rows, std::size_t held,
               bool writesBack, const Visit& visit) {
  constexpr std::size_t kShortGap = 4096;
  std::vector<std::pair<std::size_t, std::size_t>> places;
  for (std::size_t row = 0; row < rows.count; ++row) {
    const std::size_t place = array.places ? (*array.places)[rows.first + row] : rows.first + row;
    if (place < held) places.emplace_back(place, row);
  }
  if (array.places) std::ranges::sort(places);
  const auto through = [&]<class Real>(Real* all) {
    for (auto first = places.begin(), last = first; first != places.end(); first = last) {
      for (++last; last != places.end() && last->first - last[-1].first < kShortGap;) ++last;
      Real* const start = all + first->first * array.stride;
      std::vector<Real> kept = executor.download(start, (last[-1].first - first->first + 1) * array.stride);
      for (const auto& [place, row] : std::span(first, last)) visit(row, &kept[(place - first->first) * array.stride]);
      if (writesBack) executor.copy(start, kept.data(), kept.size() * sizeof(Real));
    }
  };
  std::byte* all = workload.state().data() + array.offsetBytes;
  array.elements == Elements::Float64 ? through(reinterpret_cast<double*>(all))
                                      : through(reinterpret_cast<float*>(all));
}

template <class Real>
void perturb(std::vector<double>& values, std::mt19937& random) {
  constexpr Real kFar = std::numeric_limits<Real>::infinity();
  for (double& value : values)
    value = value == 0 ? 0 : std::nextafter(static_cast<Real>(value), random() % 2 == 0 ? kFar : -kFar);
}

}  // namespace

std::vector<double> Workload::readRows(Executor& executor, const StateArray& array, Rows rows) {
  std::vector<int> numbers;
  std::vector<double> values(executor.ranks() ? 0 : rows.count * array.levels);
  visitRows(*this, executor, array, rows, array.ownedItems, false, [&](std::size_t row, const auto* kept) {
    if (!executor.ranks()) return void(std::copy_n(kept, array.levels, &values[row * array.levels]));
    numbers.push_back(static_cast<int>(row));
    values.insert(values.end(), kept, kept + array.levels);
  });
  return executor.ranks() ? executor.ranks()->gatherRows<double>(numbers, values, array.levels, rows.count) : values;
}

void Workload::writeRows(Executor& executor, const StateArray& array, Rows rows, std::span<const double> values) {
  visitRows(*this, executor, array, rows, array.items, true,
            [&](std::size_t row, auto* kept) { std::copy_n(&values[row * array.levels], array.levels, kept); });
}

std::vector<Rows> piecesOf(const StateArray& array) {
  const std::size_t most = std::max<std::size_t>(1, (1 << 20) / array.levels);
  std::vector<Rows> pieces;
  for (std::size_t first = 0; first < array.items; first += most)
    pieces.push_back({first, std::min(most, array.items - first)});
  return pieces;
}

void perturbState(Workload& workload, Executor& executor, unsigned seed) {
  std::mt19937 random(seed);
  for (const StateArray& array : workload.facts().stateArrays) {
    std::vector<double> values = readState(workload, executor, array);
    (array.elements == Elements::Float64 ? perturb<double> : perturb<float>)(values, random);
    workload.writeRows(executor, array, {0, array.items}, values);
  }
}

}  // namespace isobar::engine
