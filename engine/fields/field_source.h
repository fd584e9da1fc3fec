#pragma once

#include <memory>

#include "engine/fields/grid.h"
#include "engine/fields/time_axis.h"
#include "engine/workload/workload.h"

namespace isobar::engine::fields {

/// What is known of some files before any of their fields is read.
struct Contents {
  std::string title;
  std::shared_ptr<const Grid> grid;
  std::vector<FieldInfo> fields;     ///< At least one; the first is the best to show.
  TimeAxis times;                    ///< Ascending; empty if nothing changes.
  std::vector<std::string> remarks;  ///< Sentences on what was left out or assumed.

  std::size_t timeCount() const { return std::max<std::size_t>(1, times.seconds.size()); }
};

/// Some levels of one field at one time.
struct Selection {
  int field = 0;
  std::size_t time = 0;
  std::size_t firstLevel = 0;
  std::size_t levels = 1;
  std::optional<std::size_t> place;  ///< One cell or corner, rather than all.
};

/// Fields on one mesh and one time axis, read when they are asked for.
class FieldSource {
 public:
  virtual ~FieldSource() = default;

  const Contents& contents() const { return contents_; }
  /// Each level in turn, with NaN where there is no value. Throws InputError if a file has become unreadable.
  virtual std::vector<double> read(const Selection& selection) = 0;

 protected:
  Contents contents_;
};

/// Each is a file or a folder.
struct FieldFiles {
  std::vector<std::string> files;
  std::vector<std::string> grid;   ///< Where to look for the mesh, if not in `files`.
  std::vector<std::string> minus;  ///< Subtracted from `files`.
};

/// Reads the mesh and each file's header. Throws MissingGridError if there is no mesh, and otherwise InputError.
std::unique_ptr<FieldSource> openFields(const FieldFiles& paths);

struct FieldRange {
  double least = NAN;  ///< NaN if every value is missing.
  double most = NAN;
};

/// Of each field, over all times and levels, in bounded memory. `onTime` is told of each time as it is begun.
std::vector<FieldRange> rangesOf(FieldSource& source, const std::function<void(std::size_t)>& onTime = {});

}  // namespace isobar::engine::fields
