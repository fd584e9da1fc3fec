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
    const CompileJob job = jobFor(description_.launch, shape);
    Entry* entry = &entries_[job.key()];
    if (entry->binary || std::ranges::count(missing, entry) > 0) continue;
    missing.push_back(entry);
    jobs.push_back(job);
  }
  std::vector<std::optional<Binary>> binaries = compileAll(description_, jobs);
  for (std::size_t i = 0; i < missing.size(); ++i) missing[i]->binary = std::move(binaries[i]);
}

CompileJob CodeLibrary::jobFor(const Launch& launch, const BlockShape& shape, bool stamps) const {
  CompileJob job(description_, launch, shape, target_);
  job.stamps = stamps;
  if (description_.isChecked && !stamps) job.arrays = arguments_.extent();
  return job;
}

CodeLibrary::Entry& CodeLibrary::compiled(const CompileJob& job) {
  Entry& entry = entries_[job.key()];
  if (!entry.binary) entry.binary = compile(description_, job);
  entry.binary->require();
  if (!entry.plain.function) entry.plain = load(entry.binary->cubin, entry.binary->symbol);
  return entry;
}

const void* CodeLibrary::code(const Launch& launch, const BlockShape& shape, BlockStamp* stamps) {
  const Module& plain = compiled(jobFor(launch, shape, stamps != nullptr)).plain;
  if (stamps) plain.library.point(kStampsSymbol, stamps);
  return plain.function;
}

CheckedCode CodeLibrary::checkedCode(const Launch& launch, const BlockShape& shape) {
  Entry& entry = compiled(jobFor(launch, shape));
  const Binary& binary = entry.binary.value();
  if (!entry.checked.function) entry.checked = load(binary.checkedCubin, binary.symbol);
  return {entry.checked.function, static_cast<Offence*>(entry.checked.library.variable(kOffenceSymbol)), binary.habits};
}

CodeLibrary::Module CodeLibrary::load(const std::string& cubin, const std::string& symbol) const {
  const GpuLibrary library(cubin);
  const void* kernel = library.kernel(symbol);

  const std::vector<std::size_t> described = arguments_.sizes();
  std::vector<std::size_t> sizes;
  for (std::size_t offset = 0, size = 0; cudaFuncGetParamInfo(kernel, sizes.size(), &offset, &size) == cudaSuccess;)
    sizes.push_back(size);
  cudaGetLastError();  // The list ends with an error.
  if (sizes.size() != described.size()) {
    throw CompileError(fmt::format("The kernel has {} parameters, and its description has {} arguments.", sizes.size(),
                                   described.size()));
  }
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == described[i]) continue;
    throw CompileError(
        fmt::format("Parameter {} of the kernel takes {} bytes, and the argument '{}' has {}; check its type.", i + 1,
                    sizes[i], description_.arguments[i].name, described[i]));
  }
  return {library, kernel};
}

}  // namespace isobar::engine::custom
