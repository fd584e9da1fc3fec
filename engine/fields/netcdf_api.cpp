#include "engine/fields/netcdf_api.h"
#include "engine/core/optional_libraries.h"

#include <cstdlib>

namespace isobar::engine {

const SharedLibrary& netcdfLibrary() {
  static const SharedLibrary kLibrary = [] {
    // HDF5's locks would keep everyone from looking at a history while its run goes on.
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);
    return SharedLibrary(kNetcdf);
  }();
  return kLibrary;
}

std::mutex& netcdfMutex() {
  static std::mutex mutex;
  return mutex;
}

std::string localName(const std::filesystem::path& path) {
  // It starts with a slash and has no two in a row, so it has no scheme and no host.
  return weakly_canonical(absolute(path));
}

}  // namespace isobar::engine
