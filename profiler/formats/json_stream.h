#pragma once

// JSON of any size, in bounded memory. The outer structure is walked here; the items of a long array are cut out a few
// hundred kilobytes at a time, on a second thread, and simdjson reads them.

#include <simdjson.h>

#include <optional>
#include <vector>

#include "profiler/formats/trace_input.h"

namespace isobar::profiler {

using JsonObject = simdjson::ondemand::object;
using JsonValue = simdjson::ondemand::value;

/// Errors are InputErrors with a predicate that names the place. If the text stops early, every whole item has been
/// visited when JsonCutOff is thrown.
class JsonStream {
 public:
  static constexpr int kMostDepth = 128;

  JsonStream(TraceInput& input, Progress progress);

  /// The first character of the next value.
  char peek();
  /// In each of these two, `visit` must take or skip the value.
  void forEachMember(const std::function<void(const std::string& key)>& visit);
  void forEachItem(const std::function<void()>& visit);
  /// Of an array. `visit` may throw InputError with a predicate, to which the item's place is added.
  void forEachObject(const std::function<void(JsonObject)>& visit);
  /// A number, a word or a string with its quotes, as it is written.
  std::string scalar();
  void skip();
  /// Nothing but white space may follow.
  void finish();

 private:
  struct Run;

  std::uint64_t offset() const { return dropped_ + at_; }
  bool refill();
  void expect(char wanted);
  bool goesOn(char closer, bool isFirst);
  void passNested();
  Run cutRun(bool isFirst);
  void visitRun(const Run& run, const std::function<void(JsonObject)>& visit);
  [[noreturn]] void refuse(const std::string& predicate, std::uint64_t where) const;

  TraceInput& input_;
  Progress progress_;
  simdjson::ondemand::parser parser_;
  std::string buffer_;
  std::size_t at_ = 0;
  std::uint64_t dropped_ = 0;              // Bytes before the buffer.
  std::optional<std::uint64_t> keptFrom_;  // What lies after this offset stays in the buffer.
  int depth_ = 0;
};

struct JsonCutOff {
  bool isBetweenItems = false;
};

/// The text of a number or a string, without quotes or unescaping. Writers differ in which they use for a number.
std::string_view tokenOf(JsonValue value);

/// A decimal number times 10^`shift`, rounded, with no loss on the way. None if it is no number, or beyond 2^61.
std::optional<std::int64_t> parseDecimal(std::string_view text, int shift = 0);

/// 0 for anything else.
inline std::int64_t integerOf(JsonValue value) { return parseDecimal(tokenOf(value)).value_or(0); }

/// Unescaped, and good until the end of the visit. A number gives its digits, and null nothing.
std::string_view stringOf(JsonValue value);

}  // namespace isobar::profiler
