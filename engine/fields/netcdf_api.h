#pragma once

// netcdf-c, opened on demand. Only NetcdfFile and NetcdfWriter call it.

#include <netcdf.h>

#include <filesystem>
#include <mutex>

#include "engine/core/shared_library.h"

namespace isobar::engine {

/// Throws RunError when the library is not installed.
const SharedLibrary& netcdfLibrary();

/// The library is not thread-safe, even across files.
std::mutex& netcdfMutex();

/// The name to hand to the library, which would fetch one that looks like a URL. The folder must exist.
std::string localName(const std::filesystem::path& path);

/// Calls a function of the library under its lock.
#define ISOBAR_NETCDF(function, ...)                                   \
  [&] {                                                                \
    static const auto kFound = ISOBAR_FIND(netcdfLibrary(), function); \
    const std::lock_guard lock(netcdfMutex());                         \
    return kFound(__VA_ARGS__);                                        \
  }()

}  // namespace isobar::engine
