#pragma once

#include <filesystem>
#include <string_view>

namespace isobar::engine {

enum class Overwrite { Refuse, Allow };

/// A file that appears under its final name only when `publish` is called. Until then it has a temporary name in
/// the same folder, and is removed if dropped. Writes are unbuffered, and may go on after publishing.
class OutputFile {
 public:
  /// Throws InputError when the file exists and may not be replaced, or cannot be created.
  OutputFile(std::filesystem::path path, Overwrite overwrite);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Throws RunError, on a full disk for one.
  void write(std::string_view bytes);
  void publish();

  /// For a library that writes the file itself, until it is published.
  const std::filesystem::path& temporaryPath() const { return temporary_; }
  /// Takes the disk space for the file to grow by so much, without changing it. Throws RunError if there is none.
  void reserve(std::size_t bytes);
  /// Waits until what has been written is on the disk.
  void sync();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

/// Throws what making an OutputFile would, so that a long job can be refused before it starts.
inline void requireWritable(const std::filesystem::path& path, Overwrite overwrite) {
  const OutputFile trial(path, overwrite);
}

inline void writeFile(const std::filesystem::path& path, std::string_view bytes, Overwrite overwrite) {
  OutputFile file(path, overwrite);
  file.write(bytes);
  file.publish();
}

/// Writes every byte to a descriptor. Returns false, with errno set, on failure.
bool writeAll(int descriptor, std::string_view bytes);

}  // namespace isobar::engine
