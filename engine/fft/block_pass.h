#pragma once

// What one block of a GPU does in a pass. Each stage works in place in shared memory, so a butterfly is any thread's
// to take, and a stage costs one barrier. Where the accesses would be coalesced, the first stage reads main memory
// itself and the last writes it.

#include "engine/fft/step.h"

namespace isobar::engine::fft {

/// A `Team` has a static `plan`; share(count, work), which calls work(i) for each i in any order; wait(), its barrier;
/// and inner(visit), innerBack(visit) and outer(visit), which call visit(stage, Constant<radix>()) along a chain. On a
/// GPU the plan and the stage are constants, so what a plan does not need is dropped before it is optimised.
template <class Real, class Team>
struct BlockPass {
  using Value = Complex<Real>;
  static constexpr const StepPlan& plan = Team::plan;

  const StepView<Real>& view;
  Team& team;
  Value* shared;
  long long firstLine;
  int lines;  ///< It has room for so many. The last block may have fewer to do.

  ISOBAR_HD void run() const {
    if (!plan.readsInFirstStage) load();
    team.outer([&](auto stage, auto radix) { outerStage<decltype(radix)::kValue>(stage); });
    team.inner([&](auto stage, auto radix) { innerStage<decltype(radix)::kValue, false>(stage); });
    team.innerBack([&](auto stage, auto radix) {
      if (plan.core != kNoCore && stage < plan.inner.count - 1) innerStage<decltype(radix)::kValue, true>(stage);
    });
    if (!plan.writesInLastStage) store();
  }

 private:
  /// Neighbouring threads take neighbouring items of a line, or else the same item of neighbouring lines.
  template <class Work>
  ISOBAR_HD void forEach(unsigned items, bool isAcrossLines, const Work& work) const {
    const unsigned present = view.lines - firstLine < lines ? view.lines - firstLine : lines;
    team.share(items * (isAcrossLines ? lines : present), [&](unsigned i) {
      const unsigned line = isAcrossLines ? i % lines : i / items;
      if (!isAcrossLines || line < present)
        work(firstLine + line, shared + line * plan.room, isAcrossLines ? i / lines : i % items);
    });
  }

  ISOBAR_HD Value read(long long line, int n) const {
    const Value* from = view.input() + plan.inputOf(line);
    Value z = plan.isReal && plan.isInverse
                  ? repackedAt(n, plan.length, true, view.roots, [&](int k) { return from[k]; })
                  : from[n * plan.across];
    if (plan.isInverse) z = z.swapped();
    if (plan.isTurned()) z = z * view.roots(n * plan.turnOf(line));
    return plan.core == kBluestein ? z * view.chirpIn[n] : z;
  }

  ISOBAR_HD Value finished(Value z, int k) const {
    if (plan.core != kNoCore) z = z.swapped();
    return plan.core == kBluestein ? z * view.chirpOut[k] : z;
  }

  ISOBAR_HD void write(long long line, int k, Value z) const {
    view.output()[plan.outputOf(line) + k * plan.run] = plan.isInverse ? z.swapped().scaled(view.scale) : z;
  }

  ISOBAR_HD void load() const {
    forEach(plan.length, plan.across > 1, [&](long long line, Value* own, int n) {
      own[plan.isInOrder() ? plan.placeOf(n) : view.placesIn[n]] = read(line, n);
    });
    if (plan.core == kBluestein) {
      const unsigned spare = plan.inner.length - plan.columns;
      forEach(plan.outer.length * spare, false, [&](long long, Value* own, unsigned i) {
        own[i / spare * plan.rowPitch + plan.placeOf(plan.columns + i % spare)] = {};
      });
    }
    team.wait();
  }

  ISOBAR_HD void store() const {
    forEach(plan.toLength, plan.run > 1, [&](long long line, const Value* own, int k) {
      const auto at = [&](int index) { return finished(own[view.placesOut[index]], index); };
      write(line, k, plan.isReal && !plan.isInverse ? repackedAt(k, plan.length, false, view.roots, at) : at(k));
    });
  }

  template <int Radix>
  ISOBAR_HD void turn(Value (&values)[Radix], int length, const Value* table, int span, int offset) const {
    twiddle(values, [&](int r) {
      return plan.computesTwiddles ? computedRoot<Real>(r * offset, Radix * span)
                                   : table[twiddleIndex(length, Radix, span, r) + offset];
    });
  }

  template <int Radix, class Number>
  ISOBAR_HD void outerStage(Number stage) const {
    const int span = plan.outer.spans[stage];
    const int leg = span * plan.rowPitch;
    forEach(plan.outer.length / Radix * plan.columns, false, [&](long long, Value* own, unsigned i) {
      const unsigned j = i / plan.columns;
      const int offset = j % span;
      own += ((j - offset) * Radix + offset) * plan.rowPitch + plan.placeOf(i % plan.columns);
      Value values[Radix];
      ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) values[r] = own[r * leg];
      smallDft<Real>(values);
      if (span > 1) turn(values, plan.outer.length, view.outerTwiddles, span, offset);
      ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) own[r * leg] = values[r];
    });
    team.wait();
  }

  template <int Radix, bool IsBack, class Number>
  ISOBAR_HD void innerStage(Number stage) const {
    const int span = plan.inner.spans[stage];
    const int leg = plan.placeOf(span);
    const int butterflies = plan.inner.length / Radix;
    const bool convolves = plan.core != kNoCore && span == 1;
    const bool reads = stage == 0 && !IsBack && plan.readsInFirstStage;
    const bool writes = (plan.core != kNoCore ? IsBack && stage == 0 : span == 1) && plan.writesInLastStage;
    const bool isAcrossLines = reads ? plan.across > 1 : writes && plan.run > 1;
    forEach(plan.outer.length * butterflies, isAcrossLines, [&](long long line, Value* own, unsigned i) {
      const unsigned j = i % butterflies;
      const int offset = j % span;
      const auto isHeld = [&](int r) {
        return plan.core != kBluestein || (r * butterflies < plan.length && int(j) + r * butterflies < plan.length);
      };
      Value* row = own + i / butterflies * plan.rowPitch;
      own = row + (writes && !IsBack ? view.placesOut[j] : plan.placeOf((j - offset) * Radix + offset));
      Value values[Radix];
      ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) {
        values[r] = !reads ? own[r * leg] : isHeld(r) ? read(line, j + r * butterflies) : Value{};
      }
      if (convolves) {
        convolve(values, view.response + j, butterflies,
                 plan.core == kRader && j == 0 ? row + plan.placeOf(plan.inner.length) : nullptr);
      } else {
        if (IsBack) turn(values, plan.inner.length, view.twiddles, span, offset);
        smallDft<Real>(values);
        if (!IsBack && span > 1) turn(values, plan.inner.length, view.twiddles, span, offset);
      }
      ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) {
        if (!writes) own[r * leg] = values[r];
        if (writes && isHeld(r)) write(line, j + r * butterflies, finished(values[r], j + r * butterflies));
      }
    });
    if (!writes) team.wait();
  }
};

}  // namespace isobar::engine::fft
