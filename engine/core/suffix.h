#pragma once

#include <strings.h>

#include <filesystem>

namespace isobar::engine {

/// In capitals too, as some editors save it.
inline bool namesToml(const std::filesystem::path& path) { return strcasecmp(path.extension().c_str(), ".toml") == 0; }
inline bool namesNpy(const std::filesystem::path& path) { return strcasecmp(path.extension().c_str(), ".npy") == 0; }

}  // namespace isobar::engine
