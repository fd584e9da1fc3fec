#include "engine/fields/experiment.h"
#include "engine/core/suffix.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "engine/core/spelling.h"
#include "engine/core/text.h"
#include "engine/core/user_files.h"
#include "engine/core/words.h"
#include "engine/workload/toml_table.h"

namespace isobar::engine {
namespace {

constexpr int kFormat = 1;

/// A list is one item a line.
std::string settingOf(const Entry& entry, const std::string& workload, const std::filesystem::path& folder) {
  std::vector<std::string> lines;
  for (const Entry& item : entry.items()) {
    const std::string text = item.numberOrText();
    const bool isPath = workload == "fields" || entry.key() == "input" || entry.key() == "response"
                        || (namesToml(text) && text.find('\n') == std::string::npos);
    if (!isPath) {
      lines.push_back(text);
      continue;
    }
    for (const std::string& path : wordsOf(text, "\n")) lines.push_back(folder / path);
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

void checkAt(const Entry& entry, const std::function<void()>& check) {
  try {
    check();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", entry.place(), error.what()));
  }
}

std::string stringText(const std::string& text) {
  const auto isControl = [](unsigned char byte) {
    return (byte < 0x20 && byte != '\n' && byte != '\t') || byte == 0x7f;
  };
  if (text.ends_with('\n') && text.find("'''") == std::string::npos && std::ranges::none_of(text, isControl))
    return "'''\n" + text + "'''";
  std::ostringstream escaped;
  escaped << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return escaped.str();
}

/// A number goes without quotes if it then reads back as the same text.
std::string valueText(const std::string& text) {
  const auto whole = parseNumber<std::int64_t>(text);
  const auto real = parseNumber<double>(text);
  const bool isDecimal = real && text.find_first_not_of("-.0123456789") == std::string::npos && !text.ends_with('.');
  return (whole && std::to_string(*whole) == text) || (isDecimal && fmt::format("{:#}", *real) == text)
             ? text
             : stringText(text);
}

std::string tableText(const std::string& name, const std::map<std::string, std::string>& values) {
  std::string shortOnes;
  std::string longOnes;
  for (const auto& [key, value] : values) {
    const bool isBare = !key.empty() && std::ranges::all_of(key, [](unsigned char c) {
      return std::isalnum(c) || c == '_' || c == '-';
    });
    (value.find('\n') == std::string::npos ? shortOnes : longOnes) +=
        fmt::format("{} = {}\n", isBare ? key : stringText(key), valueText(value));
  }
  return values.empty() ? "" : fmt::format("\n[{}]\n{}{}", name, shortOnes, longOnes);
}

}  // namespace

Experiment readExperiment(const std::filesystem::path& path, const SettingCheck& check) {
  const toml::table table = parseToml(readFile(path), path);
  const Entry root(table, "", path);
  root.requireFormat(kFormat);
  root.allowOnly({"format", "workload", "days", "steps", "blocks", "settings", "view"});

  Experiment experiment{.workload = root.need("workload").text()};
  if (check) checkAt(root.need("workload"), [&] { check(experiment.workload, "", ""); });
  if (const auto days = root.find("days")) experiment.days = days->number(0, 1e6);
  if (const auto steps = root.find("steps")) {
    const double count = steps->number(0, 1e15);
    if (count != std::floor(count)) throw steps->mistake("it must be a whole number");
    if (experiment.days) throw steps->mistake("give days or steps, not both");
    experiment.steps = static_cast<std::int64_t>(count);
  }
  for (const Entry& block : root.itemsOf("blocks")) experiment.blocks.push_back(block.text());

  const auto entriesOf = [&](const char* key) {
    const auto found = root.find(key);
    return found ? found->entries() : std::vector<Entry>();
  };
  for (const Entry& entry : entriesOf("settings")) {
    const std::string value = settingOf(entry, experiment.workload, absolute(path).parent_path());
    if (check) checkAt(entry, [&] { check(experiment.workload, entry.key(), value); });
    experiment.settings[entry.key()] = value;
  }
  for (const Entry& entry : entriesOf("view")) experiment.view[entry.key()] = entry.numberOrText();
  return experiment;
}

std::string experimentText(const Experiment& experiment) {
  std::string text = fmt::format("# Open this in isobar-ui, or: isobar run FILE.toml\nformat = {}\nworkload = {}\n",
                                 kFormat, stringText(experiment.workload));
  if (experiment.days) {
    text += fmt::format("days = {}\n", *experiment.days);
  } else if (experiment.steps) {
    text += fmt::format("steps = {}\n", *experiment.steps);
  }
  std::vector<std::string> blocks;
  std::ranges::transform(experiment.blocks, std::back_inserter(blocks), stringText);
  if (!blocks.empty()) text += fmt::format("blocks = [{}]\n", fmt::join(blocks, ", "));
  return text + tableText("settings", experiment.settings) + tableText("view", experiment.view);
}

TomlKind tomlKindOf(const std::filesystem::path& path) {
  const toml::table table = parseToml(readFile(path), path);
  // With a slip in that key it is still an experiment, whose reader then names the slip.
  for (const auto& [key, value] : table) {
    if (!suggestion(key.str(), std::array<std::string, 1>{"workload"}).empty()) return TomlKind::Experiment;
  }
  return table.contains("initial") ? TomlKind::Case : TomlKind::Kernel;
}

}  // namespace isobar::engine
