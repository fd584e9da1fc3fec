#include "engine/fft/peer.h"

#include <fftw3.h>
#include <fmt/core.h>

#if ISOBAR_HAS_CUDA
#include <cufft.h>
#endif

#include "engine/core/error.h"
#include "engine/core/optional_libraries.h"
#include "engine/fft/transform.h"

namespace isobar::engine::fft {
namespace {

using Action = std::function<void()>;

constexpr double kMostPlanningSeconds = 10;

/// The sides, slowest first, without the rows of a line.
std::vector<int> sidesOf(const Problem& problem) {
  return problem.rows > 1 ? std::vector{problem.rows, problem.length} : std::vector{problem.length};
}

#define ISOBAR_FFTW(name)                                                                     \
  library.find<std::conditional_t<kIsSingle, decltype(fftwf_##name), decltype(fftw_##name)>>( \
      kIsSingle ? "fftwf_" #name : "fftw_" #name)

template <class Real>
Action fftwAction(Executor& executor, const Problem& problem, Real* from, Real* to, bool isInverse) {
  constexpr bool kIsSingle = sizeof(Real) == 4;
  const SharedLibrary library(kIsSingle ? kFftwSingle : kFftwDouble);
  const std::vector<int> sides = sidesOf(problem);
  const auto rank = static_cast<int>(sides.size());
  const auto batch = static_cast<int>(problem.batch);
  const int bins = problem.rows * problem.frequencies();
  auto* spectra = reinterpret_cast<Real(*)[2]>(to);
  // FFTW overwrites its arrays as it plans.
  const std::vector<Real> saved = executor.download(from, problem.inputReals() * batch);
  ISOBAR_FFTW(set_timelimit)(kMostPlanningSeconds);
  auto* made = problem.isReal
                   ? ISOBAR_FFTW(plan_many_dft_r2c)(rank, sides.data(), batch, from, nullptr, 1, problem.points(),
                                                    spectra, nullptr, 1, bins, FFTW_MEASURE)
                   : ISOBAR_FFTW(plan_many_dft)(rank, sides.data(), batch, reinterpret_cast<Real(*)[2]>(from), nullptr,
                                                1, bins, spectra, nullptr, 1, bins,
                                                isInverse ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_MEASURE);
  executor.copy(from, saved.data(), saved.size() * sizeof(Real));
  if (!made) throw RunError("FFTW has no plan for this transform.");
  const std::shared_ptr<std::remove_pointer_t<decltype(made)>> plan(made, ISOBAR_FFTW(destroy_plan));
  const Action action = [plan, execute = ISOBAR_FFTW(execute)] { execute(plan.get()); };

  // As a kernel, it has its place in the timeline.
  KernelSpec spec{
      .name = isInverse ? "fftwInverse" : "fftw", .summary = "FFTW's whole batch.", .itemName = "batches", .items = 1};
  spec.bytes = static_cast<double>(sizeof(Real) * (problem.inputReals() + problem.outputReals()) * batch);
  spec.axes = {{"x", {"1"}, "1"}};
  spec.tile = [](const void* arguments, std::int64_t, std::int64_t, void*) {
    (*static_cast<const Action*>(arguments))();
  };
  return [&executor, &kernel = executor.addKernel(std::move(spec)), action] { executor.launch(kernel, &action); };
}

#if ISOBAR_HAS_CUDA
void checkCufft(cufftResult result) {
  if (result != CUFFT_SUCCESS) throw RunError(fmt::format("cuFFT failed with error {}.", static_cast<int>(result)));
}

template <class Real>
Action cufftAction(Executor& /*executor*/, const Problem& problem, Real* from, Real* to, bool isInverse) {
  constexpr bool kIsSingle = sizeof(Real) == 4;
  using Pair = std::conditional_t<kIsSingle, cufftComplex, cufftDoubleComplex>;
  const SharedLibrary library(kCufft);
  std::vector<int> sides = sidesOf(problem);
  const cufftType type = problem.isReal ? (kIsSingle ? CUFFT_R2C : CUFFT_D2Z) : (kIsSingle ? CUFFT_C2C : CUFFT_Z2Z);
  cufftHandle plan = 0;
  checkCufft(ISOBAR_FIND(library, cufftPlanMany)(&plan, static_cast<int>(sides.size()), sides.data(), nullptr, 1, 0,
                                                 nullptr, 1, 0, type, static_cast<int>(problem.batch)));
  const std::shared_ptr<void> owner(nullptr,
                                    [plan, destroy = ISOBAR_FIND(library, cufftDestroy)](void*) { destroy(plan); });
  const auto ofReal = library.find<std::conditional_t<kIsSingle, decltype(cufftExecR2C), decltype(cufftExecD2Z)>>(
      kIsSingle ? "cufftExecR2C" : "cufftExecD2Z");
  const auto ofComplex = library.find<std::conditional_t<kIsSingle, decltype(cufftExecC2C), decltype(cufftExecZ2Z)>>(
      kIsSingle ? "cufftExecC2C" : "cufftExecZ2Z");
  return [=, owner = owner, isReal = problem.isReal] {
    auto* spectra = reinterpret_cast<Pair*>(to);
    checkCufft(
        isReal ? ofReal(plan, from, spectra)
               : ofComplex(plan, reinterpret_cast<Pair*>(from), spectra, isInverse ? CUFFT_INVERSE : CUFFT_FORWARD));
  };
}
#endif

}  // namespace

template <class Real>
std::function<void()> planPeer(Executor& executor, const SignalBatch<Real>& signals, const Response& response) {
  const Problem& problem = signals.problem();
  if (problem.operation == Operation::Inverse)
    throw InputError("The peers are timed only on forward transforms and filters.");
  auto* actionOf = fftwAction<Real>;
#if ISOBAR_HAS_CUDA
  if (executor.isGpu()) actionOf = cufftAction<Real>;
#endif
  Action forward = actionOf(executor, problem, signals.input(), signals.output(), false);
  if (problem.operation == Operation::Forward) return forward;
  const auto between = std::make_shared<Buffer>(executor.allocate(signals.outputBytes()));
  const auto multiply = std::make_shared<Transform<Real>>(
      executor, problem, [&](int index) { return response(index) / static_cast<double>(problem.points()); },
      Method::ProductAlone);
  const Action inverse = actionOf(executor, problem, between->template data<Real>(), signals.output(), true);
  return [=, output = signals.output()] {
    forward();
    multiply->run(output, between->template data<Real>());
    inverse();
  };
}

template std::function<void()> planPeer(Executor&, const SignalBatch<float>&, const Response&);
template std::function<void()> planPeer(Executor&, const SignalBatch<double>&, const Response&);

}  // namespace isobar::engine::fft
