#pragma once

// Enough of CUPTI for `isobar trace` to be tested with no GPU. It holds records until they are flushed.

#include <cstddef>
#include <cstdint>

extern "C" {
/// Unless its kind is disabled.
void mockRecord(const void* record, std::size_t bytes);
void mockDrop(std::size_t records);
std::uint64_t mockNow();
}
