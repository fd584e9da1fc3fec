#pragma once

// Isobar finds its own parts from where its program lies, so an installation can be moved as a whole.

#include <filesystem>

namespace isobar::engine {

inline std::filesystem::path ownProgram() { return std::filesystem::read_symlink("/proc/self/exe"); }

/// "isobar" or "isobar-ui", beside this one.
inline std::filesystem::path programNamed(const std::string& name) { return ownProgram().replace_filename(name); }

/// Such as "share/isobar/cases". A build folder has the same layout.
inline std::filesystem::path installed(const char* part) { return ownProgram().parent_path().parent_path() / part; }

}  // namespace isobar::engine
