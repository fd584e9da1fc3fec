#pragma once

#include <filesystem>
#include <set>

namespace isobar::engine::custom {

/// The source, headers and arrays that a kernel's description reaches by relative paths, and that exist. A description
/// that cannot be read names none.
std::set<std::filesystem::path> filesNamedBy(const std::filesystem::path& description);

}  // namespace isobar::engine::custom
