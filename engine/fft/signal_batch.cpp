#include "engine/fft/signal_batch.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "engine/fft/exact_roots.h"
#include "engine/fft/host_transform.h"

namespace isobar::engine::fft {
namespace {

template <class Real>
std::vector<Real> madeSignals(const Problem& problem) {
  const std::int64_t length = problem.length;
  const std::int64_t rows = problem.rows;
  const ExactRoots along(length);
  const ExactRoots down(rows);
  const auto tone = [&](std::int64_t cycles, std::int64_t n) { return std::conj(along(cycles * n)); };
  const auto shape = [&](std::int64_t row, std::int64_t n) -> Wide {
    if (rows == 1) return tone(5, n) + 0.4L * tone(length / 16 + 1, n) + 0.1L * tone(length - length / 5, n);
    const bool isInDisc = std::hypot((n + 0.5) / length - 0.5, (row + 0.5) / rows - 0.5) < 0.125;
    return (isInDisc ? 1.0L : 0.0L) + 0.2L * product(tone(length / 10, n), std::conj(down(rows / 16 * row)));
  };
  const std::int64_t points = problem.points() * problem.batch;
  std::vector<Real> values(problem.signalReals() * problem.batch);
  constexpr std::int64_t kChunk = 1 << 14;
#pragma omp parallel for if (points > kChunk)
  for (std::int64_t first = 0; first < points; first += kChunk) {
    std::mt19937 random(first / kChunk);
    const auto noise = [&] { return (rows == 1 ? 0.2 : 0.02) * (static_cast<double>(random()) / 0x1p32 - 0.5); };
    for (std::int64_t i = first; i < std::min(first + kChunk, points); ++i) {
      const Wide value = shape(i / length % rows, i % length);
      values[problem.isReal ? i : 2 * i] = static_cast<Real>(value.real() + noise());
      if (!problem.isReal) values[2 * i + 1] = static_cast<Real>(value.imag() + noise());
    }
  }
  if (problem.operation != Operation::Inverse) return values;
  Problem forward = problem;
  forward.operation = Operation::Forward;
  std::vector<Real> spectra(problem.spectrumReals() * problem.batch);
  HostTransform<Real>(forward).run(values.data(), spectra.data());
  return spectra;
}

template <class Real>
long double powerOf(const std::vector<Real>& values) {
  return std::transform_reduce(values.begin(), values.end(), 0.0L, std::plus(), [](long double x) { return x * x; });
}

/// The spectrum of one signal by its definition, a frequency at a time.
template <class Real>
class Definition {
 public:
  explicit Definition(const Problem& problem) : problem_(problem), along_(problem.length), down_(problem.rows) {}

  Wide operator()(const std::vector<Real>& signal, std::int64_t down, std::int64_t along) const {
    Wide sum = 0;
    for (std::int64_t row = 0, i = 0; row < problem_.rows; ++row) {
      // Partial sums keep the rounding of a long line below that of FP64.
      for (std::int64_t first = 0; first < problem_.length; first += kPart) {
        Wide part = 0;
        for (std::int64_t n = first; n < std::min<std::int64_t>(first + kPart, problem_.length); ++n, ++i)
          part +=
              product(problem_.isReal ? Wide(signal[i]) : Wide(signal[2 * i], signal[2 * i + 1]), along_(along * n));
        sum += product(part, down_(down * row));
      }
    }
    return sum;
  }

 private:
  static constexpr int kPart = 4096;

  const Problem& problem_;
  ExactRoots along_;
  ExactRoots down_;
};

/// What an inverse takes a stored spectrum to be. Of a real signal, the edges of the half that is kept are symmetric.
template <class Real>
Wide storedAt(const Problem& problem, const std::vector<Real>& spectrum, int down, int along) {
  const auto at = [&](std::int64_t row) {
    const std::int64_t index = 2 * (row * problem.frequencies() + along);
    return Wide(spectrum[index], spectrum[index + 1]);
  };
  const bool isSymmetric = problem.isReal && problem.operation == Operation::Inverse && 2 * along % problem.length == 0;
  return isSymmetric ? (at(down) + std::conj(at((problem.rows - down) % problem.rows))) / 2.0L : at(down);
}

}  // namespace

template <class Real>
SignalBatch<Real>::SignalBatch(Executor& executor, const Problem& problem, const NpyFile* file)
    : executor_(executor),
      problem_(problem),
      input_(executor.allocate(sizeof(Real) * problem.inputReals() * problem.batch)),
      output_(executor.allocate(sizeof(Real) * problem.outputReals() * problem.batch)) {
  if (file) {
    std::vector<std::byte> bytes = file->read(numberTypeOf<Real>());
    if (bytes.size() < input_.bytes()) {
      const std::vector<std::byte> reals = std::exchange(bytes, std::vector<std::byte>(input_.bytes()));
      for (std::size_t at = 0; at < reals.size(); at += sizeof(Real))
        std::copy_n(&reals[at], sizeof(Real), &bytes[2 * at]);
    }
    executor.copy(input_.data(), bytes.data(), input_.bytes());
    return;
  }
  // An odd number of different signals, repeated by doubling, fills any batch quickly.
  Problem few = problem;
  few.batch = std::min<std::int64_t>(problem.batch, (65536 / problem.points()) | 1);
  const std::vector<Real> distinct = madeSignals<Real>(few);
  std::size_t filled = distinct.size() * sizeof(Real);
  executor.copy(input_.data(), distinct.data(), filled);
  for (; filled < input_.bytes(); filled *= 2) {
    executor.copy(input_.data() + filled, input_.data(), std::min(filled, input_.bytes() - filled));
  }
}

template <class Real>
double SignalBatch<Real>::relativeError(const Response& response) const {
  const Definition<Real> exact(problem_);
  const bool isInverse = problem_.operation == Operation::Inverse;
  const bool isFilter = problem_.operation == Operation::Filter;
  const int frequencies = problem_.rows * problem_.frequencies();
  const int samples = std::min(frequencies, std::max(2, (1 << 22) / problem_.points()));
  long double error = 0;
  long double power = 0;
  for (std::int64_t transform = 0; transform < problem_.batch;
       transform += std::max<std::int64_t>(1, problem_.batch - 1)) {
    const auto from = executor_.download(input() + transform * problem_.inputReals(), problem_.inputReals());
    const auto to = executor_.download(output() + transform * problem_.outputReals(), problem_.outputReals());
    const long double fromPower = powerOf(from);
    const long double toPower = powerOf(to);
    if (!std::isfinite(fromPower)) return NAN;
    long double sampledPower = 0;
    long double gain = 0;
#pragma omp parallel for reduction(+ : error, sampledPower) reduction(max : gain) if (samples > 64 || samples < frequencies)
    for (int sample = 0; sample < samples; ++sample) {
      const auto bin =
          static_cast<int>((sample + 1) * std::int64_t{2654435761} % frequencies);  // A prime visits each once.
      const int down = bin / problem_.frequencies();
      const int along = bin % problem_.frequencies();
      const Wide factor = isFilter ? Wide(response(bin)) : 1;
      const Wide wanted = isInverse ? storedAt(problem_, from, down, along) : product(exact(from, down, along), factor);
      const Wide found = isInverse || isFilter ? exact(to, down, along) : storedAt(problem_, to, down, along);
      error += std::norm(found - wanted) / samples;
      sampledPower += std::norm(wanted) / samples;
      gain = std::max(gain, std::norm(factor));
    }
    // By Parseval's theorem, the mean of a spectrum's squares is the sum of its signal's. A filter's rounding follows
    // its input as well as its output.
    const long double underflow = problem_.points() * std::pow<long double>(std::numeric_limits<Real>::min(), 2);
    power += std::max(
        {sampledPower, isInverse ? fromPower / frequencies : gain * fromPower, isFilter ? toPower : 0, underflow});
    if (!std::isfinite(toPower)) error = INFINITY;
  }
  return std::isfinite(error) ? static_cast<double>(std::sqrt(error / power)) : INFINITY;
}

Response lowPass(const Problem& problem, double cycles) {
  return [=](int index) {
    const double distance =
        std::hypot(cyclesAt(index / problem.length, problem.rows), cyclesAt(index % problem.length, problem.length));
    return distance <= cycles ? 1.0 : 0.0;
  };
}

template class SignalBatch<float>;
template class SignalBatch<double>;

}  // namespace isobar::engine::fft
