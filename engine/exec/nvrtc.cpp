#include "engine/exec/nvrtc.h"

#include <cuda.h>
#include <nvrtc.h>

#include <algorithm>

#include "engine/core/optional_libraries.h"
#include "engine/exec/cuda_check.h"

namespace isobar::engine {
namespace {

const SharedLibrary& nvrtc() {
  static const SharedLibrary kLibrary(kNvrtc);
  return kLibrary;
}

template <class Size, class Get>
std::string product(nvrtcProgram program, Size size, Get get) {
  std::size_t bytes = 0;
  size(program, &bytes);
  std::string result(bytes, '\0');
  get(program, result.data());
  return result;
}

}  // namespace

NvrtcResult compileByNvrtc(const std::vector<NvrtcFile>& files, const std::vector<std::string>& kernels,
                           std::vector<std::string> options) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const NvrtcFile& file : files) {
    names.push_back(file.name.c_str());
    texts.push_back(file.text.c_str());
  }
  nvrtcProgram program = nullptr;
  const auto create = ISOBAR_FIND(nvrtc(), nvrtcCreateProgram);
  create(&program, texts[0], names[0], static_cast<int>(files.size()) - 1, texts.data() + 1, names.data() + 1);
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            ISOBAR_FIND(nvrtc(), nvrtcDestroyProgram));
  for (const std::string& kernel : kernels) ISOBAR_FIND(nvrtc(), nvrtcAddNameExpression)(program, kernel.c_str());
#if CUDA_VERSION >= 12090
  options.emplace_back("--no-cache");  // The driver's cache is slow to share, and cannot be used after a fork.
#endif
  std::vector<const char*> pointers(options.size());
  std::ranges::transform(options, pointers.begin(), &std::string::c_str);
  NvrtcResult result;
  result.succeeded =
      ISOBAR_FIND(nvrtc(), nvrtcCompileProgram)(program, static_cast<int>(pointers.size()), pointers.data())
      == NVRTC_SUCCESS;
  result.log = product(program, ISOBAR_FIND(nvrtc(), nvrtcGetProgramLogSize), ISOBAR_FIND(nvrtc(), nvrtcGetProgramLog));
  std::erase(result.log, '\0');
  if (!result.succeeded) return result;
  for (const std::string& kernel : kernels) {
    const char* symbol = "";
    ISOBAR_FIND(nvrtc(), nvrtcGetLoweredName)(program, kernel.c_str(), &symbol);
    result.symbols.emplace_back(symbol);
  }
  result.cubin = product(program, ISOBAR_FIND(nvrtc(), nvrtcGetCUBINSize), ISOBAR_FIND(nvrtc(), nvrtcGetCUBIN));
  result.ptx = product(program, ISOBAR_FIND(nvrtc(), nvrtcGetPTXSize), ISOBAR_FIND(nvrtc(), nvrtcGetPTX));
  std::erase(result.ptx, '\0');
  return result;
}

std::filesystem::path toolkitHeaders() {
  return std::filesystem::canonical(nvrtc().path()).parent_path().parent_path() / "include";
}

GpuLibrary::GpuLibrary(const std::string& cubin) {
  cudaLibrary_t library = nullptr;
  checkCuda(cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
            "loading the kernel");
  library_ = std::shared_ptr<CUlib_st>(library, cudaLibraryUnload);
}

const void* GpuLibrary::kernel(const std::string& symbol) const {
  cudaKernel_t kernel = nullptr;
  checkCuda(cudaLibraryGetKernel(&kernel, static_cast<cudaLibrary_t>(library_.get()), symbol.c_str()),
            "loading the kernel");
  return kernel;
}

void* GpuLibrary::variable(const char* name) const {
  void* address = nullptr;
  checkCuda(cudaLibraryGetGlobal(&address, nullptr, static_cast<cudaLibrary_t>(library_.get()), name),
            "loading the kernel");
  return address;
}

void GpuLibrary::point(const char* name, const void* target) const {
  checkCuda(cudaMemcpy(variable(name), &target, sizeof target, cudaMemcpyDefault), "preparing the kernel");
}

}  // namespace isobar::engine
