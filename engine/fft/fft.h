#pragma once

#include "engine/workload/workload.h"

namespace isobar::engine::fft {

WorkloadType workloadType();

/// Times our transforms beside cuFFT's on a GPU, or FFTW's on one CPU thread.
std::vector<BenchResult> bench(const Device& device);

}  // namespace isobar::engine::fft
