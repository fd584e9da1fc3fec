#include "engine/custom/named_files.h"

#include <fstream>
#include <regex>

#include "engine/core/error.h"
#include "engine/core/user_files.h"
#include "engine/workload/toml_table.h"

namespace isobar::engine::custom {
namespace {

namespace fs = std::filesystem;

/// Every text under one of some keys, at any depth.
void gatherTexts(const toml::node& node, const std::set<std::string_view>& keys, bool isWanted,
                 std::vector<fs::path>& texts) {
  if (const auto* text = node.as_string(); text && isWanted && fs::path(text->get()).is_relative())
    texts.emplace_back(text->get());
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) gatherTexts(item, keys, isWanted, texts);
  }
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, item] : *table) gatherTexts(item, keys, keys.contains(key.str()), texts);
  }
}

bool addFile(const fs::path& path, std::set<fs::path>& files) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && files.insert(path.lexically_normal()).second;
}

void addSource(const fs::path& path, const std::vector<fs::path>& folders, std::set<fs::path>& files) {
  static const std::regex kInclude(R"(#\s*include\s*["<]([^">/][^">]*)[">])");
  if (!addFile(path, files)) return;
  std::ifstream source(path);
  for (std::string line; std::getline(source, line);) {
    std::smatch header;
    if (line.size() > 1024 || line.find("include") == std::string::npos || !std::regex_search(line, header, kInclude))
      continue;
    addSource(path.parent_path() / header.str(1), folders, files);
    for (const fs::path& folder : folders) addSource(folder / header.str(1), folders, files);
  }
}

}  // namespace

std::set<fs::path> filesNamedBy(const fs::path& description) {
  toml::table root;
  try {
    root = parseToml(readFile(description, 1 << 20), description);
  } catch (const InputError&) {
    return {};
  }
  const auto pathsUnder = [&](const std::set<std::string_view>& keys) {
    std::vector<fs::path> paths;
    gatherTexts(root, keys, false, paths);
    for (fs::path& path : paths) path = description.parent_path() / path;
    return paths;
  };
  std::set<fs::path> files;
  std::vector<fs::path> folders = pathsUnder({"include"});
  for (const fs::path& source : pathsUnder({"source"})) {
    folders.push_back(source.parent_path());
    addSource(source, folders, files);
  }
  for (const fs::path& array : pathsUnder({"fill", "expected"})) addFile(array, files);
  return files;
}

}  // namespace isobar::engine::custom
