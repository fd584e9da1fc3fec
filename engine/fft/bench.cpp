#include <fftw3.h>
#include <fmt/core.h>

#if ISOBAR_HAS_CUDA
#include <cufft.h>
#endif

#include "engine/core/error.h"
#include "engine/core/shared_library.h"
#include "engine/exec/timing.h"
#include "engine/fft/fft.h"
#include "engine/fft/signal_batch.h"

namespace isobar::engine::fft {
namespace {

/// Another library's plan for the same transforms, from `input` to `output`.
struct Peer {
  std::string name;
  std::function<void()> run;
  std::shared_ptr<void> plan;
};

using Floats = Complex<float>*;

Peer fftwPeer(int length, int batch, Floats input, Floats output) {
  const SharedLibrary library("libfftw3f.so.3", "Comparing with FFTW");
  fftwf_plan plan = ISOBAR_FIND(library, fftwf_plan_many_dft)(
      1, &length, batch, reinterpret_cast<fftwf_complex*>(input), nullptr, 1, length,
      reinterpret_cast<fftwf_complex*>(output), nullptr, 1, length, FFTW_FORWARD, FFTW_MEASURE);
  return {"FFTW (measured plan, one thread)",
          [plan, execute = ISOBAR_FIND(library, fftwf_execute)] { execute(plan); },
          {plan, ISOBAR_FIND(library, fftwf_destroy_plan)}};
}

#if ISOBAR_HAS_CUDA
Peer cufftPeer(int length, int batch, Floats input, Floats output) {
  const SharedLibrary library(fmt::format("libcufft.so.{}", CUFFT_VER_MAJOR), "Comparing with cuFFT");
  const auto check = [](cufftResult result) {
    if (result != CUFFT_SUCCESS) throw RunError(fmt::format("cuFFT failed with error {}.", static_cast<int>(result)));
  };
  cufftHandle plan = 0;
  check(ISOBAR_FIND(library, cufftPlan1d)(&plan, length, CUFFT_C2C, batch));
  return {"cuFFT",
          [=, execute = ISOBAR_FIND(library, cufftExecC2C)] {
            check(execute(plan, reinterpret_cast<cufftComplex*>(input), reinterpret_cast<cufftComplex*>(output),
                          CUFFT_FORWARD));
          },
          {nullptr, [plan, destroy = ISOBAR_FIND(library, cufftDestroy)](void*) { destroy(plan); }}};
}
#endif

BenchResult benchLength(const Device& device, int length) {
  const auto executor = Executor::create(device);
  const int batch = (executor->isGpu() ? 1 << 26 : 1 << 21) / length;
  const SignalBatch<float> signals(*executor, length, batch);
  Transform<float> transform(*executor, length, batch);

  auto* makePeer = fftwPeer;
#if ISOBAR_HAS_CUDA
  if (executor->isGpu()) makePeer = cufftPeer;
#endif
  // FFTW overwrites its arrays as it plans, so the signals are put back afterwards.
  const std::size_t bytes = sizeof(Complex<float>) * length * batch;
  const Buffer saved = executor->allocate(bytes);
  executor->copy(saved.data(), signals.input(), bytes);
  const Peer peer = makePeer(length, batch, signals.input(), signals.output());
  executor->copy(signals.input(), saved.data(), bytes);

  const std::vector<std::function<void()>> contenders{[&] { transform.run(signals.input(), signals.output()); },
                                                      peer.run};
  for (const auto& contender : contenders) {
    executor->copy(signals.output(), signals.input(), bytes);  // Not a spectrum, so doing nothing fails.
    contender();
    if (!(signals.relativeError() < 1e-5)) throw RunError(fmt::format("A transform of length {} is wrong.", length));
  }
  const std::vector<Timing> timings = timeInterleaved(*executor, contenders);
  return {.name = fmt::format("fft {} x {}, fp32", length, batch),
          .unit = "µs",
          .ours = 1e6 * timings[0].seconds,
          .noise = timings[0].noise,
          .peer = 1e6 * timings[1].seconds,
          .peerName = peer.name};
}

}  // namespace

std::vector<BenchResult> bench(const Device& device) {
  const Device timed = device.backend == Backend::Cuda ? device : chooseDevice("serial");
  std::vector<BenchResult> results;
  for (const int length : {16, 64, 256, 1024, 4096, 65536}) results.push_back(benchLength(timed, length));
  return results;
}

}  // namespace isobar::engine::fft
