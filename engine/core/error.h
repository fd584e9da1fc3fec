#pragma once

#include <stdexcept>

namespace isobar::engine {

/// The user asked for something impossible. The message is one sentence that names the cause; the exit code is 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A valid request failed while it ran. The message is one sentence that names the cause; the exit code is 1.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace isobar::engine
