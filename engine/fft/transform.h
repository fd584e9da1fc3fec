#pragma once

#include "engine/exec/executor.h"
#include "engine/fft/host_transform.h"
#include "engine/fft/method.h"

namespace isobar::engine::fft {

/// A plan on an executor, whose kernels it adds there.
template <class Real>
class Transform {
 public:
  /// A filter needs a response. Throws InputError if the method cannot do the problem.
  Transform(Executor& executor, const Problem& problem, const Response& response = {}, Method method = Method::Tuned,
            bool isTunable = true);

  /// Queues the transforms. Both arrays are on the executor's device, and must not overlap. No launch writes what it
  /// reads, so any of them may be repeated.
  void run(const Real* input, Real* output);
  void setResponse(const Response& response);

  /// The device memory that a plan takes, apart from its input and output.
  static double bytesFor(const Device& device, const Problem& problem, Method method);

 private:
  void addFusedKernel(bool isTunable);
  void addStepKernels(bool isTunable);
  KernelSpec describe(const Step& step) const;

  Executor& executor_;
  Problem problem_;
  Approach approach_;
  std::vector<const Kernel*> kernels_;  // Of each step, or the one that is fused.
  std::optional<HostTransform<Real>> fused_;
  std::vector<StepView<Real>> views_;
  std::vector<Buffer> tables_;
  std::vector<int> destinations_;
  std::vector<Buffer> work_;
};

}  // namespace isobar::engine::fft
