#pragma once

#include "profiler/formats/json_stream.h"
#include "profiler/formats/program_trace.h"

namespace isobar::profiler {

/// One of Chrome's trace events, with what PyTorch's Kineto and JAX's XLA add to it. Its texts last as long as the
/// object's visit.
struct ChromeEvent {
  /// Throws as simdjson does, or InputError with a predicate for a time that is no number.
  explicit ChromeEvent(JsonObject object);

  char phase = 0;
  wire::EventType::Kind kind = wire::EventType::SPAN;
  std::string_view name;
  std::string_view category;
  std::string_view process;
  std::string_view thread;
  std::string_view id;
  std::string_view label;  ///< The name that a metadata event gives.
  std::optional<std::int64_t> startNs;
  std::optional<std::int64_t> durationNs;
  std::optional<std::int64_t> device;
  std::int64_t correlation = 0;
  std::uint64_t bytes = 0;
  bool isPageable = false;
  Launch launch;

 private:
  void readArguments(JsonObject arguments);
  void readDetails(std::string_view details);
};

}  // namespace isobar::profiler
