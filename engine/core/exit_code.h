#pragma once

#include <cstdio>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace isobar::engine {

/// Runs a program's body. What it throws becomes one line on standard error, and exit code 2 for bad input or else 1.
template <class Body>
int exitCodeOf(const char* program, Body body) {
  const auto fail = [program](const char* sentence, int code) {
    std::fprintf(stderr, "%s: %s\n", program, printable(sentence).c_str());
    return code;
  };
  try {
    return body();
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("The system ran out of memory.", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace isobar::engine
