#pragma once

// How a traced program hands over its records: each process appends them to a file of its own, in a folder that
// `isobar trace` reads as it grows. A file never makes the program wait, and outlasts its crash.

#include <array>
#include <cstdint>

namespace isobar::profiler {

inline constexpr const char* kSpoolVariable = "ISOBAR_TRACE_FOLDER";
/// Both are on the clock of nowNs.
inline constexpr const char* kTraceFromVariable = "ISOBAR_TRACE_FROM_NS";
inline constexpr const char* kTraceUntilVariable = "ISOBAR_TRACE_UNTIL_NS";

struct SpoolRecord {
  enum Kind : std::uint16_t {
    Text,     ///< `bytes` of it follow. Texts are numbered from 0.
    Process,  ///< `place` is its number.
    Device,   ///< `grid` is the compute capability and then the multiprocessors.
    Kernel,
    Copy,
    Memset,
    Call,
    RangeStart,
    RangeEnd,
    Mark,
    ThreadName,
    Lost,     ///< `bytes` records were.
    Failure,  ///< The text is a sentence.
    Ended,    ///< Nothing is left unwritten.
  };

  Kind kind = Text;
  std::uint8_t direction = 0;
  std::uint8_t isPageable = 0;
  std::uint32_t text = 0;
  std::uint64_t startNs = 0;
  std::uint64_t endNs = 0;
  std::uint64_t bytes = 0;  ///< Of a kernel, its shared memory.
  std::uint32_t device = 0;
  std::uint32_t place = 0;  ///< The stream or the thread.
  std::uint32_t id = 0;     ///< The correlation, or the range.
  std::uint32_t registers = 0;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
};

}  // namespace isobar::profiler
