#pragma once

// Killing a program at seeded moments. ISOBAR_KILLS says how many.

#include <fmt/core.h>

#include <random>

#include "tests/support/programs.h"

namespace isobar::tests {

inline int killsWanted() {
  const char* count = std::getenv("ISOBAR_KILLS");
  return count ? std::atoi(count) : 5;
}

/// Starts `command`, kills it after so long, and expects that all it had started is soon gone.
inline void killAfter(const ScratchFolder& folder, const std::string& command, double seconds) {
  constexpr const char* kScript = R"sh(TMPDIR=$PWD KILLED_IN=$PWD {} >/dev/null 2>&1 & sleep {:.3f}; kill -9 $!; wait
      left() {{ grep -lsz "^KILLED_IN=$PWD$" /proc/[0-9]*/environ; }}
      for i in $(seq 200); do [ -z "$(left)" ] && exit; sleep 0.05; done
      for file in $(left); do cat "$(dirname $file)/cmdline"; done)sh";
  EXPECT_EQ(runShell(folder, fmt::format(kScript, command, seconds)).output, "")
      << "outlived " << command << ", killed at " << seconds << " s";
}

}  // namespace isobar::tests
