#pragma once

// Which butterfly each thread of a GPU's block takes. The kernel follows it, and the planner counts its bank conflicts.

#include "engine/fft/step.h"

namespace isobar::engine::fft {

struct Butterfly {
  unsigned line = 0;  ///< Among the block's.
  unsigned row = 0;
  unsigned column = 0;  ///< Of its first element, among those that the block holds.
  unsigned offset = 0;  ///< Within its span, which picks its twiddles.
  unsigned number = 0;  ///< In its row. It picks its response, and its first element in main memory.
  unsigned rowFrequency = 0;
};

/// Neighbouring threads take neighbouring items of a line, or else the same item of neighbouring lines.
ISOBAR_HD constexpr Butterfly itemOfLine(const StepPlan& plan, unsigned i, unsigned items, bool isAcrossLines) {
  const unsigned lines = plan.block.lines;
  if (lines == 1) return {.number = i};
  return {.line = isAcrossLines ? i % lines : i / items, .number = isAcrossLines ? i / lines : i % items};
}

/// In each line.
ISOBAR_HD constexpr int outerButterflies(const StepPlan& plan, int stage) {
  return plan.outer.length / plan.outer.radices[stage] * plan.columns;
}

ISOBAR_HD constexpr Butterfly outerButterfly(const StepPlan& plan, int stage, unsigned i) {
  Butterfly own = itemOfLine(plan, i, outerButterflies(plan, stage), plan.across > 1);
  const unsigned j = own.number / plan.columns;
  const unsigned offset = j % plan.outer.spans[stage];
  own.row = (j - offset) * plan.outer.radices[stage] + offset;
  own.column = own.number % plan.columns;
  own.offset = plan.outerTwiddleColumns() > 1 ? offset * plan.columns + own.column : offset;
  return own;
}

ISOBAR_HD constexpr int innerButterflies(const StepPlan& plan, int stage) {
  return plan.outer.length * plan.inner.length / plan.inner.radices[stage] / plan.block.cluster;
}

/// Whether a stage of the inner chain writes main memory.
ISOBAR_HD constexpr bool writesResults(const StepPlan& plan, int stage, bool isBack) {
  return plan.block.writesInLastStage && (plan.core == kNoCore ? stage == plan.inner.count - 1 : isBack && stage == 0);
}

ISOBAR_HD constexpr bool readsSamples(const StepPlan& plan, int stage, bool isBack) {
  return plan.block.readsInFirstStage && plan.outer.count == 0 && stage == 0 && !isBack;
}

/// Once the first stages have split a row into heads, neighbouring threads take neighbouring heads. They then share
/// their twiddles, and the heads' pitch alone decides their banks. A stage that writes takes them in the output's
/// order.
ISOBAR_HD constexpr Butterfly innerButterfly(const StepPlan& plan, int stage, bool isBack, unsigned i, unsigned rank) {
  const BlockPlan& block = plan.block;
  const unsigned radix = plan.inner.radices[stage];
  const unsigned span = plan.inner.spans[stage];
  const unsigned rows = plan.outer.length;
  const unsigned inRow = innerButterflies(plan, stage) / rows;
  const bool writes = writesResults(plan, stage, isBack);
  const bool takesRowsFirst = writes ? plan.core != kNoCore : (block.rowsFirst >> stage) % 2 == 1;

  Butterfly own = itemOfLine(plan, i, inRow * rows, writes ? plan.run > 1 : plan.across > 1);
  own.rowFrequency = rows == 1 ? 0 : takesRowsFirst ? own.number % rows : own.number / inRow;
  own.row = writes ? plan.outer.digitReversed(own.rowFrequency) : own.rowFrequency;
  const unsigned j = rows == 1 ? own.number : takesRowsFirst ? own.number / rows : own.number % inRow;
  if (static_cast<int>(span) >= plan.headLength()) {
    own.number = rank * inRow + j;
    own.offset = own.number % span;
    own.column = (own.number - own.offset) * radix + own.offset;
    return own;
  }
  const unsigned heads = block.heads / block.cluster;
  const unsigned inHead = j / heads;
  own.number = inHead * block.heads + rank * heads + j % heads;
  own.offset = inHead % span;
  own.column = writes && plan.core == kNoCore
                   ? plan.inner.digitReversed(own.number - rank * heads)
                   : j % heads * plan.headLength() + (inHead - own.offset) * radix + own.offset;
  return own;
}

}  // namespace isobar::engine::fft
