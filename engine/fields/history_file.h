#pragma once

#include "engine/core/output_file.h"
#include "engine/fields/netcdf_writer.h"
#include "engine/workload/workload.h"

namespace isobar::engine::fields {

/// Some fields of a workload at one time, each as Workload::sampleVolume gives it.
struct HistoryRecord {
  double seconds = 0;
  std::vector<std::vector<float>> volumes;  ///< Empty for a constant field after the first record.
};

/// A history in CF/UGRID NetCDF-4. It gets its name with its first record, and is whole on the disk after each.
/// HDF5 does not survive a failed write, so the space for a record is taken before any of it is written.
class HistoryFile {
 public:
  /// `fields` are numbers of facts.fields, which lie on facts.mesh. Throws as OutputFile does.
  HistoryFile(const std::filesystem::path& path, Overwrite overwrite, const WorkloadFacts& facts,
              const std::vector<int>& fields);

  /// Throws RunError, with the file as it was, if the record does not fit.
  void append(const HistoryRecord& record);
  void close();

 private:
  struct Variable {
    int id = 0;
    Slab slab;
    bool hasTime = false;
  };

  void defineField(const WorkloadFacts& facts, int number, const std::string& levels);

  OutputFile output_;
  std::optional<NetcdfWriter> file_;
  int time_ = 0;
  std::vector<Variable> variables_;
  std::size_t records_ = 0;
};

}  // namespace isobar::engine::fields
