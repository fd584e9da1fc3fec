#pragma once

#include "engine/core/output_file.h"
#include "engine/fields/netcdf_writer.h"
#include "engine/workload/workload.h"

namespace isobar::engine::fields {

/// A history in CF/UGRID NetCDF-4. It gets its name with its first record, and is whole on the disk after each.
/// HDF5 does not survive a failed write, so the space for a record is taken before any of it is written.
class HistoryFile {
 public:
  /// `fields` are numbers of facts.fields, which lie on facts.mesh. Throws as OutputFile does.
  HistoryFile(const std::filesystem::path& path, Overwrite overwrite, const WorkloadFacts& facts,
              const std::vector<int>& fields);

  /// Gives a level of the nth of the fields. What it returns must last until it is called again.
  using SliceOf = std::function<const float*(std::size_t field, std::size_t level)>;

  /// A constant field is asked for only once. Throws RunError, with the file as it was, if the record does not fit.
  void append(double seconds, const SliceOf& sliceOf);
  void close();

 private:
  struct Variable {
    int id = 0;
    Slab slab;  // Of one slice.
    bool hasTime = false;
    std::size_t levels = 1;
  };

  void defineField(const WorkloadFacts& facts, int number, const std::string& levels);

  OutputFile output_;
  std::optional<NetcdfWriter> file_;
  int time_ = 0;
  std::vector<Variable> variables_;
  std::size_t records_ = 0;
};

}  // namespace isobar::engine::fields
