#include "profiler/capture/capture_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "engine/core/error.h"
#include "profiler/capture/frame_codec.h"

namespace isobar::profiler {
namespace {

using engine::InputError;

CaptureEnd decodeFile(std::ifstream& file, double fileBytes, const RecordVisitor& visit) {
  FrameDecoder decoder;
  FramePacking packing;
  int count = 0;
  std::string chunk(1 << 20, '\0');
  while (file.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
    decoder.feed({chunk.data(), static_cast<std::size_t>(file.gcount())});
    for (wire::Record record; decoder.next(record); ++count, record.Clear()) {
      if (count == 0 && !record.has_run()) throw InputError("does not begin with the description of a run");
      if (record.has_index()) {
        if (record.index().body_size() != count) throw InputError("is damaged: its index does not match its records");
        return CaptureEnd::Whole;
      }
      if (record.has_packed_frame()) *record.mutable_frame() = packing.unpack(record.packed_frame());
      if (!visit(std::move(record), static_cast<double>(decoder.offset()) / fileBytes)) return CaptureEnd::Cancelled;
    }
  }
  if (file.bad()) throw InputError(fmt::format("cannot be read: {}", std::strerror(errno)));
  if (count == 0) throw InputError(fileBytes == 0 ? "is empty" : "is cut off before its first record");
  return CaptureEnd::CutOff;
}

}  // namespace

CaptureWriter::CaptureWriter(const std::filesystem::path& path, engine::Overwrite overwrite, Frames frames)
    : frames_(frames), file_(path, overwrite) {
  append(streamHeader());
  index_.mutable_index();
}

void CaptureWriter::append(std::string_view bytes) {
  file_.write(bytes);
  size_ += bytes.size();
}

void CaptureWriter::write(const wire::Record& record) {
  wire::Record packed;
  if (frames_ == Frames::Packed && record.has_run()) {
    run_ = record.run();
    run_.set_is_rounded(true);
    *packed.mutable_run() = run_;
  } else if (frames_ == Frames::Packed && record.has_frame()
             && run_.fields(record.frame().field()).shape() == wire::FieldInfo::SPHERE) {
    *packed.mutable_packed_frame() = packing_.pack(record.frame());
  }
  put(packed.body_case() == wire::Record::BODY_NOT_SET ? record : packed);
}

void CaptureWriter::put(const wire::Record& record) {
  index_.mutable_index()->add_offset_delta(size_ - lastOffset_);
  lastOffset_ = size_;
  index_.mutable_index()->add_body(record.body_case());
  append(encodeFrame(record));
}

void CaptureWriter::finish() {
  const std::uint64_t indexOffset = size_;
  append(encodeFrame(index_).append(reinterpret_cast<const char*>(&indexOffset), sizeof indexOffset));
  publish();
}

CaptureEnd readRecords(const std::filesystem::path& path, const RecordVisitor& visit) {
  std::error_code error;
  const std::uintmax_t bytes = file_size(path, error);
  if (error) throw InputError(fmt::format("cannot be read: {}", error.message()));
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(fmt::format("cannot be read: {}", std::strerror(errno)));
  return decodeFile(file, static_cast<double>(bytes), visit);
}

CaptureEnd readCapture(const std::filesystem::path& path, const RecordVisitor& visit) {
  try {
    return readRecords(path, visit);
  } catch (const InputError& predicate) {
    throw InputError(fmt::format("{} {}.", path.string(), predicate.what()));
  }
}

}  // namespace isobar::profiler
