#pragma once

// Just enough reading of CUDA source to find its kernels. It needs no compiler.

#include <string>
#include <vector>

namespace isobar::engine::custom {

struct Declaration {
  std::string type;  ///< Without const, __restrict__ or the star.
  std::string name;
  bool isPointer = false;
  bool isConst = false;
};

struct Signature {
  std::string name;
  std::vector<Declaration> templateParameters;
  std::vector<Declaration> parameters;
  std::size_t bodyStart = 0;  ///< The offset just past its opening brace.
};

/// The __global__ functions that the text defines.
std::vector<Signature> findKernels(const std::string& source);

/// A TOML description of the first kernel in `source`, to be edited. Throws InputError if there is no kernel.
std::string draftDescription(const std::string& sourceName, const std::string& source);

}  // namespace isobar::engine::custom
