#include "engine/fft/tables.h"

#include <algorithm>

#include "engine/fft/exact_roots.h"
#include "engine/fft/host_transform.h"

namespace isobar::engine::fft {
namespace {

constexpr int kLongestWholeTable = 8192;

/// The frequency that result r of a butterfly stands for. A convolution may leave its frequencies in any order, so its
/// stages count the upper half as negative, whose twiddles are the conjugates of the lower half's.
int frequencyOf(int r, int radix, bool isBalanced) { return isBalanced && 2 * r > radix ? r - radix : r; }

/// g^0, g^1, ... modulo a prime, for a g whose powers take every value but 0.
std::vector<int> generatorPowers(int prime) {
  for (int generator = 2;; ++generator) {
    std::vector<int> powers{1};
    for (int power = generator; power != 1; power = power * generator % prime) powers.push_back(power);
    if (std::ssize(powers) == prime - 1) return powers;
  }
}

/// exp(-pi i n^2 / length), which turns a transform into a convolution (Bluestein 1970); or its conjugate.
auto chirpOf(int length, bool isConjugate) {
  return [isConjugate, roots = ExactRoots(2 * std::int64_t{length})](std::int64_t n) {
    return isConjugate ? std::conj(roots(n * n)) : roots(n * n);
  };
}

template <class Real, class At>
std::vector<Complex<Real>> tabulate(int count, const At& at) {
  std::vector<Complex<Real>> table(count);
  for (int index = 0; index < count; ++index) {
    const auto value = at(index);
    table[index] = {static_cast<Real>(value.real()), static_cast<Real>(value.imag())};
  }
  return table;
}

template <class Real, class At>
std::vector<Complex<Real>> spectrumOf(int count, const At& at) {
  const std::vector<Complex<Real>> signal = tabulate<Real>(count, at);
  std::vector<Complex<Real>> spectrum(count);
  HostTransform<Real>({.length = count}).run(&signal[0].re, &spectrum[0].re);
  return spectrum;
}

template <class Real>
std::vector<Complex<Real>> chirpSpectrum(int length, int points, bool isInverse) {
  const auto chirp = chirpOf(length, !isInverse);
  return spectrumOf<Real>(points, [&](int n) { return cyclesAt(n, points) < length ? chirp(cyclesAt(n, points)) : 0; });
}

template <class Real>
class TableMaker {
 public:
  TableMaker(const Step& step, const Keep& keep)
      : step_(step),
        plan_(step.plan),
        keep_(keep),
        view_{.lines = step.lines, .scale = static_cast<Real>(step.scale), .span = step.span, .plan = step.plan} {}

  StepView<Real> ofPass(const Target& target, const Response& response) {
    view_.twiddles = twiddlesOf(plan_.inner, 1, plan_.core != kNoCore, {});
    if (plan_.core != kRader) view_.outerTwiddles = twiddlesOf(plan_.outer, plan_.outerTwiddleColumns(), false, {});
    if (plan_.isReal) addRoots(plan_.rootPeriod());
    if (plan_.isTurned()) addTurns(target);
    if (plan_.core == kNoCore) addPlainPlaces();
    if (plan_.core == kFilter) addFilter(response);
    if (plan_.core == kRader) addRader();
    if (plan_.core == kBluestein) addBluestein();
    return view_;
  }

  StepView<Real> ofElementwise(const Response& response) {
    const int count = std::min(plan_.length, plan_.fromLength);
    if (plan_.kind == kRepack) addRoots(2 * count);
    if (plan_.kind == kPlainSum) addRoots(count);
    if (step_.factors == Step::Factors::Filter) view_.response = kept(tabulate<Real>(count, response));
    if (step_.factors == Step::Factors::Chirp)
      view_.response = kept(tabulate<Real>(count, chirpOf(count, plan_.isInverse)));
    if (step_.factors == Step::Factors::ChirpSpectrum)
      view_.response = kept(chirpSpectrum<Real>(step_.chirpLength, count, plan_.isInverse));
    return view_;
  }

 private:
  template <class T>
  const T* kept(const std::vector<T>& table) const {
    return static_cast<const T*>(keep_(table.data(), table.size() * sizeof(T)));
  }

  /// Each element of the chain is a row of some columns. `terms` says which each one holds once a line is on chip, if
  /// they are not in order.
  const Complex<Real>* twiddlesOf(const Chain& chain, int columns, bool isBalanced,
                                  const std::vector<int>& terms) const {
    if (chain.count < (columns > 1 ? 1 : 2)) return nullptr;
    const int length = chain.length * columns;
    std::vector<int> turns(length);
    for (int stage = 0; stage < chain.count; ++stage) {
      const int radix = chain.radices[stage];
      const int span = chain.spans[stage] * columns;
      const bool isInOrder = terms.empty() || (stage == 0 && plan_.block.readsInFirstStage);
      for (int t = 0; t < span; ++t) {
        const int turn = length / radix / span * (isInOrder ? t : t - t % columns + terms[t % columns]);
        for (int r = 1; r < radix; ++r)
          turns[twiddleIndex(length, radix, span, r) + t] = length + turn * frequencyOf(r, radix, isBalanced);
      }
    }
    const ExactRoots roots(length);
    return kept(tabulate<Real>(length, [&](int index) { return roots(turns[index]); }));
  }

  void addRoots(int period) {
    constexpr int kFine = Roots<Real>::kFine;
    const ExactRoots roots(period);
    view_.roots.fine = kept(tabulate<Real>(std::min(period, kFine), roots));
    if (period > kFine)
      view_.roots.coarse = kept(tabulate<Real>(period / kFine + 1, [&](int k) { return roots(k * kFine); }));
  }

  void addTurns(const Target& target) {
    const int period = plan_.rootPeriod();
    const bool isInLanes = !target.isGpu && plan_.width == 1;
    const bool isWhole = isInLanes && period <= kLongestWholeTable;
    if (!isWhole) addRoots(period);
    if (!isInLanes) return;
    const ExactRoots roots(period);
    const int turns = isWhole ? plan_.run : target.lanes;
    view_.laneRoots = kept(
        tabulate<Real>(plan_.length * turns + target.lanes, [&](int i) { return roots(i / turns * (i % turns)); }));
  }

  int placeAt(int row, int column) const { return row * plan_.rowPitch + plan_.placeOf(column); }

  void addPlainPlaces() {
    std::vector<int> in;
    std::vector<int> out;
    for (int row = 0; row < plan_.outer.length; ++row) {
      for (int column = 0; column < plan_.columns; ++column) {
        in.push_back(placeAt(row, column));
        out.push_back(placeAt(plan_.outer.digitReversed(row), plan_.inner.digitReversed(column)));
      }
    }
    if (!plan_.isInOrder()) view_.placesIn = kept(in);
    view_.placesOut = kept(out);
  }

  /// By Cooley and Tukey's rule, the samples run along the rows and the frequencies down the columns.
  template <class ColumnIn, class ColumnOut>
  void addCorePlaces(const ColumnIn& columnIn, const ColumnOut& columnOut) {
    const int rows = plan_.outer.length;
    std::vector<int> in(plan_.length);
    std::vector<int> out(plan_.length);
    for (int n = 0; n < plan_.length; ++n) {
      in[n] = placeAt(n / plan_.columns, columnIn(n % plan_.columns));
      out[n] = placeAt(plan_.outer.digitReversed(n % rows), columnOut(n / rows));
    }
    view_.placesIn = kept(in);
    view_.placesOut = kept(out);
  }

  /// The last stage's butterflies are numbered across the heads first, as in innerButterfly.
  void addResponse(const std::vector<Complex<double>>& spectrum) {
    const Chain& chain = plan_.inner;
    std::vector<int> frequencies{0};
    for (int stage = 0; stage < chain.count; ++stage) {
      const int radix = chain.radices[stage];
      std::vector<int> finer;
      for (const int k : frequencies) {
        for (int r = 0; r < radix; ++r)
          finer.push_back(k + frequencyOf(r, radix, true) * static_cast<int>(frequencies.size()));
      }
      frequencies = std::move(finer);
    }
    const int radix = chain.radices[chain.count - 1];
    const int heads = plan_.block.heads;
    view_.response = kept(tabulate<Real>(chain.length, [&](int index) {
      const int number = index % (chain.length / radix);
      const int place = number % heads * plan_.headLength() + number / heads * radix + index / (chain.length / radix);
      const Complex<double> factor = spectrum[(frequencies[place] + chain.length) % chain.length];
      return std::complex(factor.re, factor.im) / static_cast<double>(chain.length);
    }));
  }

  void addFilter(const Response& response) {
    addCorePlaces(std::identity(), std::identity());
    addResponse(tabulate<double>(plan_.length, response));
  }

  /// With terms in the order g^i and frequencies in the order g^-j, a prime's transform is a convolution (Rader 1968).
  void addRader() {
    const int points = plan_.inner.length;
    std::vector<int> powers = generatorPowers(plan_.columns);
    std::vector<int> logarithms(plan_.columns, points);
    for (int i = 0; i < points; ++i) logarithms[powers[i]] = i;
    const auto negated = [&](int i) { return (points - i) % points; };
    addCorePlaces([&](int term) { return logarithms[term]; },
                  [&](int k) { return k == 0 ? points : negated(logarithms[k]); });
    const ExactRoots roots(plan_.columns);
    addResponse(spectrumOf<double>(points, [&](int j) { return roots(powers[negated(j)]); }));
    powers.push_back(0);
    view_.outerTwiddles = twiddlesOf(plan_.outer, plan_.columns, false, powers);
  }

  void addBluestein() {
    addCorePlaces(std::identity(), std::identity());
    view_.chirp = kept(tabulate<Real>(plan_.columns, chirpOf(plan_.columns, false)));
    addResponse(chirpSpectrum<double>(plan_.columns, plan_.inner.length, false));
  }

  const Step& step_;
  const StepPlan& plan_;
  const Keep& keep_;
  StepView<Real> view_;
};

}  // namespace

template <class Real>
StepView<Real> viewOf(const Step& step, const Target& target, const Response& response, const Keep& keep) {
  TableMaker<Real> maker(step, keep);
  return step.plan.kind == kPass ? maker.ofPass(target, response) : maker.ofElementwise(response);
}

std::int64_t longTableElements(const Steps& steps) {
  std::int64_t elements = 0;
  for (const Step& step : steps)
    elements += step.factors == Step::Factors::None ? 0 : std::min(step.plan.length, step.plan.fromLength);
  return elements;
}

template StepView<float> viewOf(const Step&, const Target&, const Response&, const Keep&);
template StepView<double> viewOf(const Step&, const Target&, const Response&, const Keep&);

}  // namespace isobar::engine::fft
