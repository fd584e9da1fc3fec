#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace isobar::engine {

/// A whole set-up, as kept in a TOML file.
struct Experiment {
  std::string workload;
  std::map<std::string, std::string> settings;
  std::optional<double> days;  ///< At most one of these two.
  std::optional<std::int64_t> steps;
  std::vector<std::string> blocks;          ///< As `--block` takes them: "winds=32x4".
  std::map<std::string, std::string> view;  ///< The window's own; the command line ignores it.

  bool operator==(const Experiment&) const = default;
};

/// Throws InputError if the workload cannot take the setting. It is first called with an empty name, for the
/// workload itself.
using SettingCheck =
    std::function<void(const std::string& workload, const std::string& name, const std::string& value)>;

/// Throws InputError, naming the line and the key. Paths among the settings, which are relative to the file, come
/// back absolute.
Experiment readExperiment(const std::filesystem::path& path, const SettingCheck& check = {});

/// What readExperiment reads back the same.
std::string experimentText(const Experiment& experiment);

enum class TomlKind { Experiment, Case, Kernel };

/// An experiment has the key `workload`, and a case the table `initial`; anything else is taken to describe a kernel.
/// Throws InputError if the file cannot be read or is not TOML.
TomlKind tomlKindOf(const std::filesystem::path& path);

}  // namespace isobar::engine
