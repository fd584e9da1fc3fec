#pragma once

// CUDA code that is compiled and loaded at run time. Compiling needs no GPU.

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace isobar::engine {

struct NvrtcFile {
  std::string name;
  std::string text;
};

struct NvrtcResult {
  bool succeeded = false;
  std::string log;
  std::string cubin;
  std::string ptx;
  std::vector<std::string> symbols;  ///< Of the kernels asked for.
};

/// Compiles the first file, which may include the others, on the calling thread. Throws RunError if NVRTC is missing.
NvrtcResult compileByNvrtc(const std::vector<NvrtcFile>& files, const std::vector<std::string>& kernels,
                           std::vector<std::string> options);

/// Where the toolkit's own headers, such as cuda_fp16.h, lie.
std::filesystem::path toolkitHeaders();

/// A cubin on the GPU, until its last copy goes.
class GpuLibrary {
 public:
  GpuLibrary() = default;
  explicit GpuLibrary(const std::string& cubin);

  /// Its cudaKernel_t.
  const void* kernel(const std::string& symbol) const;
  void* variable(const char* name) const;
  /// Sets one of its variables that is a pointer.
  void point(const char* name, const void* target) const;

 private:
  std::shared_ptr<void> library_;
};

}  // namespace isobar::engine
