#include "app/worker/host_files.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include "engine/core/error.h"

namespace isobar::app {

namespace fs = std::filesystem;

HostFiles::HostFiles() {
  std::random_device random;
  const char* scratch = std::getenv("TMPDIR");
  mirror_ = fmt::format("{}/isobar-{:08x}{:08x}", scratch && *scratch ? scratch : "/tmp", random(), random());
}

void HostFiles::removeMirror() const {
  std::error_code ignored;
  if (hasMirror_) fs::remove_all(mirror_, ignored);
}

void HostFiles::put(const wire::FilePart& part) {
  hasMirror_ = hasMirror_ || mkdir(mirror_.c_str(), 0700) == 0;
  const fs::path path = mirror_ / ("/" / fs::path(part.path())).lexically_normal().relative_path();
  std::ofstream file;
  if (std::error_code ignored; hasMirror_) {
    create_directories(path.parent_path(), ignored);
    file.open(path, std::ios::binary | (part.offset() == 0 ? std::ios::trunc : std::ios::app));
  }
  if (!(file << part.bytes() << std::flush))
    throw engine::InputError(
        fmt::format("{} could not be kept on the host, in {}: {}.", part.path(), mirror_, std::strerror(errno)));
}

wire::FilePart HostFiles::get(const wire::FilePart& wanted) {
  wire::FilePart part = wanted;
  std::error_code error;
  part.set_size(fs::file_size(wanted.path(), error));
  if (!error) {
    part.mutable_bytes()->resize(
        std::min<std::uint64_t>(1 << 20, part.size() - std::min(part.size(), wanted.offset())));
    std::ifstream file(wanted.path(), std::ios::binary);
    if (!file.seekg(static_cast<std::streamoff>(wanted.offset()))
             .read(part.mutable_bytes()->data(), std::ssize(part.bytes())))
      error.assign(errno, std::generic_category());
  }
  if (error) part.set_refusal(fmt::format("{} cannot be read on the host: {}.", wanted.path(), error.message()));
  return part;
}

wire::Folder HostFiles::list(const std::string& path) {
  wire::Folder folder;
  std::error_code error;
  const fs::path whole = fs::canonical(path.empty() ? "." : path, error);
  folder.set_path(error ? path : whole.string());
  std::set<fs::directory_entry> entries;
  if (!error) entries.insert(fs::directory_iterator(whole, error), {});
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename();
    std::error_code ignored;
    if (!name.starts_with('.')) entry.is_directory(ignored) ? folder.add_folders(name) : folder.add_files(name);
  }
  if (error) folder.set_refusal(fmt::format("{} cannot be listed: {}.", path, error.message()));
  return folder;
}

}  // namespace isobar::app
