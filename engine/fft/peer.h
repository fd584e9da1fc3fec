#pragma once

// Other libraries' transforms, to be timed and checked beside ours. Each is opened on demand.

#include "engine/fft/signal_batch.h"

namespace isobar::engine::fft {

/// What queues cuFFT's transforms of the batch on a GPU, or does FFTW's on a CPU. A filter is the peer's two transforms
/// around our product. Throws InputError for an inverse, which the peers do not scale, and RunError if the library is
/// missing.
template <class Real>
std::function<void()> planPeer(Executor& executor, const SignalBatch<Real>& signals, const Response& response);

}  // namespace isobar::engine::fft
