#include "profiler/formats/json_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <future>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace isobar::profiler {
namespace {

constexpr std::size_t kRunBytes = 256 << 10;
constexpr std::size_t kMostItemBytes = 64 << 20;

bool isBlank(char letter) { return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t'; }

/// Follows strings and brackets to the end of one object, array or string.
struct Nesting {
  int room = 0;
  int depth = 0;
  bool isInString = false;
  bool isEscaped = false;

  static constexpr std::uint64_t kOnes = 0x0101010101010101;

  /// 1 in each byte that equals `letter`.
  static std::uint64_t equal(std::uint64_t word, char letter) {
    const std::uint64_t other = word ^ (kOnes * letter);
    return (~(((other & 0x7f * kOnes) + 0x7f * kOnes) | other) >> 7) & kOnes;
  }

  /// Returns true at the value's last byte, or where it is too deep.
  bool take(char letter) {
    if (std::exchange(isEscaped, false)) return false;
    if (letter == '"') return !(isInString = !isInString) && depth == 0;
    if (isInString) {
      isEscaped = letter == '\\';
      return false;
    }
    if (letter == '{' || letter == '[') return ++depth > room;
    return (letter == '}' || letter == ']') && --depth == 0;
  }

  /// Moves `at` past the value and returns true, or to the end of `text`.
  bool pass(std::string_view text, std::size_t& at) {
    while (at < text.size()) {
      // Eight bytes at a time, up to the next backslash or bracket that counts. A product sums the quotes so far.
      for (std::uint64_t word = 0; depth > 0 && !isEscaped && at + 8 < text.size(); at += 8) {
        std::memcpy(&word, &text[at], 8);
        const std::uint64_t inside = (equal(word, '"') + (isInString ? 1 : 0)) * kOnes & kOnes;
        const std::uint64_t folded = word | 0x20 * kOnes;
        const std::uint64_t stops = equal(word, '\\') | ((equal(folded, '{') | equal(folded, '}')) & ~inside);
        const int bit = stops == 0 ? 56 : std::countr_zero(stops);
        isInString = (inside >> bit & 1) != 0;
        if (stops == 0) continue;
        at += bit / 8;
        break;
      }
      if (take(text[at++])) return true;
    }
    return false;
  }
};

}  // namespace

/// Whole objects of an array, as an array of their own.
struct JsonStream::Run {
  std::string text;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> items;  // Where each begins and ends in the stream.
  bool isLast = false;
  std::optional<JsonCutOff> cut;
  double fraction = 0;
};

JsonStream::JsonStream(TraceInput& input, Progress progress) : input_(input), progress_(std::move(progress)) {
  if (refill() && buffer_.starts_with("\xef\xbb\xbf")) at_ = 3;
}

void JsonStream::refuse(const std::string& predicate, std::uint64_t where) const {
  throw engine::InputError(fmt::format("{} at {}", predicate, input_.placeOf(where)));
}

bool JsonStream::refill() {
  const std::size_t used = keptFrom_ ? *keptFrom_ - dropped_ : at_;
  if (at_ - used > kMostItemBytes) refuse("has a value over the limit of 64 MiB", dropped_ + used);
  buffer_.erase(0, used);
  dropped_ += used;
  at_ -= used;
  return input_.append(buffer_, kRunBytes);
}

char JsonStream::peek() {
  while (true) {
    while (at_ < buffer_.size() && isBlank(buffer_[at_])) ++at_;
    if (at_ < buffer_.size()) return buffer_[at_];
    if (!refill()) throw JsonCutOff{true};
  }
}

void JsonStream::expect(char wanted) {
  if (peek() != wanted) refuse(fmt::format("lacks a '{}'", wanted), offset());
  ++at_;
}

/// Takes the comma before an item, or else the closing bracket. Programs that append events leave a comma before it.
bool JsonStream::goesOn(char closer, bool isFirst) {
  if (!isFirst && peek() != closer) expect(',');
  if (peek() != closer) return true;
  ++at_;
  return false;
}

void JsonStream::passNested() {
  Nesting nesting{kMostDepth - depth_};
  while (!nesting.pass(buffer_, at_)) {
    if (!keptFrom_) progress_(input_.fraction());
    if (!refill()) throw JsonCutOff();
  }
  if (nesting.depth > 0) refuse("is nested deeper than the limit of 128", offset() - 1);
}

std::string JsonStream::scalar() {
  const bool isString = peek() == '"';
  const std::uint64_t from = *(keptFrom_ = offset());
  if (isString) passNested();
  while (!isString && (at_ < buffer_.size() || refill()) && !std::strchr(",:[]{}\" \t\r\n", buffer_[at_])) ++at_;
  keptFrom_.reset();
  if (offset() == from) refuse("lacks a value", from);
  return buffer_.substr(from - dropped_, offset() - from);
}

void JsonStream::skip() { peek() == '{' || peek() == '[' || peek() == '"' ? passNested() : void(scalar()); }

void JsonStream::forEachMember(const std::function<void(const std::string&)>& visit) {
  expect('{');
  ++depth_;
  for (bool isFirst = true; goesOn('}', isFirst); isFirst = false) {
    if (peek() != '"') refuse("lacks a key in quotes", offset());
    const std::string key = scalar();
    expect(':');
    visit(key.substr(1, key.size() - 2));
  }
  --depth_;
}

void JsonStream::forEachItem(const std::function<void()>& visit) {
  expect('[');
  ++depth_;
  for (bool isFirst = true; goesOn(']', isFirst); isFirst = false) visit();
  --depth_;
}

JsonStream::Run JsonStream::cutRun(bool isFirst) {
  Run run;
  try {
    while (!keptFrom_ || offset() - *keptFrom_ < kRunBytes) {
      if ((run.isLast = !goesOn(']', isFirst && run.items.empty()))) break;
      if (peek() != '{') refuse("has something other than an object in a list of them", offset());
      const std::uint64_t from = offset();
      keptFrom_ = keptFrom_.value_or(from);
      passNested();
      run.items.emplace_back(from, offset());
    }
  } catch (const JsonCutOff& cut) {
    run.cut = cut;
    run.isLast = true;
  }
  if (!run.items.empty()) {
    const std::size_t bytes = run.items.back().second - *keptFrom_;
    run.text.reserve(bytes + 2 + simdjson::SIMDJSON_PADDING);
    run.text.append("[").append(buffer_, *keptFrom_ - dropped_, bytes).append("]");
  }
  keptFrom_.reset();
  run.fraction = input_.fraction();
  return run;
}

void JsonStream::visitRun(const Run& run, const std::function<void(JsonObject)>& visit) {
  simdjson::ondemand::document items;
  std::size_t index = 0;
  try {
    if (const simdjson::error_code error = parser_.iterate(run.text, run.text.capacity()).get(items)) {
      // The first pass, over strings, gives no place. The item is the first that fails alone.
      const auto fails = [&](const auto& item) {
        const simdjson::padded_string alone(&run.text[1 + item.first - run.items[0].first], item.second - item.first);
        return parser_.iterate(alone).error() != simdjson::SUCCESS;
      };
      index = std::ranges::find_if(run.items, fails) - run.items.begin();
      throw simdjson::simdjson_error(error);
    }
    for (JsonObject item : items.get_array()) {
      visit(item);
      ++index;
    }
  } catch (const simdjson::simdjson_error& error) {
    const simdjson::error_code code = error.error();
    refuse(fmt::format("has {} in the object", code == simdjson::UTF8_ERROR        ? "text that is not UTF-8"
                                               : code == simdjson::UNESCAPED_CHARS ? "a control character in a string"
                                               : code == simdjson::STRING_ERROR    ? "a wrong escape in a string"
                                               : code == simdjson::INCORRECT_TYPE  ? "a value of the wrong type"
                                                                                   : "malformed JSON"),
           run.items[std::min(index, run.items.size() - 1)].first);
  } catch (const engine::InputError& predicate) {
    refuse(predicate.what(), run.items[std::min(index, run.items.size() - 1)].first);
  }
}

void JsonStream::forEachObject(const std::function<void(JsonObject)>& visit) {
  expect('[');
  ++depth_;
  for (Run run = cutRun(true);;) {
    std::future<Run> next;
    if (!run.isLast) next = std::async(std::launch::async, &JsonStream::cutRun, this, false);
    if (!run.items.empty()) visitRun(run, visit);
    progress_(run.fraction);
    if (run.cut) throw JsonCutOff(*run.cut);
    if (run.isLast) break;
    run = next.get();
  }
  --depth_;
}

void JsonStream::finish() {
  try {
    peek();
  } catch (const JsonCutOff&) {
    return;
  }
  refuse("goes on after its JSON has ended,", offset());
}

std::string_view tokenOf(JsonValue value) {
  std::string_view token = value.raw_json_token();
  while (!token.empty() && isBlank(token.back())) token.remove_suffix(1);
  return token.size() >= 2 && token.front() == '"' ? token.substr(1, token.size() - 2) : token;
}

std::string_view stringOf(JsonValue value) {
  const std::string_view token = tokenOf(value);
  if (token == "null" && value.raw_json_token().front() != '"') return {};
  return token.find('\\') == std::string_view::npos ? token : std::string_view(value.get_string());
}

std::optional<std::int64_t> parseDecimal(std::string_view text, int shift) {
  constexpr std::uint64_t kBound = std::uint64_t{1} << 61;
  const bool isNegative = text.starts_with('-');
  std::uint64_t digits = 0;
  int firstLeftOut = -1;
  bool hasPoint = false;
  bool hasDigit = false;
  std::size_t at = isNegative ? 1 : 0;
  for (; at < text.size(); ++at) {
    const auto digit = static_cast<unsigned>(text[at] - '0');
    if (digit > 9) {
      if (text[at] != '.' || std::exchange(hasPoint, true)) break;
      continue;
    }
    hasDigit = true;
    const bool fits = digits < 1'000'000'000'000'000'000;
    if (fits) digits = 10 * digits + digit;
    if (!fits && firstLeftOut < 0) firstLeftOut = static_cast<int>(digit);
    shift += (fits ? 0 : 1) - (hasPoint ? 1 : 0);
  }
  if (at < text.size()) {
    if ((text[at] | 0x20) != 'e') return std::nullopt;
    const auto exponent =
        engine::parseNumber<std::int16_t>(text.substr(at + (text.substr(at + 1).starts_with('+') ? 2 : 1)));
    if (!exponent) return std::nullopt;
    shift += *exponent;
  }
  for (; shift < 0 && (digits > 0 || firstLeftOut > 0); ++shift, digits /= 10)
    firstLeftOut = static_cast<int>(digits % 10);
  for (; shift > 0 && digits > 0 && digits < kBound; --shift) digits = std::min(digits, kBound / 9) * 10;
  if (!hasDigit || digits >= kBound) return std::nullopt;
  return static_cast<std::int64_t>(digits + (firstLeftOut >= 5 ? 1 : 0)) * (isNegative ? -1 : 1);
}

}  // namespace isobar::profiler
