#pragma once

#include "engine/exec/noise.h"
#include "profiler/session/session.h"

namespace isobar::profiler {

/// What one whole step does, from a trace of it and, where they may be read, the GPU's counters:
///
///   fewest_bytes, reshaped                         calculated
///   busy_threads                                   on a CPU
///   launch_calls, copied, copying                  on a GPU
///   dram_traffic, l2_traffic, sectors_a_request,
///   barrier_stalls, bank_conflicts, occupancy      from its counters, which are slow, and read only if wanted
///
/// and the workload's own traits. The session must not be tracing. It takes a step, and is left as it was otherwise.
std::vector<engine::Metric> evidenceOf(Session& session, const std::vector<std::string>& wanted);

/// The wall-clock time of a step, launches and waits included.
engine::Timing timeWholeSteps(Session& session, double budgetSeconds = 0.3);

/// Seconds to send a step's input from pageable memory and to fetch its result; 0 where there is nothing to move.
double timeTransfers(Session& session);

}  // namespace isobar::profiler
