#pragma once

// The user's TOML file, checked. docs/own-kernel.md defines it.

#include <filesystem>
#include <optional>
#include <vector>

#include "engine/arrays/number_type.h"
#include "engine/exec/kernel.h"
#include "engine/workload/expression.h"

namespace isobar::engine::custom {

/// A scalar, an array, or a struct of them.
struct Argument {
  enum class Fill { Nothing, Constant, Random, Index, File };

  std::string name;
  const NumberType* type = nullptr;  ///< Null for a struct.
  std::vector<Argument> fields;
  std::vector<std::int64_t> shape;  ///< Empty for a scalar.
  double value = 0;                 ///< Of a scalar, or of a constant fill.
  Fill fill = Fill::Nothing;
  std::filesystem::path file;
  bool isOutput = false;
  std::filesystem::path expected;

  std::int64_t elements() const;
};

struct Launch {
  std::string kernel;  ///< With any template arguments, which may be tunables.
  std::vector<Expression> grid;
  std::optional<Expression> sharedBytes;
};

struct Description {
  std::filesystem::path sourcePath;
  std::string source;
  std::string fingerprint;  ///< Of the TOML file and the source.
  Launch launch;
  std::vector<std::string> options;  ///< For the compiler.
  bool isChecked = true;             ///< Each configuration is first launched in a checked build.
  Values constants;
  std::vector<Axis> axes;  ///< x, then y if it is declared, then the other tunables.
  BlockShape defaultShape;
  std::vector<Expression> restrictions;
  std::vector<Argument> arguments;

  std::optional<Launch> reference;
  BlockShape referenceShape;
  std::optional<double> tolerance;

  /// Every tunable by the name that the user's files know it by.
  std::map<std::string, std::string> tunablesAt(const BlockShape& shape) const;
  /// The grid and shared memory of a launch, or the restriction that excludes the shape.
  LaunchPlan plan(const Launch& which, const BlockShape& shape) const;
};

/// Throws InputError with the line and the key of the first mistake.
Description readDescription(const std::filesystem::path& path);

}  // namespace isobar::engine::custom
