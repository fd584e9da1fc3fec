#pragma once

// A capture is the record stream in a file. A whole one ends with an Index record and then that record's offset
// as a u64, so a reader can find any record from the end.

#include <filesystem>
#include <functional>

#include "engine/core/output_file.h"
#include "profiler/capture/frame_packing.h"

namespace isobar::profiler {

class CaptureWriter {
 public:
  /// Packed frames of the sphere take about a sixth of the room, and are rounded.
  enum class Frames { Exact, Packed };

  /// Throws InputError when the file exists and may not be replaced, or cannot be created.
  CaptureWriter(const std::filesystem::path& path, engine::Overwrite overwrite, Frames frames = Frames::Exact);

  void write(const wire::Record& record);

  /// Gives the file its final name now. It is valid after every record, so a run that is killed leaves a capture.
  void publish() { file_.publish(); }

  /// Writes the index and publishes.
  void finish();

 private:
  void append(std::string_view bytes);
  void put(const wire::Record& record);

  Frames frames_;
  wire::RunInfo run_;
  FramePacking packing_;
  engine::OutputFile file_;
  wire::Record index_;
  std::uint64_t size_ = 0;
  std::uint64_t lastOffset_ = 0;
};

enum class CaptureEnd { Whole, CutOff, Cancelled };

/// Receives each record, and the fraction of the file read so far. It returns false to cancel, and may throw
/// InputError with a predicate, such as "has an event on a track that it never declared".
using RecordVisitor = std::function<bool(wire::Record&& record, double fraction)>;

/// Reads every whole record but the index. Throws InputError, as one sentence that names the file, when it cannot
/// be read, is not a capture or is damaged.
CaptureEnd readCapture(const std::filesystem::path& path, const RecordVisitor& visit);
/// The same, but its errors are predicates.
CaptureEnd readRecords(const std::filesystem::path& path, const RecordVisitor& visit);

}  // namespace isobar::profiler
