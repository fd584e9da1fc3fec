#include "engine/fft/tables.h"

#include <algorithm>

#include "engine/fft/exact_roots.h"
#include "engine/fft/host_transform.h"

namespace isobar::engine::fft {
namespace {

constexpr int kLongestWholeTable = 8192;

/// Where a chain leaves frequency k.
int digitReversed(const Chain& chain, int k) {
  int place = 0;
  for (int stage = 0; stage < chain.count; k /= chain.radices[stage++])
    place = place * chain.radices[stage] + k % chain.radices[stage];
  return place;
}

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
    view_.twiddles = twiddlesOf(plan_.inner);
    view_.outerTwiddles = twiddlesOf(plan_.outer);
    if (plan_.isReal) addRoots(2 * plan_.length);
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

  const Complex<Real>* twiddlesOf(const Chain& chain) const {
    if (chain.count < 2) return nullptr;
    std::vector<int> turns(chain.length);
    for (int stage = 0; stage < chain.count; ++stage) {
      const int radix = chain.radices[stage];
      const int span = chain.spans[stage];
      for (int r = 1; r < radix; ++r) {
        for (int t = 0; t < span; ++t)
          turns[twiddleIndex(chain.length, radix, span, r) + t] = chain.length / radix / span * r * t;
      }
    }
    const ExactRoots roots(chain.length);
    return kept(tabulate<Real>(chain.length, [&](int index) { return roots(turns[index]); }));
  }

  void addRoots(int period) {
    constexpr int kFine = Roots<Real>::kFine;
    const ExactRoots roots(period);
    view_.roots.fine = kept(tabulate<Real>(std::min(period, kFine), roots));
    if (period > kFine)
      view_.roots.coarse = kept(tabulate<Real>(period / kFine + 1, [&](int k) { return roots(k * kFine); }));
  }

  void addTurns(const Target& target) {
    const int period = plan_.run / plan_.width * plan_.length;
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
        out.push_back(placeAt(digitReversed(plan_.outer, row), digitReversed(plan_.inner, column)));
      }
    }
    if (!plan_.isInOrder()) view_.placesIn = kept(in);
    view_.placesOut = kept(out);
  }

  /// Good and Thomas's order, in which element n is term termOf(n) of its row's transform, and frequency k is that
  /// transform's k modulo the columns.
  template <class ColumnIn, class ColumnOut>
  std::vector<int> addCorePlaces(const ColumnIn& columnIn, const ColumnOut& columnOut) {
    const int rows = plan_.outer.length;
    std::vector<int> in(plan_.length);
    std::vector<int> out(plan_.length);
    std::vector<int> termOf(plan_.length);
    for (int row = 0; row < rows; ++row) {
      for (int term = 0; term < plan_.columns; ++term) {
        const int n = (plan_.columns * row + rows * term) % plan_.length;
        in[n] = placeAt(row, columnIn(termOf[n] = term));
      }
    }
    for (int k = 0; k < plan_.length; ++k)
      out[k] = placeAt(digitReversed(plan_.outer, k % rows), columnOut(k % plan_.columns));
    view_.placesIn = kept(in);
    view_.placesOut = kept(out);
    return termOf;
  }

  void addResponse(const std::vector<Complex<double>>& spectrum) {
    const Chain& chain = plan_.inner;
    const int radix = chain.radices[chain.count - 1];
    std::vector<Complex<Real>> table(chain.length);
    for (int k = 0; k < chain.length; ++k) {
      const int place = digitReversed(chain, k);
      table[place % radix * (chain.length / radix) + place / radix] = {
          static_cast<Real>(spectrum[k].re / chain.length), static_cast<Real>(spectrum[k].im / chain.length)};
    }
    view_.response = kept(table);
  }

  void addFilter(const Response& response) {
    addCorePlaces(std::identity(), std::identity());
    addResponse(tabulate<double>(plan_.length, response));
  }

  /// With terms in the order g^i and frequencies in the order g^-j, a prime's transform is a convolution (Rader 1968).
  void addRader() {
    const int points = plan_.inner.length;
    const std::vector<int> powers = generatorPowers(plan_.columns);
    std::vector<int> logarithms(plan_.columns, points);
    for (int i = 0; i < points; ++i) logarithms[powers[i]] = i;
    const auto negated = [&](int i) { return (points - i) % points; };
    addCorePlaces([&](int term) { return logarithms[term]; },
                  [&](int k) { return k == 0 ? points : negated(logarithms[k]); });
    const ExactRoots roots(plan_.columns);
    addResponse(spectrumOf<double>(points, [&](int j) { return roots(powers[negated(j)]); }));
  }

  void addBluestein() {
    const std::vector<int> termOf = addCorePlaces(std::identity(), std::identity());
    const auto chirp = chirpOf(plan_.columns, false);
    view_.chirpIn = kept(tabulate<Real>(plan_.length, [&](int n) { return chirp(termOf[n]); }));
    view_.chirpOut = plan_.outer.count == 0
                         ? view_.chirpIn
                         : kept(tabulate<Real>(plan_.length, [&](int k) { return chirp(k % plan_.columns); }));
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
