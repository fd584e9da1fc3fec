// The CPU's loops around the butterflies. This file is compiled once for each width of vector register.

#include "engine/fft/cpu_code.h"
#include "engine/fft/elementwise.h"
#include "engine/fft/lane_lines.h"

namespace isobar::engine::fft {
namespace {

/// One line in each lane of a vector, through a whole pass.
template <class Real>
class LanePass {
 public:
  using P = Pack<Real, ISOBAR_VECTOR_BYTES / sizeof(Real)>;
  using Value = Complex<P>;
  static constexpr int kLanes = P::kSize;

  LanePass(const StepView<Real>& view, void* scratch)
      : view_(view),
        plan_(view.plan),
        pitch_(plan_.rowPitch),
        line_(static_cast<Value*>(scratch)),
        spare_(line_ + cpuLineElements(plan_)) {}

  void run(long long firstLine, int count) {
    load(firstLine, count);
    if (plan_.isReal && plan_.isInverse) repack(nullptr);
    if (plan_.core >= kRader) scatter();
    transform();
    const int* places = view_.placesOut;
    if (plan_.core == kBluestein) dechirp(std::exchange(places, nullptr));
    if (plan_.isReal && !plan_.isInverse) repack(std::exchange(places, nullptr));
    store(firstLine, count, places);
  }

 private:
  enum class Way { Forward, Last, Convolving, Back };

  /// Butterflies along a chain whose elements are `unit` apart, on each of some copies.
  struct Sweep {
    const Chain& chain;
    const Complex<Real>* twiddles;
    int unit;
    int copies;
    int copyStep;
    int twiddleCopies = 1;  ///< Or as many as the copies, if each has its own.
  };

  void load(long long firstLine, int count) const {
    const Real* from = view_.from + 2 * plan_.inputOf(firstLine);
    const bool swaps = plan_.isInverse && !plan_.isReal;
    const Lines lines{plan_.fromLength, plan_.across, count};
    if (!plan_.isTurned()) return loadLines(from, lines, line_, swaps, [](const Value& z, int) { return z; });
    const int turn = plan_.turnOf(firstLine);
    if (!view_.roots.fine) {
      return loadLines(from, lines, line_, swaps,
                       [table = view_.laneRoots + turn, run = plan_.run](const Value& z, int n) {
                         return z * loadAcross<P>(&table[n * run].re);
                       });
    }
    loadLines(from, lines, line_, swaps, [turn, roots = view_.roots, table = view_.laneRoots](const Value& z, int n) {
      return table ? z * loadAcross<P>(&table[n * kLanes].re) * roots(n * turn) : z * roots(n * turn);
    });
  }

  /// Null `places` means that the line is in order.
  void store(long long firstLine, int count, const int* places) const {
    const bool swaps = (plan_.isInverse != 0) != (places && plan_.core != kNoCore);
    const P* re = reinterpret_cast<const P*>(line_) + swaps;
    const P* im = reinterpret_cast<const P*>(line_) + !swaps;
    storeLines<P>(view_.to + 2 * plan_.outputOf(firstLine), {plan_.toLength, plan_.run, count},
                  [=, scale = view_.scale](int k) {
                    const std::ptrdiff_t place = 2 * (places ? places[k] : k);
                    return Value{re[place], im[place]}.scaled(scale);
                  });
  }

  [[gnu::flatten]] void repack(const int* places) {
    const bool isSwapped = places && plan_.core != kNoCore;
    const auto at = [=, line = line_](int k) {
      const P* parts = &line[places ? places[k] : k].re;
      return Value{parts[isSwapped], parts[!isSwapped]};
    };
    const Roots<Real> roots = view_.roots;
    const int half = plan_.length;
    Value* to = spare_;
    if (plan_.isInverse) {
      for (int k = 0; k < half; ++k) to[k] = repackedAt(k, half, true, roots, at).swapped();
    } else {
      for (int k = 0; k <= half; ++k) to[k] = repackedAt(k, half, false, roots, at);
    }
    std::swap(line_, spare_);
  }

  void scatter() {
    for (int row = 0, n = 0; row < plan_.outer.length; ++row) {
      for (int column = 0; column < plan_.columns; ++column, ++n) {
        Value z{line_[n].re, line_[n].im};
        if (view_.chirp) z = z * view_.chirp[column];
        Value& to = spare_[view_.placesIn[n]];
        to.re = z.re, to.im = z.im;
      }
      for (int column = plan_.columns; column < pitch_; ++column) spare_[row * pitch_ + column] = {};
    }
    std::swap(line_, spare_);
  }

  void dechirp(const int* places) {
    for (int column = 0, k = 0; column < plan_.columns; ++column) {
      for (int row = 0; row < plan_.outer.length; ++row, ++k)
        spare_[k] = line_[places[k]].swapped() * view_.chirp[column];
    }
    std::swap(line_, spare_);
  }

  void transform() const {
    forward({plan_.outer, view_.outerTwiddles, pitch_, plan_.columns, 1, plan_.outerTwiddleColumns()}, false);
    const Sweep inner{plan_.inner, view_.twiddles, 1, plan_.outer.length, pitch_};
    forward(inner, plan_.core != kNoCore);
    for (int stage = plan_.inner.count - 2; plan_.core != kNoCore && stage >= 0; --stage)
      runStage<Way::Back>(inner, stage);
  }

  void forward(const Sweep& sweep, bool convolves) const {
    const int last = sweep.chain.count - 1;
    for (int stage = 0; stage < last; ++stage) runStage<Way::Forward>(sweep, stage);
    if (last >= 0 && sweep.twiddleCopies > 1) return runStage<Way::Forward>(sweep, last);
    if (last >= 0) convolves ? runStage<Way::Convolving>(sweep, last) : runStage<Way::Last>(sweep, last);
  }

  template <Way Which>
  void runStage(const Sweep& sweep, int stage) const {
    CpuRadices::with(sweep.chain.radices[stage],
                     [&](auto radix) { butterflies<Which, radix.kValue>(sweep, sweep.chain.spans[stage]); });
  }

  template <Way Which, int Radix>
  [[gnu::flatten, gnu::noinline]] void butterflies(const Sweep sweep, int wideSpan) const {
    const int span = Which == Way::Last || Which == Way::Convolving ? 1 : wideSpan;
    const int blocks = sweep.chain.length / Radix / span;
    const std::ptrdiff_t leg = span * sweep.unit;
    const int copies = sweep.twiddleCopies;
    const Complex<Real>* twiddles = Which == Way::Last || Which == Way::Convolving
                                        ? nullptr
                                        : sweep.twiddles + twiddleIndex(sweep.chain.length, Radix, span, 1) * copies;
    for (int copy = 0; copy < sweep.copies; ++copy) {
      Value* row = line_ + copy * sweep.copyStep;
      const int ownCopy = copies > 1 ? copy : 0;
      for (int block = 0; block < blocks; ++block) {
        Value* own = row + block * Radix * leg;
        for (int offset = 0; offset < span; ++offset, own += sweep.unit) {
          const auto factorOf = [&](int r) {
            return twiddles[(std::ptrdiff_t{r - 1} * span + offset) * copies + ownCopy];
          };
          Value values[Radix];
          ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) values[r] = own[r * leg];
          if constexpr (Which == Way::Back) twiddle(values, factorOf);
          if constexpr (Which == Way::Convolving) {
            convolve<Real>(
                values, [&](int r) { return view_.response[block + r * blocks]; },
                plan_.core == kRader && block == 0 ? row + sweep.chain.length : nullptr);
          } else {
            smallDft<Real>(values);
          }
          if constexpr (Which == Way::Forward) twiddle(values, factorOf);
          ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) own[r * leg] = values[r];
        }
      }
    }
  }

  const StepView<Real>& view_;
  const StepPlan& plan_;
  int pitch_;
  Value* line_;
  Value* spare_;
};

/// Returns the first group that is left to do.
template <class Real>
std::int64_t passOverStrings(StepView<Real> view, std::int64_t begin, std::int64_t end, void* scratch) {
  constexpr int kLanes = LanePass<Real>::kLanes;
  StepPlan& plan = view.plan;
  const int lines = plan.outer.length = kStringLength / plan.length;
  view.from += 2 * plan.inputOf(begin * kLanes);
  view.to += 2 * plan.outputOf(begin * kLanes);
  view.placesOut = nullptr;
  plan.fromLength = plan.toLength = lines * plan.length;
  LanePass<Real> pass(view, scratch);
  for (long long first = 0; begin + lines < end; begin += lines, first += kLanes) pass.run(first, kLanes);
  return begin;
}

/// The last group of a run also takes the lines left over, by overlapping those that it has just done.
template <class Real>
void passTile(const StepView<Real>& view, std::int64_t begin, std::int64_t end, void* scratch) {
  constexpr int kLanes = LanePass<Real>::kLanes;
  const StepPlan& plan = view.plan;
  if (plan.across == 1 && plan.inner.count < 2 && plan.isInOrder() && plan.core == kNoCore && !plan.isReal)
    begin = passOverStrings(view, begin, end, scratch);
  LanePass<Real> pass(view, scratch);
  const long long run = laneRun(view);
  const long long groups = groupsInRun(view, kLanes);
  long long first = begin / groups * run;
  for (long long item = begin, group = begin % groups; item < end; ++item) {
    pass.run(first + group * kLanes, run < kLanes ? static_cast<int>(run) : kLanes);
    if (++group < groups) continue;
    if (run > groups * kLanes) pass.run(first + run - kLanes, kLanes);
    first += run;
    group = 0;
  }
}

template <int Kind, class Real>
[[gnu::flatten]] void elementwiseTile(const StepView<Real> view, std::int64_t begin, std::int64_t end) {
  const int items = view.plan.itemsInLine();
  for (long long line = begin / items; line * items < end; ++line) {
    const auto last = static_cast<int>(end - line * items < items ? end - line * items : items);
    for (auto item = static_cast<int>(begin > line * items ? begin - line * items : 0); item < last; ++item)
      computeItem<Kind>(view.plan, view, line, item);
  }
}

template <class Real>
void stepTile(const void* arguments, std::int64_t begin, std::int64_t end, void* scratch) {
  const auto& view = *static_cast<const StepView<Real>*>(arguments);
  if (view.plan.kind == kPass) return passTile(view, begin, end, scratch);
  ElementwiseKinds::with(view.plan.kind, [&](auto kind) { elementwiseTile<kind.kValue>(view, begin, end); });
}

template <class Real>
void fusedTile(const void* arguments, std::int64_t begin, std::int64_t end, void* scratch) {
  const auto& fused = *static_cast<const FusedView<Real>*>(arguments);
  auto* bytes = static_cast<std::byte*>(scratch);
  for (std::int64_t first = begin; first < end; first += fused.together) {
    const Real* from = fused.from + first * fused.inputReals;
    for (int step = 0; step < fused.stepCount; ++step) {
      StepView<Real> view = fused.steps[step];
      view.lines *= end - first < fused.together ? end - first : fused.together;
      view.from = from;
      from = view.to = step == fused.stepCount - 1 ? fused.to + first * fused.outputReals
                                                   : reinterpret_cast<Real*>(bytes + step % 2 * fused.workBytes);
      stepTile<Real>(&view, 0, cpuItems(view, LanePass<Real>::kLanes), bytes + fused.linesOffset);
    }
  }
}

}  // namespace

template <class Real, int VectorBytes>
CpuCode cpuCode() {
  return {stepTile<Real>, fusedTile<Real>};
}

template CpuCode cpuCode<float, ISOBAR_VECTOR_BYTES>();
template CpuCode cpuCode<double, ISOBAR_VECTOR_BYTES>();

}  // namespace isobar::engine::fft
