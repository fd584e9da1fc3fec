#pragma once

#include "engine/fft/problem.h"
#include "engine/workload/workload.h"

namespace isobar::engine::fft {

WorkloadType workloadType();

/// Times our transforms beside cuFFT's on a GPU, or FFTW's on one CPU thread. The seed draws some of the lengths.
std::vector<BenchResult> bench(const Device& device, unsigned seed);

/// "fft of length 1024", or "rfft2 of 64 × 32".
std::string problemText(const Problem& problem);

}  // namespace isobar::engine::fft
