#include "engine/core/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <tuple>

#include "engine/core/clock.h"
#include "engine/core/error.h"

namespace isobar::engine {
namespace {

std::string cannotWrite(const std::filesystem::path& path) {
  return fmt::format("Cannot write {}: {}.", path.string(), std::strerror(errno));
}

}  // namespace

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

OutputFile::OutputFile(std::filesystem::path path, Overwrite overwrite) : path_(std::move(path)) {
  std::error_code absent;
  const auto status = std::filesystem::status(path_, absent);
  if (exists(status)) {
    if (!is_regular_file(status)) throw InputError(fmt::format("{} is not an ordinary file.", path_.string()));
    if (overwrite == Overwrite::Refuse) {
      throw InputError(fmt::format("{} already exists; add --force to replace it.", path_.string()));
    }
    path_ = canonical(path_);  // Replace what a link points to, not the link.
  }
  temporary_ = path_.parent_path() / fmt::format(".isobar-{}-{}.part", getpid(), nowNs());
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw InputError(cannotWrite(path_));
  // A private file stays private.
  if (exists(status)) fchmod(descriptor_, (static_cast<mode_t>(status.permissions()) & 0777) | 0600);
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (!writeAll(descriptor_, bytes)) throw RunError(cannotWrite(path_));
}

void OutputFile::reserve(std::size_t bytes) {
  const off_t size = lseek(descriptor_, 0, SEEK_END);
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  errno = EFBIG;
  if (size + bytes <= limit.rlim_cur
      && fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, size, static_cast<off_t>(bytes)) == 0)
    return;
  // Network file systems often cannot reserve, and can only say what is free now.
  if (struct statvfs disk{}; errno == EOPNOTSUPP && fstatvfs(descriptor_, &disk) == 0) {
    if (disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= bytes) return;
    errno = ENOSPC;
  }
  const std::string sentence = cannotWrite(path_);
  std::ignore = ftruncate(descriptor_, size);  // Gives back whatever part was taken.
  throw RunError(sentence);
}

void OutputFile::sync() {
  if (fsync(descriptor_) != 0) throw RunError(cannotWrite(path_));
}

void OutputFile::publish() {
  if (temporary_.empty()) return;
  sync();
  if (rename(temporary_.c_str(), path_.c_str()) != 0) throw RunError(cannotWrite(path_));
  temporary_.clear();
}

}  // namespace isobar::engine
