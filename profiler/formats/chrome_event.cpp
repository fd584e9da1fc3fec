#include "profiler/formats/chrome_event.h"

#include <fmt/core.h>

#include "engine/core/error.h"

namespace isobar::profiler {
namespace {

using Kind = wire::EventType;

wire::EventType::Kind kindOfCategory(std::string_view category) {
  using namespace std::string_view_literals;
  constexpr std::array kKinds{std::pair{"kernel"sv, Kind::KERNEL},         std::pair{"Kernel"sv, Kind::KERNEL},
                              std::pair{"gpu_memcpy"sv, Kind::COPY},       std::pair{"Memcpy"sv, Kind::COPY},
                              std::pair{"gpu_memset"sv, Kind::MEMSET},     std::pair{"Memset"sv, Kind::MEMSET},
                              std::pair{"cuda_runtime"sv, Kind::API_CALL}, std::pair{"cuda_driver"sv, Kind::API_CALL},
                              std::pair{"Runtime"sv, Kind::API_CALL}};
  for (const auto& [name, kind] : kKinds) {
    if (name == category) return kind;
  }
  return Kind::SPAN;
}

std::optional<std::int64_t> nanosecondsOf(JsonValue microseconds, const char* key) {
  const std::string_view token = tokenOf(microseconds);
  const std::optional<std::int64_t> ns = parseDecimal(token, 3);
  if (ns || token == "null") return ns;
  throw engine::InputError(
      fmt::format("has a {} of '{:.30}', which is no possible number of microseconds,", key, token));
}

void readExtents(JsonValue list, std::array<std::uint32_t, 3>& extents) {
  if (list.type() != simdjson::ondemand::json_type::array) return;
  extents = {1, 1, 1};
  std::size_t axis = 0;
  for (JsonValue extent : list.get_array()) {
    if (axis < 3) extents[axis++] = integerOf(extent);
  }
}

/// Takes what comes before the next separator.
std::string_view takeUpTo(std::string_view& text, std::string_view separators) {
  const std::string_view first = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(text.size(), first.size() + 1));
  return first;
}

}  // namespace

ChromeEvent::ChromeEvent(JsonObject object) {
  for (simdjson::ondemand::field field : object) {
    const simdjson::ondemand::raw_json_string key = field.key();
    JsonValue& value = field.value();
    if (key == "ph") {
      const std::string_view token = tokenOf(value);
      phase = token.empty() ? '?' : token.front();
    } else if (key == "cat") {
      category = tokenOf(value);
      if (kind == Kind::SPAN) kind = kindOfCategory(category);
    } else if (key == "name") {
      name = stringOf(value);
    } else if (key == "pid" || key == "tid") {
      (key == "pid" ? process : thread) = stringOf(value);
    } else if (key == "ts") {
      startNs = nanosecondsOf(value, "ts");
    } else if (key == "dur") {
      durationNs = nanosecondsOf(value, "dur");
    } else if (key == "id") {
      id = tokenOf(value);
    } else if (key == "id2" && value.type() == simdjson::ondemand::json_type::object) {
      for (simdjson::ondemand::field scoped : value.get_object()) id = tokenOf(scoped.value());
    } else if (key == "args" && value.type() == simdjson::ondemand::json_type::object) {
      const bool isPlain = phase != 0 && phase != 'M' && !category.empty() && kind == Kind::SPAN;
      if (!isPlain) readArguments(value.get_object());
    }
  }
  if (kind == Kind::SPAN && category.empty() && correlation > 0) kind = Kind::API_CALL;
}

void ChromeEvent::readArguments(JsonObject arguments) {
  for (simdjson::ondemand::field field : arguments) {
    const simdjson::ondemand::raw_json_string key = field.key();
    JsonValue& value = field.value();
    if (key == "correlation" || key == "correlation_id") {
      correlation = integerOf(value);
    } else if (key == "device") {
      device = parseDecimal(tokenOf(value));
    } else if (key == "registers per thread") {
      launch.registers = static_cast<int>(integerOf(value));
    } else if (key == "shared memory") {
      launch.sharedBytes = integerOf(value);
    } else if (key == "grid" || key == "block") {
      readExtents(value, key == "grid" ? launch.grid : launch.block);
    } else if (key == "bytes") {
      bytes = integerOf(value);
    } else if (key == "name" || key == "labels") {
      label = stringOf(value);
    } else if (key == "kernel_details" || key == "memcpy_details" || key == "memset_details") {
      kind = key == "kernel_details" ? Kind::KERNEL : key == "memcpy_details" ? Kind::COPY : Kind::MEMSET;
      readDetails(stringOf(value));
    }
  }
}

/// "regs:16 static_shared:0 dynamic_shared:0 grid:1,1,1 block:32,1,1"
void ChromeEvent::readDetails(std::string_view details) {
  while (!details.empty()) {
    std::string_view value = takeUpTo(details, " \n");
    const std::string_view key = takeUpTo(value, ":");
    const std::int64_t number = parseDecimal(value).value_or(0);
    if (key == "regs") launch.registers = static_cast<int>(number);
    if (key == "static_shared" || key == "dynamic_shared") launch.sharedBytes += number;
    if (key == "size" || key == "num_bytes") bytes = number;
    if (value == "pageable") isPageable = true;
    if (key != "grid" && key != "block") continue;
    for (std::uint32_t& extent : key == "grid" ? launch.grid : launch.block)
      extent = parseDecimal(takeUpTo(value, ",")).value_or(1);
  }
}

}  // namespace isobar::profiler
