#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <vector>

#include "engine/core/error.h"

namespace isobar::engine {

/// A value of a TOML file that knows its own file, line and key, so that every complaint can name them.
class Entry {
 public:
  Entry(const toml::node& node, std::string key, const std::filesystem::path& file)
      : node_(&node), key_(std::move(key)), file_(&file) {}

  const toml::node& node() const { return *node_; }
  const std::string& key() const { return key_; }
  std::string place() const {
    return file_->string() + ", line " + std::to_string(node_->source().begin.line) + (key_.empty() ? "" : ", " + key_);
  }
  InputError mistake(const std::string& what) const { return InputError(place() + ": " + what + "."); }

  /// A table's entries in the order written.
  std::vector<Entry> entries() const;
  /// Refuses a table with any other key, and suggests the nearest.
  void allowOnly(std::initializer_list<std::string_view> keys) const;
  /// Refuses a file whose key `format` names another version than this.
  void requireFormat(int version) const;
  std::optional<Entry> find(const std::string& key) const;
  Entry need(const std::string& key) const;

  /// An array's items; anything else is a list of one. Of a missing key, none.
  std::vector<Entry> items() const;
  std::vector<Entry> itemsOf(const std::string& key) const;
  std::string text() const;
  /// Refuses anything but a number within the bounds.
  double number(double least, double most) const;
  bool flag() const;
  /// A number as it would be written, or a string.
  std::string numberOrText() const;
  /// Relative to the TOML file.
  std::filesystem::path path() const { return file_->parent_path() / text(); }

 private:
  const toml::node* node_;
  std::string key_;
  const std::filesystem::path* file_;
};

/// Throws InputError, with the line, if the text of `file` is not TOML.
toml::table parseToml(std::string_view text, const std::filesystem::path& file);

}  // namespace isobar::engine
