#pragma once

#include "engine/custom/compiler.h"

namespace isobar::engine::custom {

/// The user's kernel, compiled for each shape that is asked for and loaded on the GPU.
class CodeLibrary {
 public:
  /// `parameterBytes` is the size of each argument that the description gives.
  CodeLibrary(const Description& description, std::string target, std::vector<std::size_t> parameterBytes)
      : description_(description), target_(std::move(target)), parameterBytes_(std::move(parameterBytes)) {}

  /// Throws CompileError, or InputError if the kernel's parameters are not those described.
  /// With `stamps`, the code fills them in.
  const void* code(const Launch& launch, const BlockShape& shape, BlockStamp* stamps = nullptr);
  void precompile(std::span<const BlockShape> shapes);

 private:
  struct Entry {
    std::optional<Binary> binary;
    std::shared_ptr<void> library;
    const void* function = nullptr;
  };

  void load(Entry& entry) const;

  const Description& description_;
  std::string target_;
  std::vector<std::size_t> parameterBytes_;
  std::map<std::string, Entry> entries_;
};

}  // namespace isobar::engine::custom
