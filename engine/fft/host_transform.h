#pragma once

#include <cstdlib>
#include <memory>

#include "engine/core/vector_width.h"
#include "engine/fft/cpu_code.h"
#include "engine/fft/planner.h"

namespace isobar::engine::fft {

/// A plan that runs on the calling thread, with no executor. An executor's threads can share its tiles instead.
template <class Real>
class HostTransform {
 public:
  explicit HostTransform(const Problem& problem, const Response& response = {}, int vectorBytes = cpuVectorBytes());

  /// The arrays are aligned as complex numbers, and do not overlap.
  void run(const Real* input, Real* output);

  FusedView<Real> view(const Real* input, Real* output) const;
  TileFunction tile() const { return tile_; }
  /// Fewer transforms than this leave lanes idle.
  int leastTile() const { return leastTile_; }
  std::size_t scratchBytes() const { return scratchBytes_; }

 private:
  std::int64_t batch_;
  TileFunction tile_;
  int leastTile_ = 1;
  std::vector<std::vector<std::byte>> tables_;
  std::vector<StepView<Real>> steps_;
  FusedView<Real> fused_;
  std::size_t scratchBytes_;
  std::unique_ptr<void, void (*)(void*)> scratch_{nullptr, std::free};
};

/// The scratch that a thread needs for the passes among some steps.
std::size_t laneScratchBytes(const Steps& steps, int vectorBytes);

/// The most numbers of one transform that lie between two steps.
std::int64_t workReals(const Steps& steps);

}  // namespace isobar::engine::fft
