#pragma once

#include "engine/fields/netcdf_file.h"

namespace isobar::engine {

/// Makes a NetCDF file, in place of any that has its name. Everything is defined before anything is written.
/// Failures throw RunError.
class NetcdfWriter {
 public:
  /// NetCDF-4, or the classic format with 64-bit sizes (CDF-5), whose variables are not filled beforehand.
  enum class Format { Hdf5, Classic };

  /// `shownName` is what messages call it.
  NetcdfWriter(const std::filesystem::path& path, Format format, std::string shownName);
  NetcdfWriter(const NetcdfWriter&) = delete;
  NetcdfWriter& operator=(const NetcdfWriter&) = delete;
  ~NetcdfWriter();

  static constexpr std::size_t kUnlimited = 0;
  static constexpr int kFile = -1;  ///< In place of a variable, for a global attribute.

  void addDimension(const std::string& name, std::size_t length);
  /// Returns its number.
  int addVariable(const std::string& name, NetcdfType type, const std::vector<std::string>& dimensions,
                  const std::vector<std::size_t>& chunk = {});
  /// Empty text sets nothing.
  void setText(int variable, const std::string& name, const std::string& text);
  /// As a string of NetCDF-4, rather than as characters.
  void setString(int variable, const std::string& name, const std::string& text);
  void setNumbers(int variable, const std::string& name, NetcdfType type, const std::vector<double>& values);

  /// T is char, float or double, and is converted to the variable's type.
  template <class T>
  void write(int variable, const Slab& slab, const T* values);

  /// Hands all that has been written to the system.
  void flush();
  void close();

 private:
  void check(int status) const;
  void endDefinitions();

  std::string shownName_;
  int id_ = -1;
  bool isDefining_ = true;
};

}  // namespace isobar::engine
