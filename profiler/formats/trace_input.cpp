#include "profiler/formats/trace_input.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "engine/core/error.h"
#include "engine/core/output_file.h"

namespace isobar::profiler {
namespace {

constexpr std::size_t kPieceBytes = 1 << 20;

[[noreturn]] void refuseSize() { throw engine::InputError("is over the limit of 32 GiB, unpacked"); }

}  // namespace

TraceInput::TraceInput(const std::filesystem::path& path) : path_(path), file_(nullptr, gzclose) {
  std::error_code error;
  fileBytes_ = file_size(path, error);
  if (error) throw engine::InputError("cannot be read: " + error.message());
  if (fileBytes_ > kMostBytes) refuseSize();
  file_.reset(gzopen(path.c_str(), "rbe"));
  if (!file_) throw engine::InputError(fmt::format("cannot be read: {}", std::strerror(errno)));
  gzbuffer(file_.get(), 1 << 16);
}

bool TraceInput::append(std::string& text, std::size_t bytes) {
  const std::size_t before = text.size();
  text.resize(before + bytes);
  const int count = gzread(file_.get(), &text[before], bytes);
  text.resize(before + std::max(count, 0));
  int code = Z_OK;
  gzerror(file_.get(), &code);
  if (code == Z_ERRNO) throw engine::InputError(fmt::format("cannot be read: {}", std::strerror(errno)));
  isCutOff_ = isCutOff_ || code == Z_BUF_ERROR;
  if (code != Z_OK && code != Z_BUF_ERROR)
    throw engine::InputError(fmt::format("has damaged gzip data before byte {}", gzoffset(file_.get())));
  if ((bytesRead_ += count) > kMostBytes) refuseSize();
  return count > 0;
}

void TraceInput::copyTo(const std::filesystem::path& path, const Progress& progress) {
  engine::OutputFile copy(path, engine::Overwrite::Allow);
  for (std::string piece; append(piece, kPieceBytes); piece.clear()) {
    copy.write(piece);
    progress(fraction());
  }
  copy.publish();
}

bool TraceInput::isPacked() const { return gzdirect(file_.get()) == 0; }

double TraceInput::fraction() const {
  return static_cast<double>(gzoffset(file_.get())) / static_cast<double>(std::max<std::uint64_t>(fileBytes_, 1));
}

std::string TraceInput::placeOf(std::uint64_t offset) const {
  TraceInput again(path_);
  std::uint64_t line = 1;
  for (std::string piece; again.bytesRead_ < offset
                          && again.append(piece, std::min<std::uint64_t>(kPieceBytes, offset - again.bytesRead_));
       piece.clear())
    line += std::ranges::count(piece, '\n');
  return fmt::format("line {} (byte {})", line, offset);
}

}  // namespace isobar::profiler
