#pragma once

// Reads NetCDF of any format, and plain HDF5. Calls from several threads take turns. Failures throw InputError,
// naming the file; a missing library throws RunError.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace isobar::engine {

/// The values are netcdf-c's.
enum class NetcdfType { Byte = 1, Char, Short, Int, Float, Double, UByte, UShort, UInt, Int64, UInt64, String };

/// Those of one variable, or of the file. They are read when asked for, so the file must still be open.
class NetcdfAttributes {
 public:
  NetcdfAttributes() = default;
  NetcdfAttributes(int file, int variable) : file_(file), variable_(variable) {}

  std::vector<std::string> names() const;
  std::optional<NetcdfType> type(const std::string& name) const;
  /// Empty if it is missing or not text.
  std::string text(const std::string& name) const;
  /// Empty if it is missing. Text that spells a number counts as one.
  std::vector<double> numbers(const std::string& name) const;
  std::optional<double> number(const std::string& name) const;

 private:
  int file_ = -1;
  int variable_ = -1;
};

struct NetcdfDimension {
  std::string name;
  std::size_t length = 0;

  bool operator==(const NetcdfDimension&) const = default;
};

struct NetcdfVariable {
  std::string name;
  int id = 0;
  NetcdfType type = NetcdfType::Double;
  std::vector<NetcdfDimension> dimensions;  ///< Slowest first.
  NetcdfAttributes attributes;

  bool isNumeric() const { return type != NetcdfType::Char && type < NetcdfType::String; }
};

/// A box within a variable: a first index and a count along each dimension.
struct Slab {
  std::vector<std::size_t> start;
  std::vector<std::size_t> count;

  static Slab whole(const NetcdfVariable& variable);
  /// It stops at the largest size_t rather than wrapping round.
  std::size_t size() const;
};

/// The root group of a file on this machine. A name is never taken for a URL.
class NetcdfFile {
 public:
  explicit NetcdfFile(std::filesystem::path path);
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  ~NetcdfFile();

  const std::filesystem::path& path() const { return path_; }
  NetcdfAttributes attributes() const { return {id_, -1}; }
  const std::vector<NetcdfVariable>& variables() const { return variables_; }
  /// Null if there is none.
  const NetcdfVariable* find(std::string_view name) const;
  const NetcdfVariable& need(std::string_view name) const;

  /// Values as they are stored, with no regard to fill values or scale. T is float or double; the last dimension
  /// runs fastest.
  template <class T>
  std::vector<T> read(const NetcdfVariable& variable, const Slab& slab) const;
  template <class T>
  std::vector<T> read(std::string_view name) const {
    return read<T>(need(name), Slab::whole(need(name)));
  }
  /// The rows of a variable of characters, or the items of one of strings.
  std::vector<std::string> readTexts(const NetcdfVariable& variable) const;

 private:
  void check(int status) const;
  void listVariables();
  void requireWhole() const;
  void requireRoom(const NetcdfVariable& variable, const Slab& slab, std::size_t elementBytes) const;

  std::filesystem::path path_;
  int id_ = -1;
  std::vector<NetcdfVariable> variables_;
};

}  // namespace isobar::engine
