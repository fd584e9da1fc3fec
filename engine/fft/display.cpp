#include "engine/fft/display.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace isobar::engine::fft {
namespace {

constexpr int kMostPointsShown = 4096;
constexpr int kMostPixels = 512;

/// How a field is cut down to what is shown.
struct Picture {
  bool isSpectrum;
  bool isImage;
  int width;    ///< Of the array.
  int step;     ///< So many elements of a row make a point,
  int rowStep;  ///< and so many rows.
  int columns;
  int rows;

  Picture(const Problem& problem, int field)
      : isSpectrum(problem.operation == (field == 0 ? Operation::Inverse : Operation::Forward)),
        isImage(problem.rows > 1),
        width(isSpectrum ? problem.frequencies() : problem.length),
        step(isImage || isSpectrum ? (width - 1) / (isImage ? kMostPixels : kMostPointsShown) + 1 : 1),
        rowStep((problem.rows - 1) / kMostPixels + 1),
        columns(std::min((width - 1) / step + 1, kMostPointsShown)),
        rows((problem.rows - 1) / rowStep + 1) {}
};

FieldInfo describeField(const Problem& problem, int field) {
  const Picture picture(problem, field);
  const bool isCut = picture.columns * picture.step < picture.width;
  const std::string noun = picture.isSpectrum ? "spectrum" : picture.isImage ? "image" : "signal";
  FieldInfo info{.name = field == 0           ? "input"
                         : picture.isSpectrum ? "spectrum"
                                              : "output",
                 .label = field == 0                               ? "First " + noun
                          : problem.operation == Operation::Filter ? "After the filter"
                                                                   : "Its " + noun,
                 .shape = picture.isImage ? FieldInfo::Shape::Image : FieldInfo::Shape::Curve,
                 .xStep = static_cast<double>(picture.step),
                 .columns = picture.isImage ? picture.columns : 0,
                 .yStep = static_cast<double>(picture.rowStep)};
  if (picture.isSpectrum) {
    info.unit = "dB";
    info.xLabel = picture.isImage ? "Cycles across" : "Frequency (cycles a signal)";
    info.yLabel = "Cycles down";
    info.xStart = problem.isReal ? 0 : -std::floor(problem.length / 2.0);
    info.yStart = -std::floor(problem.rows / 2.0);
    info.series = {picture.step > 1 ? fmt::format("Peak of {} bins", picture.step) : "Amplitude"};
  } else {
    info.xLabel = picture.isImage ? "Column"
                  : isCut         ? fmt::format("Sample, of the first {}", picture.columns)
                                  : "Sample";
    info.series = {"Real", "Imaginary"};
    if (problem.isReal) info.series.pop_back();
    if (picture.isImage && !problem.isReal) info.label += ", real part";
  }
  return info;
}

/// Decibels above a complex tone of amplitude 1, with frequency 0 in the middle of each axis that is whole.
template <class Real>
std::vector<float> decibelsOf(const Problem& problem, const Picture& picture, const std::vector<Real>& spectrum) {
  std::vector<double> peaks(picture.columns * picture.rows);
  for (int row = 0, i = 0; row < problem.rows; ++row) {
    double* line = &peaks[(row + problem.rows / 2) % problem.rows / picture.rowStep * picture.columns];
    for (int k = 0; k < picture.width; ++k, i += 2) {
      double& peak = line[(problem.isReal ? k : (k + picture.width / 2) % picture.width) / picture.step];
      const double power = 1.0 * spectrum[i] * spectrum[i] + 1.0 * spectrum[i + 1] * spectrum[i + 1];
      peak = std::isfinite(power) ? std::max(peak, power) : NAN;
    }
  }
  // An exact zero is drawn where rounding would have left it.
  const double floor = std::max(1e-60, std::ranges::max(peaks) * std::pow(std::numeric_limits<Real>::epsilon(), 2));
  std::vector<float> decibels(peaks.size());
  std::ranges::transform(peaks, decibels.begin(), [&](double power) {
    return static_cast<float>(10 * std::log10(std::max(power, floor)) - 20 * std::log10(problem.points()));
  });
  return decibels;
}

}  // namespace

std::vector<FieldInfo> fieldsOf(const Problem& problem) {
  return {describeField(problem, 0), describeField(problem, 1)};
}

template <class Real>
std::vector<float> sampleField(Executor& executor, const SignalBatch<Real>& signals, int field) {
  const Problem& problem = signals.problem();
  const Picture picture(problem, field);
  const Real* array = field == 0 ? signals.input() : signals.output();
  if (picture.isSpectrum) return decibelsOf(problem, picture, executor.download(array, problem.spectrumReals()));
  const std::int64_t parts = problem.isReal ? 1 : 2;
  std::vector<float> shown;
  for (int row = 0; row < picture.rows; ++row) {
    const std::vector<Real> line = executor.download(array + parts * row * picture.rowStep * problem.length,
                                                     parts * ((picture.columns - 1) * picture.step + 1));
    for (int part = 0; part < (picture.isImage ? 1 : parts); ++part) {
      for (int column = 0; column < picture.columns; ++column)
        shown.push_back(static_cast<float>(line[parts * column * picture.step + part]));
    }
  }
  return shown;
}

template std::vector<float> sampleField(Executor&, const SignalBatch<float>&, int);
template std::vector<float> sampleField(Executor&, const SignalBatch<double>&, int);

}  // namespace isobar::engine::fft
