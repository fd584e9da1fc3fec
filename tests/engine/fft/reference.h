#pragma once

#include <fftw3.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "engine/fft/fft.h"

namespace isobar::engine::fft {

template <class Real>
std::vector<Real> randomInput(const Problem& problem, unsigned seed = 0) {
  std::mt19937 random(problem.points() + seed);
  std::uniform_real_distribution<Real> uniform(-1, 1);
  std::vector<Real> values(problem.inputReals() * problem.batch);
  for (Real& value : values) value = uniform(random);
  return values;
}

inline std::complex<double> unevenResponse(int index) { return std::polar(1 + 0.3 * std::sin(index), 0.7 * index); }

/// By FFTW in extended precision, which shares nothing with the code under test.
template <class Real>
std::vector<long double> referenceOf(const Problem& problem, const std::vector<Real>& input) {
  std::vector<long double> from(input.begin(), input.end());
  std::vector<long double> to(problem.outputReals() * problem.batch);
  const int sides[] = {problem.rows, problem.length};
  const auto batch = static_cast<int>(problem.batch);
  const int points = problem.points();
  const int bins = problem.rows * problem.frequencies();
  const auto pairs = [](std::vector<long double>& values) { return reinterpret_cast<fftwl_complex*>(values.data()); };
  const auto execute = [](fftwl_plan plan) {
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
  };
  const auto complexPlan = [&](std::vector<long double>& source, int sign) {
    return fftwl_plan_many_dft(2, sides, batch, pairs(source), nullptr, 1, bins, pairs(to), nullptr, 1, bins, sign,
                               FFTW_ESTIMATE);
  };
  const bool isInverse = problem.operation == Operation::Inverse;
  execute(!problem.isReal ? complexPlan(from, isInverse ? FFTW_BACKWARD : FFTW_FORWARD)
          : isInverse ? fftwl_plan_many_dft_c2r(2, sides, batch, pairs(from), nullptr, 1, bins, to.data(), nullptr, 1,
                                                points, FFTW_ESTIMATE)
                      : fftwl_plan_many_dft_r2c(2, sides, batch, from.data(), nullptr, 1, points, pairs(to), nullptr, 1,
                                                bins, FFTW_ESTIMATE));
  if (problem.operation == Operation::Filter) {
    for (std::size_t i = 0; i < to.size() / 2; ++i)
      reinterpret_cast<std::complex<long double>*>(to.data())[i] *= unevenResponse(static_cast<int>(i % points));
    execute(complexPlan(to, FFTW_BACKWARD));
  }
  for (long double& value : to) value /= problem.operation == Operation::Forward ? 1 : points;
  return to;
}

template <class Real, class Wanted>
double distance(const std::vector<Real>& found, const std::vector<Wanted>& wanted) {
  long double error = 0;
  long double power = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    error += (found[i] - wanted[i]) * (found[i] - wanted[i]);
    power += wanted[i] * wanted[i];
  }
  return static_cast<double>(std::sqrt(error / power));
}

template <class Real>
double errorAllowed(const Problem& problem) {
  return std::numeric_limits<Real>::epsilon() * std::log2(2.0 * problem.points());
}

/// `run` takes the input and gives the output.
template <class Real, class Run>
void expectRight(const Problem& problem, const Run& run) {
  const std::vector<Real> input = randomInput<Real>(problem);
  EXPECT_LT(distance(run(input), referenceOf(problem, input)), errorAllowed<Real>(problem))
      << problemText(problem) << ", batch of " << problem.batch << ", fp" << 8 * sizeof(Real);
}

/// Of every kind, with sides spread evenly in their logarithm.
inline std::vector<Problem> randomProblems(int count, double mostPoints, unsigned seed) {
  std::mt19937 random(seed);
  const auto upTo = [&](double most) {
    return static_cast<int>(std::pow(most + 1, std::generate_canonical<double, 32>(random)));
  };
  std::vector<Problem> problems(count);
  for (Problem& problem : problems) {
    problem.length = upTo(mostPoints);
    problem.rows = random() % 3 == 0 ? upTo(mostPoints / problem.length) : 1;
    if (problem.rows > 1 && random() % 2 == 0) std::swap(problem.rows, problem.length);
    problem.batch = upTo(std::min(600.0, 2 * mostPoints / problem.points()));
    problem.operation = static_cast<Operation>(random() % 3);
    problem.isReal = problem.operation != Operation::Filter && random() % 2 == 0;
  }
  return problems;
}

}  // namespace isobar::engine::fft
