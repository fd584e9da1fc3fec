#pragma once

#include "engine/custom/arguments.h"
#include "engine/custom/compiler.h"
#include "engine/exec/nvrtc.h"

namespace isobar::engine::custom {

struct CheckedCode {
  const void* function = nullptr;
  Offence* offence = nullptr;  ///< On the device.
  KernelHabits habits;
};

/// The user's kernel, compiled for each shape that is asked for and loaded on the GPU.
class CodeLibrary {
 public:
  CodeLibrary(const Description& description, std::string target, const Arguments& arguments)
      : description_(description), target_(std::move(target)), arguments_(arguments) {}

  /// Throws CompileError, also if the kernel's parameters are not those described.
  /// With `stamps`, the code fills them in.
  const void* code(const Launch& launch, const BlockShape& shape, BlockStamp* stamps = nullptr);
  /// The checked build of the same. The description must ask for one.
  CheckedCode checkedCode(const Launch& launch, const BlockShape& shape);
  void precompile(std::span<const BlockShape> shapes);

 private:
  struct Module {
    GpuLibrary library;
    const void* function = nullptr;
  };
  struct Entry {
    std::optional<Binary> binary;
    Module plain;
    Module checked;
  };

  CompileJob jobFor(const Launch& launch, const BlockShape& shape, bool stamps = false) const;
  Entry& compiled(const CompileJob& job);
  Module load(const std::string& cubin, const std::string& symbol) const;

  const Description& description_;
  std::string target_;
  const Arguments& arguments_;
  std::map<std::string, Entry> entries_;
};

}  // namespace isobar::engine::custom
