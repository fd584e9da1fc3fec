#pragma once

#include <string>

namespace isobar::engine {

struct OptionalLibrary {
  const char* soname;
  const char* feature;  ///< What needs it.
  const char* source;   ///< What to install.
};

/// A library opened on demand from the user's own installation, so that Isobar starts without it.
/// It stays loaded for the life of the process: CUPTI and cuFFT leave threads and exit handlers behind.
class SharedLibrary {
 public:
  /// Throws RunError, with the remedy, when it cannot be loaded.
  explicit SharedLibrary(const OptionalLibrary& library);

  /// Throws RunError when the symbol is missing.
  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(address(symbol));
  }

  /// The file that the loader chose.
  std::string path() const;

 private:
  void* address(const char* symbol) const;

  void* handle_;
};

/// Looks up a function with the type that its own header declares.
#define ISOBAR_FIND(library, function) (library).find<decltype(::function)>(#function)

}  // namespace isobar::engine
