#include "profiler/trace/names.h"

#include <cxxabi.h>
#include <simdjson.h>

#include <algorithm>
#include <memory>

namespace isobar::profiler {
namespace {

bool isWordLetter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// Without the last parenthesis and what is in it.
std::string_view withoutParameters(std::string_view name) {
  if (!name.ends_with(')')) return name;
  int depth = 0;
  for (std::size_t at = name.size() - 1; at > 0; --at) {
    depth += name[at] == ')' ? 1 : name[at] == '(' ? -1 : 0;
    if (depth == 0) return name[at - 1] == ' ' ? name : name.substr(0, at);
  }
  return name;
}

}  // namespace

const char* kindName(wire::EventType::Kind kind) {
  constexpr std::array kNames{"kernel", "copy", "memset", "call",    "step", "thread",
                              "gap",    "wait", "send",   "receive", "range"};
  return kNames[std::min<std::size_t>(kind, kNames.size() - 1)];
}

std::string copyName(std::int64_t direction, bool isPageable) {
  // After CUPTI's own come Nsight Systems' three for unified memory.
  constexpr std::array kNames{"Copy",
                              "Copy to device",
                              "Copy to host",
                              "Copy to device",
                              "Copy to host",
                              "Copy on device",
                              "Copy on device",
                              "Copy on device",
                              "Copy on device",
                              "Copy on host",
                              "Copy between devices",
                              "Migration to device",
                              "Migration to host",
                              "Migration between devices"};
  return std::string(kNames[direction > 0 && direction < std::ssize(kNames) ? direction : 0])
         + (isPageable ? kPageableSuffix : "");
}

std::string_view callName(std::string_view versioned) {
  const std::size_t last = versioned.find_last_not_of("0123456789");
  return versioned.substr(0, last + 1).ends_with("_v") ? versioned.substr(0, last - 1) : versioned;
}

std::string demangle(const std::string& symbol) {
  const std::string bare = symbol.ends_with(".kd") ? symbol.substr(0, symbol.size() - 3) : symbol;  // AMD's descriptor.
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(bare.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : symbol;
}

std::string readableName(std::string_view kernel) {
  constexpr std::array<std::string_view, 5> kCasts{"(int)", "(bool)", "(long)", "(unsigned int)",
                                                   "(unsigned long)"};  // NVIDIA's.
  std::string_view name = withoutParameters(kernel);
  if (name.starts_with("void ")) name.remove_prefix(5);
  std::string shorter;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const std::string_view rest = name.substr(at);
    const auto* cast = std::ranges::find_if(kCasts, [&](std::string_view one) { return rest.starts_with(one); });
    if (rest.starts_with("(anonymous namespace)::") || rest.starts_with("<unnamed>::")) {
      at += rest.find(':') + 1;
    } else if (rest.starts_with("::") && !shorter.empty() && isWordLetter(shorter.back())) {
      while (!shorter.empty() && isWordLetter(shorter.back())) shorter.pop_back();
      ++at;
    } else if (cast != kCasts.end() && (shorter.ends_with('<') || shorter.ends_with(", "))) {
      at += cast->size() - 1;
    } else if (!rest.starts_with(" >")) {
      shorter += name[at];
    }
  }
  return shorter.empty() ? std::string(kernel) : shorter;
}

std::string readableName(const wire::EventType& type) {
  return type.kind() == wire::EventType::KERNEL ? readableName(type.name()) : type.name();
}

std::string asUtf8(std::string_view text) {
  std::string valid(text);
  if (!simdjson::validate_utf8(text))
    std::ranges::replace_if(
        valid, [](unsigned char byte) { return byte > 127; }, '?');
  return valid;
}

wire::Record noticeOf(wire::Notice::Level level, std::string_view text) {
  wire::Record record;
  record.mutable_notice()->set_level(level);
  record.mutable_notice()->set_text(asUtf8(text));
  return record;
}

}  // namespace isobar::profiler
