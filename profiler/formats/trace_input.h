#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

struct gzFile_s;

namespace isobar::profiler {

/// Told how much of a job is done, from 0 to 1. It throws Cancelled to stop the job.
using Progress = std::function<void(double)>;
struct Cancelled {};

/// The bytes of a file, unpacked if it is gzip. Errors are InputErrors with a predicate, to follow the file's name.
class TraceInput {
 public:
  static constexpr std::uint64_t kMostBytes = std::uint64_t{32} << 30;

  explicit TraceInput(const std::filesystem::path& path);

  /// Adds up to `bytes` to the end of `text`. Returns false when there are no more.
  bool append(std::string& text, std::size_t bytes);
  /// Writes the rest to another file.
  void copyTo(const std::filesystem::path& path, const Progress& progress);

  bool isPacked() const;
  /// The gzip stream stopped short.
  bool isCutOff() const { return isCutOff_; }
  double fraction() const;
  /// "line 12 (byte 3456)". It reads the file again up to there.
  std::string placeOf(std::uint64_t offset) const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::uint64_t fileBytes_ = 0;
  std::uint64_t bytesRead_ = 0;
  bool isCutOff_ = false;
};

}  // namespace isobar::profiler
