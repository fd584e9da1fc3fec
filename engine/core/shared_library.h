#pragma once

#include <string>

namespace isobar::engine {

/// A library opened on demand from the user's own installation, so that Isobar starts without it.
/// It stays loaded for the life of the process: CUPTI and cuFFT leave threads and exit handlers behind.
class SharedLibrary {
 public:
  /// Throws RunError, naming `feature` as what needs the library, when it cannot be loaded.
  SharedLibrary(const std::string& soname, const std::string& feature);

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
