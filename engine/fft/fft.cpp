#include "engine/fft/fft.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/fft/signal_batch.h"

namespace isobar::engine::fft {
namespace {

constexpr int kMostPointsShown = 4096;

WorkloadFacts describe(int length, std::int64_t batch, int realBytes) {
  const int binsPerPoint = std::max(1, length / kMostPointsShown);
  return {.title = fmt::format("FFT of length {}, batch of {}, fp{}", length, batch, 8 * realBytes),
          .sizeKey = fmt::format("fft, {} x {}, fp{}", length, batch, 8 * realBytes),
          .usualSteps = 20,
          .workPerStep = static_cast<double>(batch),
          .rateKey = "transforms_per_s",
          .rateUnit = "transforms/s",
          .sizes = {{"size", "Length", "", static_cast<double>(length)},
                    {"batch", "Batch", "", static_cast<double>(batch)}},
          .fields = {{.name = "input",
                      .label = binsPerPoint > 1 ? "Start of the first signal" : "First signal",
                      .shape = FieldInfo::Shape::Curve,
                      .xLabel = "Sample",
                      .series = {"Real", "Imaginary"}},
                     {.name = "spectrum",
                      .label = "Its spectrum",
                      .unit = "dB",
                      .shape = FieldInfo::Shape::Curve,
                      .xLabel = "Frequency (cycles a signal)",
                      .xStart = -std::floor(length / 2.0),
                      .xStep = static_cast<double>(binsPerPoint),
                      .series = {binsPerPoint > 1 ? fmt::format("Peak of {} bins", binsPerPoint) : "Amplitude"}}}};
}

/// Each step transforms the same batch, so steps carry no state.
template <class Real>
class FftWorkload final : public Workload {
 public:
  FftWorkload(Executor& executor, int length, std::int64_t batch)
      : executor_(executor),
        length_(length),
        facts_(describe(length, batch, sizeof(Real))),
        signals_(executor, length, batch),
        transform_(executor, length, batch) {
    transform_.run(signals_.input(), signals_.output());
  }

  const WorkloadFacts& facts() const override { return facts_; }
  void step(std::int64_t) override { transform_.run(signals_.input(), signals_.output()); }
  std::span<std::byte> state() override { return {}; }
  void check() override { executor_.synchronize(); }
  std::vector<Output> outputs() override {
    return {{"the spectra", {.actual = signals_.output(), .bytes = signals_.bytes()}, sizeof(Complex<Real>)}};
  }
  void clearOutputs() override { executor_.fill(signals_.output(), 0xff, signals_.bytes()); }
  std::vector<Metric> metrics() override { return {}; }
  std::vector<float> sample(int field, int) override { return field == 0 ? signal() : spectrum(); }

  std::vector<Metric> finalMetrics() override {
    return {{"relative_error", "Relative L2 error", "", signals_.relativeError()}};
  }

 private:
  std::vector<float> signal() {
    const int points = std::min(length_, kMostPointsShown);
    const auto values = executor_.download(signals_.input(), points);
    std::vector<float> curves(2 * points);
    for (int i = 0; i < points; ++i) {
      curves[i] = values[i].re;
      curves[points + i] = values[i].im;
    }
    return curves;
  }

  /// Decibels above a tone of amplitude 1, with frequency 0 in the middle.
  std::vector<float> spectrum() {
    const int points = std::min(length_, kMostPointsShown);
    const auto bins = executor_.download(signals_.output(), length_);
    std::vector<float> curve(points, 1e-30F);
    for (int i = 0; i < length_; ++i) {
      const Complex<Real> bin = bins[(i + length_ / 2) & (length_ - 1)];
      float& peak = curve[i / (length_ / points)];
      peak = std::max<float>(peak, bin.re * bin.re + bin.im * bin.im);
    }
    for (float& power : curve) power = 10 * std::log10(power) - 20 * std::log10(length_);
    return curve;
  }

  Executor& executor_;
  int length_;
  WorkloadFacts facts_;
  SignalBatch<Real> signals_;
  Transform<Real> transform_;
};

template <class Real>
std::unique_ptr<Workload> make(Executor& executor, int length, std::int64_t batch) {
  // On a CPU the same memory also holds the copies of one signal and one spectrum that are checked.
  const double perSignal = 1.0 * sizeof(Complex<Real>) * length;
  const auto bytes = [&](std::int64_t count) {
    return 2 * perSignal * static_cast<double>(count + !executor.isGpu()) + Transform<Real>::bytesFor(length, count);
  };
  if (const auto free = static_cast<double>(executor.freeBytes()); bytes(batch) > free) {
    const auto largest = static_cast<std::int64_t>((free - bytes(0)) / (bytes(1) - bytes(0)));
    throw MemoryError(
        fmt::format("A batch of {} transforms of length {} needs {} of {} memory and {} is free; {}.", batch, length,
                    bytesText(bytes(batch)), executor.isGpu() ? "GPU" : "main", bytesText(free),
                    largest > 0 ? fmt::format("the largest that fits is {}", largest) : "no batch fits"),
        bytes(batch) - free);
  }
  return std::make_unique<FftWorkload<Real>>(executor, length, batch);
}

std::unique_ptr<Workload> create(Executor& executor, const Settings& settings) {
  const auto length = static_cast<int>(settings.integer("size"));
  const int usualPoints = executor.isGpu() ? 1 << 24 : 1 << 21;  // More than the caches hold.
  const std::int64_t batch = settings.has("batch") ? settings.integer("batch") : std::max(1, usualPoints / length);
  return settings.text("precision") == "fp64" ? make<double>(executor, length, batch)
                                              : make<float>(executor, length, batch);
}

}  // namespace

WorkloadType workloadType() {
  return {.name = "fft",
          .summary = "A batch of forward complex FFTs of a power-of-two length",
          .example = "isobar run fft --size 1024 --batch 16384",
          .parameters = {{.name = "size",
                          .label = "Length",
                          .help = "Points in each transform",
                          .fallback = "1024",
                          .minimum = 1,
                          .maximum = kLongestTransform,
                          .powerOfTwo = true},
                         {.name = "batch",
                          .label = "Batch",
                          .help = "Transforms in each step; by default enough to outgrow the caches",
                          .minimum = 1,
                          .maximum = 2e9},
                         precisionParameter()},
          .create = create,
          .bench = bench};
}

}  // namespace isobar::engine::fft
