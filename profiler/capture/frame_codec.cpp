#include "profiler/capture/frame_codec.h"

#include <fmt/core.h>
#include <google/protobuf/message_lite.h>
#include <zstd.h>

#include <bit>
#include <cstring>
#include <memory>

#include "engine/core/error.h"

namespace isobar::profiler {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "ISOBAR";
constexpr std::size_t kPrefixBytes = 8;                              // Of the stream, and of each frame.
constexpr std::size_t kLargestMessage = (std::size_t{1} << 31) - 1;  // Protocol Buffers' own limit.

template <class Number>
Number numberAt(const char* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

}  // namespace

std::string streamHeader() {
  return std::string(kMagic).append(reinterpret_cast<const char*>(&kStreamVersion), sizeof kStreamVersion);
}

std::string encodeFrame(const google::protobuf::MessageLite& message) {
  if (message.ByteSizeLong() > kLargestMessage) throw engine::RunError("A record is over the stream's 2 GiB limit.");
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);

  const std::string plain = message.SerializeAsString();
  std::string frame(kPrefixBytes + ZSTD_compressBound(plain.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), &frame[kPrefixBytes], frame.size() - kPrefixBytes, plain.data(), plain.size());
  if (ZSTD_isError(size)) throw engine::RunError(fmt::format("Compression failed: {}.", ZSTD_getErrorName(size)));
  const std::uint32_t prefix[] = {static_cast<std::uint32_t>(size), ~static_cast<std::uint32_t>(size)};
  std::memcpy(frame.data(), prefix, kPrefixBytes);
  frame.resize(kPrefixBytes + size);
  return frame;
}

void FrameDecoder::feed(std::string_view bytes) {
  pending_.erase(0, used_).append(bytes);
  used_ = 0;
}

void FrameDecoder::consume(std::size_t bytes) {
  used_ += bytes;
  offset_ += bytes;
}

bool FrameDecoder::readHeader() {
  if (!kMagic.starts_with(std::string_view(pending_).substr(0, kMagic.size()))) {
    throw engine::InputError("is not in Isobar's format");
  }
  if (pending_.size() < kPrefixBytes) return false;
  if (const auto version = numberAt<std::uint16_t>(&pending_[kMagic.size()]); version != kStreamVersion) {
    throw engine::InputError(fmt::format("has format version {}, and this Isobar reads {}", version, kStreamVersion));
  }
  consume(kPrefixBytes);
  return true;
}

bool FrameDecoder::next(google::protobuf::MessageLite& message) {
  if (offset_ == 0 && !readHeader()) return false;
  const std::string_view rest = std::string_view(pending_).substr(used_);
  if (rest.size() < kPrefixBytes) return false;
  const auto damaged = [&] { return engine::InputError(fmt::format("is damaged at byte {}", offset_)); };
  const auto size = numberAt<std::uint32_t>(rest.data());
  if (numberAt<std::uint32_t>(rest.data() + 4) != ~size) throw damaged();
  if (rest.size() - kPrefixBytes < size) return false;

  const char* packed = rest.data() + kPrefixBytes;
  const unsigned long long plainSize = ZSTD_getFrameContentSize(packed, size);
  if (plainSize > kLargestMessage) throw damaged();
  const auto plain = std::make_unique_for_overwrite<char[]>(plainSize);
  if (ZSTD_decompress(plain.get(), plainSize, packed, size) != plainSize) throw damaged();
  if (!message.ParseFromArray(plain.get(), static_cast<int>(plainSize))) throw damaged();
  consume(kPrefixBytes + size);
  return true;
}

}  // namespace isobar::profiler
