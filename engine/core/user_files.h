#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "engine/core/error.h"

namespace isobar::engine {

/// A whole file. Throws InputError, naming it, if it cannot be read or is larger than `mostBytes`.
std::string readFile(const std::filesystem::path& path, std::size_t mostBytes = std::size_t{16} << 20);

/// The refusal of a file that a later version has written.
InputError otherFormat(const std::string& file, const std::string& found, int known);

/// Where Isobar keeps the file for a key, under the user's XDG data or cache folder. Its folder is made if need be.
enum class Shelf { Data, Cache };
std::filesystem::path shelfFile(Shelf shelf, const std::string& folder, const std::string& key);

/// Sixteen hexadecimal digits that are the same in every build.
class Fingerprint {
 public:
  Fingerprint& add(std::string_view bytes);
  std::string text() const;

 private:
  std::uint64_t hash_ = 0xcbf29ce484222325;  // FNV-1a
};

inline std::string fingerprint(std::string_view bytes) { return Fingerprint().add(bytes).text(); }

}  // namespace isobar::engine
