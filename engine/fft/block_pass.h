#pragma once

// What one block of a GPU does in a pass. Each stage works in place in shared memory, so a butterfly is any thread's
// to take, and a stage costs one barrier. Where the accesses would be coalesced, the first stage reads main memory
// itself and the last writes it.

#include "engine/fft/block_layout.h"

namespace isobar::engine::fft {

/// A `Team` has a static `plan`, and:
/// - share<Together>(count, work), which calls work(i) for each i in any order. If Together is above 1, so many calls
///   overlap, and one may be repeated;
/// - wait() and waitForCluster(), its barriers; its `rank` in the cluster; and sharedOf(rank), a block's memory;
/// - lookUp(pointer), which reads what no kernel is writing, and prefetch(input), for a later block;
/// - inner(visit), innerBack(visit) and outer(visit), which call visit(stage, Constant<radix>()) along a chain.
/// On a GPU the plan and the stage are constants, so what a plan does not need is dropped before it is optimised.
template <class Real, class Team>
struct BlockPass {
  using Value = Complex<Real>;
  static constexpr const StepPlan& plan = Team::plan;
  static constexpr const BlockPlan& block = Team::plan.block;
  static constexpr int kInFlight = 64 / sizeof(Real);  // Loads that a thread needs under way to fill the memory's pipe.

  const StepView<Real>& view;
  Team& team;
  Value* shared;
  long long firstLine;

  ISOBAR_HD void run() const {
    if (block.cluster > 1) team.waitForCluster();  // A block's memory may be used only while it runs.
    if (!block.readsInFirstStage) load();
    team.outer([&](auto stage, auto radix) { outerStage<decltype(radix)::kValue>(stage); });
    team.inner([&](auto stage, auto radix) { innerStage<decltype(radix)::kValue, false>(stage); });
    team.innerBack([&](auto stage, auto radix) {
      if (plan.core != kNoCore && stage < plan.inner.count - 1) innerStage<decltype(radix)::kValue, true>(stage);
    });
    if (!block.writesInLastStage) store();
    if (block.cluster > 1 && plan.core != kNoCore) team.waitForCluster();
  }

 private:
  /// The last block fills its spare room with copies of the last line, so no stage has a branch.
  ISOBAR_HD unsigned lineOf(const Butterfly& own) const {
    const unsigned last = view.lines - firstLine < block.lines ? view.lines - firstLine - 1 : block.lines - 1;
    return block.lines == 1 ? 0 : own.line < last ? own.line : last;
  }
  ISOBAR_HD const Value* inputOf(const Butterfly& own) const {
    if (plan.across > 1) return view.input() + plan.inputOf(firstLine + lineOf(own));
    return view.input() + firstLine * plan.fromLength + lineOf(own) * plan.fromLength;
  }
  ISOBAR_HD Value* outputOf(const Butterfly& own) const {
    if (plan.run > 1) return view.output() + plan.outputOf(firstLine + lineOf(own));
    return view.output() + firstLine * plan.toLength + lineOf(own) * plan.toLength;
  }
  ISOBAR_HD Value* rowOf(const Butterfly& own) const { return shared + own.line * plan.room + own.row * plan.rowPitch; }

  ISOBAR_HD Value roots(unsigned k) const {
    constexpr unsigned kFine = Roots<Real>::kFine;
    const Value fine = Team::lookUp(view.roots.fine + k % kFine);
    return plan.rootPeriod() > kFine ? fine * Team::lookUp(view.roots.coarse + k / kFine) : fine;
  }

  /// The element that a butterfly's number names, and those at every `step` after it; zero past the line's end.
  template <int Radix>
  ISOBAR_HD void read(Value (&values)[Radix], const Butterfly& own, int step) const {
    const int first = own.number;
    const Value* from = inputOf(own);
    const Value* firstRead = from + first * plan.across;
    ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) {
      Value z{};
      if (plan.outer.count > 0 || isHeld(first, r * step)) {
        z = plan.isReal && plan.isInverse ? repackedAt(
                first + r * step, plan.length, true, [&](int k) { return roots(k); },
                [&](int k) { return Team::lookUp(from + k); })
                                          : Team::lookUp(firstRead + r * step * plan.across);
      }
      values[r] = plan.isInverse ? z.swapped() : z;
    }
    if (!plan.isTurned()) return;
    const int turn = plan.turnOf(firstLine + lineOf(own));
    const Value base = roots(first * turn);
    forEachPower<Radix - 1>(
        &base, [&](int r) { return r * step < plan.length ? roots(r * step * turn) : Value{}; },
        [&](int r, const Value& factor) { values[r] = values[r] * factor; });
  }

  /// Only Bluestein's chain is longer than its data. Most of its legs are in or out for every thread.
  ISOBAR_HD static bool isHeld(int first, int leg) {
    return plan.core != kBluestein || leg + plan.inner.spans[0] <= plan.columns
           || (leg < plan.columns && first + leg < plan.columns);
  }

  ISOBAR_HD const Value* chirpAt(unsigned column) const {
    return plan.core == kBluestein ? view.chirp + column : nullptr;
  }

  ISOBAR_HD Value finished(Value z, const Value* chirp) const {
    if (plan.core != kNoCore) z = z.swapped();
    return plan.core == kBluestein ? z * Team::lookUp(chirp) : z;
  }

  ISOBAR_HD void write(Value* to, Value z) const { *to = plan.isInverse ? z.swapped().scaled(view.scale) : z; }

  ISOBAR_HD void load() const {
    const auto work = [&](unsigned i) {
      const Butterfly own = itemOfLine(plan, i, plan.length, plan.across > 1);
      Value z[1];
      read(z, own, 0);
      rowOf(own)[plan.isInOrder() ? plan.placeOf(own.number) : Team::lookUp(view.placesIn + own.number)] = z[0];
    };
    // Where there are several lines, each load has an address of its own to hold.
    block.lines == 1 ? team.template share<kInFlight>(plan.length, work)
                     : team.template share<kInFlight / 2>(block.lines * plan.length, work);
    team.prefetch(view.input());
    team.wait();
  }

  ISOBAR_HD void store() const {
    const bool repacks = plan.isReal && !plan.isInverse;
    const unsigned items = repacks ? plan.length / 2 + 1 : plan.length;
    team.template share<kInFlight / 2>(block.lines * items, [&](unsigned i) {
      const Butterfly own = itemOfLine(plan, i, items, plan.run > 1);
      const auto at = [&](unsigned k) {
        return finished(rowOf(own)[Team::lookUp(view.placesOut + k)], chirpAt(k / plan.outer.length));
      };
      const unsigned k = own.number;
      const Value z = at(k);
      if (!repacks) return write(outputOf(own) + k * plan.run, z);
      const Value mirror = at(k == 0 ? 0 : plan.length - k);
      const Value root = roots(k);
      write(outputOf(own) + k, repacked(z, mirror, root, false));
      write(outputOf(own) + (plan.length - k), repacked(mirror, z, Value{-root.re, root.im}, false));
    });
  }

  /// Multiplies by a stage's twiddles, and by `base` if there is one. A long table would come from the L2 cache, so
  /// only its powers of two are read.
  template <int Radix>
  ISOBAR_HD void turn(Value (&values)[Radix], int length, const Value* table, int span, int offset, bool isBalanced,
                      const Value* base) const {
    const auto factorOf = [&, own = table + offset](int r) {
      return plan.computesTwiddles ? computedRoot<Real, true>(r * offset, Radix * span)
                                   : Team::lookUp(own + twiddleIndex(length, Radix, span, r));
    };
    const auto apply = [&](int r, const Value& factor) {
      values[r] = values[r] * factor;
      if (isBalanced && 2 * r < Radix) values[Radix - r] = values[Radix - r] * Value{factor.re, -factor.im};
    };
    if (!base && plan.computesTwiddles) {
      ISOBAR_UNROLL for (int r = 1; r < Radix; ++r) {
        if (!isBalanced || 2 * r <= Radix) apply(r, factorOf(r));
      }
    } else {
      isBalanced ? forEachPower<Radix / 2>(base, factorOf, apply) : forEachPower<Radix - 1>(base, factorOf, apply);
    }
  }

  template <int Radix, class Number>
  ISOBAR_HD void outerStage(Number stage) const {
    const int span = plan.outer.spans[stage] * plan.outerTwiddleColumns();
    const int leg = plan.outer.spans[stage] * plan.rowPitch;
    const bool reads = stage == 0 && block.readsInFirstStage;
    const auto work = [&](unsigned i) {
      const Butterfly own = outerButterfly(plan, stage, i);
      Value* first = reads && plan.core == kRader
                         ? shared + own.line * plan.room + Team::lookUp(view.placesIn + own.number)
                         : rowOf(own) + plan.placeOf(own.column);
      Value values[Radix];
      if (reads) read(values, own, outerButterflies(plan, stage));
      ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) {
        if (!reads) values[r] = first[r * leg];
      }
      smallDft<Real>(values);
      const bool chirps = reads && plan.core == kBluestein;
      const Value chirp = chirps ? Team::lookUp(view.chirp + own.column) : Value{};
      if (span > 1) {
        turn(values, plan.outer.length * plan.outerTwiddleColumns(), view.outerTwiddles, span, own.offset, false,
             chirps ? &chirp : nullptr);
      }
      ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) first[r * leg] = values[r];
    };
    share<Radix>(reads, block.lines * outerButterflies(plan, stage), work);
    if (reads) team.prefetch(view.input());
    team.wait();
  }

  template <int Radix, bool IsBack, class Number>
  ISOBAR_HD void innerStage(Number stage) const {
    const int span = plan.inner.spans[stage];
    const int leg = plan.placeOf(span);
    const int butterflies = plan.inner.length / Radix;
    const bool convolves = plan.core != kNoCore;
    const bool reads = readsSamples(plan, stage, IsBack);
    const bool writes = writesResults(plan, stage, IsBack);
    const bool isPadding = plan.core == kBluestein && stage == 0;  // Some of its legs lie past the data.
    const bool isSpread = block.cluster > 1 && stage == 0;
    share<Radix>(reads, block.lines * innerButterflies(plan, stage), [&](unsigned i) {
      const Butterfly own = innerButterfly(plan, stage, IsBack, i, team.rank);
      const auto isData = [&](int r) { return isHeld(own.number, r * butterflies); };
      const auto kept = [&, first = rowOf(own) + plan.placeOf(own.column)](int r) -> Value& {
        const int legs = Radix / block.cluster;
        return isSpread ? team.sharedOf(r / legs)[own.column + r % legs * leg] : first[r * leg];
      };
      const Value* chirp = chirpAt(isPadding ? own.number : 0);
      Value values[Radix];
      if (reads) read(values, own, butterflies);
      ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) {
        if (!reads) values[r] = IsBack || !isPadding || isData(r) ? kept(r) : Value{};
        if (reads && isPadding && isData(r)) values[r] = values[r] * Team::lookUp(chirp + r * butterflies);
      }
      if (convolves && span == 1) {
        const bool meetsAside = plan.core == kRader && own.number == 0;
        convolve<Real>(
            values,
            [response = view.response + own.number, butterflies](int r) {
              return Team::lookUp(response + r * butterflies);
            },
            meetsAside ? rowOf(own) + plan.placeOf(plan.inner.length) : nullptr);
      } else {
        if (IsBack) turn(values, plan.inner.length, view.twiddles, span, own.offset, convolves, nullptr);
        smallDft<Real>(values);
        if (!IsBack && span > 1) turn(values, plan.inner.length, view.twiddles, span, own.offset, convolves, nullptr);
      }
      const int pitch = (convolves ? plan.outer.length : 1) * plan.run;
      Value* to =
          writes ? outputOf(own) + (own.number * pitch + own.rowFrequency * (convolves ? 1 : plan.columns) * plan.run)
                 : nullptr;
      ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) {
        if (IsBack && isPadding && !isData(r)) continue;
        if (!writes) kept(r) = values[r];
        if (writes)
          write(to + r * butterflies * pitch, finished(values[r], isPadding ? chirp + r * butterflies : nullptr));
      }
    });
    if (reads) team.prefetch(view.input());
    const bool precedesSpread = convolves && stage == 1 && (IsBack || span == 1);
    if (!writes) block.cluster > 1 && (isSpread || precedesSpread) ? team.waitForCluster() : team.wait();
  }

  /// Small butterflies that read main memory go several at a time.
  template <int Radix, class Work>
  ISOBAR_HD void share(bool reads, unsigned count, const Work& work) const {
    constexpr int kTogether = Radix <= kInFlight / 2 ? kInFlight / Radix : 1;
    if (kTogether > 1 && reads) return team.template share<kTogether>(count, work);
    team.template share<1>(count, work);
  }
};

}  // namespace isobar::engine::fft
