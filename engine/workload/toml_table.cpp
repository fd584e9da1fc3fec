#include "engine/workload/toml_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include "engine/core/spelling.h"
#include "engine/core/user_files.h"

namespace isobar::engine {
namespace {

constexpr int kDeepestKey = 128;

/// Whether so many dots come with nothing between them that would end a key, outside strings and comments.
bool isDeepKey(std::string_view line) {
  int dots = 0;
  for (std::size_t at = 0; at < line.size() && line[at] != '#'; ++at) {
    if (const char mark = line[at]; mark == '"' || mark == '\'') {
      for (++at; at < line.size() && line[at] != mark;) at += mark == '"' && line[at] == '\\' ? 2 : 1;
    } else if (std::strchr("=,+*/()", mark)) {
      dots = 0;
    } else if (mark == '.' && ++dots > kDeepestKey) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Entry> Entry::entries() const {
  if (!node_->is_table()) throw mistake("it must be a table");
  std::vector<Entry> all;
  for (const auto& [key, value] : *node_->as_table()) all.emplace_back(value, std::string(key.str()), *file_);
  std::ranges::sort(all,
                    [](const Entry& a, const Entry& b) { return a.node().source().begin < b.node().source().begin; });
  return all;
}

void Entry::allowOnly(std::initializer_list<std::string_view> keys) const {
  for (const Entry& entry : entries()) {
    if (std::ranges::count(keys, entry.key()) > 0) continue;
    const std::string hint = suggestion(entry.key(), std::vector<std::string>(keys.begin(), keys.end()));
    throw entry.mistake("there is no such key here"
                        + (hint.empty() ? fmt::format(", only {}", fmt::join(keys, ", ")) : hint));
  }
}

void Entry::requireFormat(int version) const {
  if (const auto format = find("format"); format && format->numberOrText() != std::to_string(version))
    throw otherFormat(file_->string(), format->numberOrText(), version);
}

std::optional<Entry> Entry::find(const std::string& key) const {
  const toml::node* value = node_->is_table() ? node_->as_table()->get(key) : nullptr;
  return value ? std::optional<Entry>({*value, key, *file_}) : std::nullopt;
}

Entry Entry::need(const std::string& key) const {
  if (const auto found = find(key)) return *found;
  throw mistake(fmt::format("the key '{}' is missing", key));
}

std::vector<Entry> Entry::items() const {
  if (!node_->is_array()) return {*this};
  std::vector<Entry> all;
  for (const toml::node& item : *node_->as_array()) all.emplace_back(item, key_, *file_);
  return all;
}

std::vector<Entry> Entry::itemsOf(const std::string& key) const {
  const auto found = find(key);
  return found ? found->items() : std::vector<Entry>();
}

std::string Entry::text() const {
  if (!node_->is_string()) throw mistake("it must be a string in quotes");
  return node_->as_string()->get();
}

double Entry::number(double least, double most) const {
  const std::optional<double> value = node_->value<double>();
  if (!value || !(*value >= least && *value <= most))
    throw mistake(fmt::format("it must be a number from {:g} to {:g}", least, most));
  return *value;
}

bool Entry::flag() const {
  if (!node_->is_boolean()) throw mistake("it must be true or false");
  return node_->as_boolean()->get();
}

std::string Entry::numberOrText() const {
  if (node_->is_integer()) return std::to_string(node_->as_integer()->get());
  if (node_->is_boolean()) return node_->as_boolean()->get() ? "1" : "0";
  if (node_->is_floating_point()) return fmt::format("{:#}", node_->as_floating_point()->get());
  if (!node_->is_string()) throw mistake("it must be a number or a string");
  return text();
}

toml::table parseToml(std::string_view text, const std::filesystem::path& file) {
  // toml++ bounds the nesting of values but not that of dotted keys, and would overflow the stack.
  for (std::size_t at = 0, line = 1; at < text.size(); ++line) {
    const std::string_view whole = text.substr(at, text.find('\n', at) - at);
    if (isDeepKey(whole))
      throw InputError(
          fmt::format("{}, line {}: a key is nested more than {} deep.", file.string(), line, kDeepestKey));
    at += whole.size() + 1;
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}, line {}: {}.", file.string(), error.source().begin.line, error.description()));
  }
}

}  // namespace isobar::engine
