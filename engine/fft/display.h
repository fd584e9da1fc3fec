#pragma once

// What is shown of a batch: the input and the output of its first transform, as curves or as images.

#include "engine/fft/signal_batch.h"
#include "engine/workload/workload.h"

namespace isobar::engine::fft {

/// The input, and then the output.
std::vector<FieldInfo> fieldsOf(const Problem& problem);

template <class Real>
std::vector<float> sampleField(Executor& executor, const SignalBatch<Real>& signals, int field);

}  // namespace isobar::engine::fft
