#include "engine/core/user_files.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace isobar::engine {

std::string readFile(const std::filesystem::path& path, std::size_t mostBytes) {
  const auto unreadable = [&](const std::string& why) {
    return InputError(fmt::format("{} cannot be read: {}.", path.string(), why));
  };
  std::error_code error;
  const std::uintmax_t size = file_size(path, error);
  if (error) throw unreadable(error.message());
  if (size > mostBytes) throw unreadable(fmt::format("it is larger than {} bytes", mostBytes));
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw unreadable(std::strerror(errno));
  return bytes;
}

InputError otherFormat(const std::string& file, const std::string& found, int known) {
  return InputError(
      fmt::format("{} has format version {}, and this Isobar reads {}; update Isobar.", file, found, known));
}

Fingerprint& Fingerprint::add(std::string_view bytes) {
  std::uint64_t hash = hash_;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  hash_ = hash;
  return *this;
}

std::string Fingerprint::text() const { return fmt::format("{:016x}", hash_); }

std::filesystem::path shelfFile(Shelf shelf, const std::string& folder, const std::string& key) {
  const char* chosen = std::getenv(shelf == Shelf::Data ? "XDG_DATA_HOME" : "XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  const std::filesystem::path base =
      chosen && *chosen ? chosen
                        : std::filesystem::path(home ? home : ".") / (shelf == Shelf::Data ? ".local/share" : ".cache");
  std::error_code ignored;  // Whoever then writes there reports it.
  create_directories(base / "isobar" / folder, ignored);
  return base / "isobar" / folder / fingerprint(key);
}

}  // namespace isobar::engine
