#pragma once

#include <sys/wait.h>

#include "tests/support/scratch.h"

namespace isobar::tests {

/// The built programs lie beside the tests.
inline std::filesystem::path programFolder() { return std::filesystem::canonical("/proc/self/exe").parent_path(); }

/// Files of format version 1.
inline std::filesystem::path storedFolder() { return programFolder() / "../stored/version-1"; }

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

inline std::string exampleKernel(const std::string& name) { return programFolder() / "../share/isobar/kernels" / name; }

struct Outcome {
  int exitCode;
  std::string output;
  std::string errors;
};

/// Runs a shell command in `folder`, with the built programs on PATH.
inline Outcome runShell(const ScratchFolder& folder, const std::string& command) {
  const int status = std::system(("cd '" + folder.path().string() + "' && PATH='" + programFolder().string()
                                  + "':$PATH && export XDG_DATA_HOME=$PWD/data XDG_CACHE_HOME=$PWD/cache && (" + command
                                  + ") >stdout.txt 2>stderr.txt")
                                     .c_str());
  return {WEXITSTATUS(status), readFile(folder / "stdout.txt"), readFile(folder / "stderr.txt")};
}

}  // namespace isobar::tests
