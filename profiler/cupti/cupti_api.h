#pragma once

#include <cupti.h>

#include "engine/core/shared_library.h"

namespace isobar::profiler {

/// CUPTI, opened on first use. Throws RunError if it is missing, or older than the headers that Isobar was built with.
const engine::SharedLibrary& cuptiLibrary();

/// Throws RunError, with the remedy where there is one, unless the call succeeded.
void checkCupti(CUptiResult result, const char* function);

/// The named CUPTI function, looked up once.
#define ISOBAR_CUPTI_FUNCTION(function)                                                   \
  [] {                                                                                    \
    static auto* const found = ISOBAR_FIND(::isobar::profiler::cuptiLibrary(), function); \
    return found;                                                                         \
  }()

#define ISOBAR_CUPTI(function, ...) \
  ::isobar::profiler::checkCupti(ISOBAR_CUPTI_FUNCTION(function)(__VA_ARGS__), #function)

/// Calls a function that takes one parameter block, given as designated fields, and yields the block as filled in.
#define ISOBAR_CUPTI_WITH(function, Params, ...)                                 \
  [&] {                                                                          \
    Params block{.structSize = Params##_STRUCT_SIZE __VA_OPT__(, ) __VA_ARGS__}; \
    ISOBAR_CUPTI(function, &block);                                              \
    return block;                                                                \
  }()

}  // namespace isobar::profiler
