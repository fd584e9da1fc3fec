#pragma once

// Isobar finds its own parts from where its program lies, so an installation can be moved as a whole.

#include <filesystem>

namespace isobar::engine {

/// Such as "bin/isobar" or "share/isobar/cases". A build folder has the same layout.
inline std::filesystem::path installed(const std::filesystem::path& part) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / part;
}

}  // namespace isobar::engine
