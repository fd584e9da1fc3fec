#pragma once

// The framing that pipes and captures share, in both directions:
//
//   stream  = "ISOBAR" version:u16 frame*
//   frame   = size:u32 ~size:u32 zstd(message)
//
// Numbers are little-endian. Each zstd frame carries its content size and checksum, and the complement guards the
// size, so damage anywhere is told apart from a stream that merely stops.

#include <cstdint>
#include <string>
#include <string_view>

namespace google::protobuf {
class MessageLite;
}

namespace isobar::profiler {

inline constexpr std::uint16_t kStreamVersion = 1;
/// Goes up whenever a window could no longer drive the workers before it.
inline constexpr int kProtocol = 1;

std::string streamHeader();

std::string encodeFrame(const google::protobuf::MessageLite& message);

/// Turns bytes, arriving in pieces of any size, back into messages.
class FrameDecoder {
 public:
  void feed(std::string_view bytes);

  /// Fills `message` from the next whole frame, or returns false when more bytes are needed. Throws InputError for
  /// a wrong header or a damaged frame, with a predicate to follow the stream's name: "is damaged at byte 812".
  bool next(google::protobuf::MessageLite& message);

  /// Where in the stream the next frame starts; 0 until the header is whole.
  std::uint64_t offset() const { return offset_; }

 private:
  bool readHeader();
  void consume(std::size_t bytes);

  std::string pending_;
  std::size_t used_ = 0;
  std::uint64_t offset_ = 0;
};

}  // namespace isobar::profiler
