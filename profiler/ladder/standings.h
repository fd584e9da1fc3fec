#pragma once

// A ladder's results in words, for the command line and the window.

#include <span>

#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

/// A rung that ran, beside those below it.
struct Standing {
  const wire::Rung* rung;
  double speedup = 1;  ///< Over the foot of the ladder.
  double gain = 1;     ///< Over the last rung that ran, which is never one beside the ladder.
  bool isFirst = false;
  bool isTie = false;  ///< With that rung, by the noise rule.

  bool isCorrect() const { return rung->error() <= rung->tolerance(); }
  /// Its threads mostly waited for a core, so its time says little.
  bool isDisturbed() const;
  std::string speedupText() const;  ///< "1.93×"
  std::string gainText() const;     ///< The same, or "tie"; empty at the foot.
  std::string checkText() const;    ///< "reference", "identical", "ok, 3e-16" or "WRONG, 0.02"
  std::string whyText() const;      ///< "Launch calls a step: 19 → 1"
};

std::vector<Standing> standingsOf(std::span<const wire::Rung> rungs);

/// "each rung is checked against the serial run in FP64"
std::string howChecked(const wire::Rung& rung);

/// The size that the ladder was climbed at: "baroclinic-wave, NXP 33, 30 levels".
std::string ladderSubject(std::span<const wire::Rung> rungs);

}  // namespace isobar::profiler
