#include "engine/custom/code_library.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/custom/parallel_compile.h"
#include "engine/exec/cuda_check.h"

namespace isobar::engine::custom {

void CodeLibrary::precompile(std::span<const BlockShape> shapes) {
  std::vector<Entry*> missing;
  std::vector<CompileJob> jobs;
  for (const BlockShape& shape : shapes) {
    const CompileJob job(description_, description_.launch, shape, target_);
    Entry* entry = &entries_[job.key()];
    if (entry->binary || std::ranges::count(missing, entry) > 0) continue;
    missing.push_back(entry);
    jobs.push_back(job);
  }
  std::vector<std::optional<Binary>> binaries = compileAll(description_, jobs);
  for (std::size_t i = 0; i < missing.size(); ++i) missing[i]->binary = std::move(binaries[i]);
}

const void* CodeLibrary::code(const Launch& launch, const BlockShape& shape, BlockStamp* stamps) {
  CompileJob job(description_, launch, shape, target_);
  job.stamps = stamps != nullptr;
  Entry& entry = entries_[job.key()];
  if (!entry.binary) entry.binary = compile(description_, job);
  if (!entry.function) load(entry);
  if (stamps) {
    void* pointer = nullptr;
    checkCuda(cudaLibraryGetGlobal(&pointer, nullptr, static_cast<cudaLibrary_t>(entry.library.get()), kStampsSymbol),
              "preparing stamps");
    checkCuda(cudaMemcpy(pointer, &stamps, sizeof(void*), cudaMemcpyDefault), "preparing stamps");
  }
  return entry.function;
}

void CodeLibrary::load(Entry& entry) const {
  const Binary& binary = entry.binary.value();
  binary.require();
  cudaLibrary_t library = nullptr;
  checkCuda(cudaLibraryLoadData(&library, binary.cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
            "loading the kernel");
  entry.library = std::shared_ptr<CUlib_st>(library, cudaLibraryUnload);
  cudaKernel_t kernel = nullptr;
  checkCuda(cudaLibraryGetKernel(&kernel, library, binary.symbol.c_str()), "loading the kernel");

  std::vector<std::size_t> sizes;
  for (std::size_t offset = 0, size = 0; cudaFuncGetParamInfo(kernel, sizes.size(), &offset, &size) == cudaSuccess;)
    sizes.push_back(size);
  cudaGetLastError();  // The list ends with an error.
  if (sizes.size() != parameterBytes_.size()) {
    throw CompileError(fmt::format("The kernel has {} parameters, and its description has {} arguments.", sizes.size(),
                                   parameterBytes_.size()));
  }
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == parameterBytes_[i]) continue;
    throw CompileError(
        fmt::format("Parameter {} of the kernel takes {} bytes, and the argument '{}' has {}; check its type.", i + 1,
                    sizes[i], description_.arguments[i].name, parameterBytes_[i]));
  }
  entry.function = kernel;
}

}  // namespace isobar::engine::custom
