#include "engine/custom/checked_launch.h"

#include "engine/exec/cuda_check.h"

namespace isobar::engine::custom {
namespace {

/// The checks enlarge each function's frame, and must not make a recursion overflow that would have fitted.
class LargerStack {
 public:
  LargerStack() {
    checkCuda(cudaDeviceGetLimit(&usualBytes_, cudaLimitStackSize), "reading the stack's size");
    checkCuda(cudaDeviceSetLimit(cudaLimitStackSize, 8 * usualBytes_), "enlarging the stack");
  }
  LargerStack(const LargerStack&) = delete;
  ~LargerStack() { cudaDeviceSetLimit(cudaLimitStackSize, usualBytes_); }

 private:
  std::size_t usualBytes_ = 0;
};

}  // namespace

std::optional<Offence> launchChecked(Executor& executor, KernelSpec spec, const BlockShape& shape,
                                     const CheckedCode& code, const Arguments& arguments) {
  spec.code = [&code](const BlockShape&) { return code.function; };
  const Kernel kernel = executor.reshaped({.spec = std::move(spec)}, shape);
  std::optional<LargerStack> stack;
  if (code.habits.mayRecurse) stack.emplace();
  executor.fill(code.offence, 0, sizeof(Offence));
  executor.launch(kernel, arguments.list());
  executor.synchronize();
  const Offence offence = executor.download(code.offence, 1).front();
  return offence.site.deed == Deed::None ? std::nullopt : std::optional(offence);
}

}  // namespace isobar::engine::custom
