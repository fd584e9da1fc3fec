#pragma once

#include <stdexcept>
#include <string>

namespace isobar::engine {

/// The user asked for something impossible. The message is one sentence that names the cause; the exit code is 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The size asked for does not fit in the memory that is free.
struct MemoryError : InputError {
  MemoryError(const std::string& sentence, double missing) : InputError(sentence), missingBytes(missing) {}
  double missingBytes;
};

/// A file of fields holds no mesh, and needs its grid file beside it.
struct MissingGridError : InputError {
  using InputError::InputError;
};

/// The user's kernel does not compile. The message is the compiler's first error, with its place.
struct CompileError : InputError {
  using InputError::InputError;
};

/// A valid request failed while it ran. The message is one sentence that names the cause; the exit code is 1.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A workload's values became impossible. Its device and its ranks are sound, so it can go on from an earlier state.
struct BlowUpError : RunError {
  using RunError::RunError;
};

}  // namespace isobar::engine
