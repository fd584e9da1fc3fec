#pragma once

// What events are called, whichever profiler recorded them.

#include <string>

#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

inline constexpr const char* kTraceWorkload = "trace";

/// It is of some other program, so it has no steps and no fields.
inline bool isProgramTrace(const wire::RunInfo& run) { return run.workload() == kTraceWorkload; }

inline bool isGpu(const wire::Device& device) { return device.backend() == "cuda" || device.backend() == "hip"; }

inline bool isDeviceWork(wire::EventType::Kind kind) {
  return kind == wire::EventType::KERNEL || kind == wire::EventType::COPY || kind == wire::EventType::MEMSET;
}

/// "kernel", "copy", "call".
const char* kindName(wire::EventType::Kind kind);

/// Ends the name of a copy to or from host memory that is not pinned.
inline constexpr const char* kPageableSuffix = " (pageable)";

/// "Copy to device", by CUPTI's number for the direction.
std::string copyName(std::int64_t direction, bool isPageable);

/// "cudaMemcpy" from "cudaMemcpy_v3020".
std::string_view callName(std::string_view versioned);

/// As it is, if it is no C++ symbol.
std::string demangle(const std::string& symbol);

/// "fill<4, Ones<float>>" from "void at::native::fill<4, at::native::Ones<float> >(int, float*)".
std::string readableName(std::string_view kernel);
/// Shortens only a kernel's.
std::string readableName(const wire::EventType& type);

/// The stream holds only UTF-8. In text that is not, each byte beyond ASCII becomes a question mark.
std::string asUtf8(std::string_view text);

wire::Record noticeOf(wire::Notice::Level level, std::string_view text);

}  // namespace isobar::profiler
