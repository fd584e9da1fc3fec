#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace isobar::engine {

/// One setting that a workload takes. The command line makes `--name` of it (or, of a file, an argument), and the
/// window a control.
struct Parameter {
  enum class Kind {
    Choice,
    Integer,
    Real,
    File,   ///< One path, which must be given.
    Text,   ///< Checked by the workload.
    Paths,  ///< Any number of paths, one a line.
    Array,  ///< The path of a .npy file, which may be left out.
  };

  std::string name;
  std::string label;
  std::string help;
  Kind kind = Kind::Integer;
  std::string fallback;  ///< The default; empty when the workload chooses, or does without.
  std::vector<std::string> choices;
  double minimum = 0;
  double maximum = 0;
  bool takesToml = false;             ///< A choice that may instead be the path of a .toml file.
  bool isHidden = false;              ///< Set only by experiment and checkpoint files.
  std::vector<std::string> onlyWith;  ///< If there are any, it applies only when another setting is one of these.
};

/// `precision`: fp32 (the default) or fp64.
Parameter precisionParameter();

/// Values for a workload's parameters, each one checked, with defaults filled in.
class Settings {
 public:
  using Values = std::map<std::string, std::string>;

  /// Throws InputError for an unknown name or an illegal value. An empty value means the default.
  Settings(std::span<const Parameter> parameters, const Values& given);

  bool has(const std::string& name) const { return values_.contains(name); }
  const std::string& text(const std::string& name) const { return values_.at(name); }
  std::int64_t integer(const std::string& name) const;
  double real(const std::string& name) const;
  const Values& values() const { return values_; }

 private:
  Values values_;
};

}  // namespace isobar::engine
