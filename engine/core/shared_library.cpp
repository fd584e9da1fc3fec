#include "engine/core/shared_library.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include "engine/core/error.h"

namespace isobar::engine {

SharedLibrary::SharedLibrary(const OptionalLibrary& library) : handle_(dlopen(library.soname, RTLD_LAZY)) {
  if (!handle_) {
    throw RunError(fmt::format("{} needs {}; install {}, or add its folder to LD_LIBRARY_PATH ({}).", library.feature,
                               library.soname, library.source, dlerror()));
  }
}

void* SharedLibrary::address(const char* symbol) const {
  void* found = dlsym(handle_, symbol);
  if (!found) throw RunError(fmt::format("{} is too old: it lacks {}.", path(), symbol));
  return found;
}

std::string SharedLibrary::path() const {
  link_map* entry = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, &entry);
  return entry->l_name;
}

}  // namespace isobar::engine
