// A Visual Profiler session is XML. Each pdm element holds one database, gzipped, as base64 in its split elements.

#include <expat.h>
#include <fmt/core.h>
#include <nettle/base64.h>

#include "engine/core/error.h"
#include "engine/core/output_file.h"
#include "profiler/formats/readers.h"

namespace isobar::profiler {
namespace {

/// Expat's handlers must not throw, so they only gather.
struct Session {
  std::vector<std::string> parts;  // For each database, what has been decoded and not yet written.
  bool isInDatabase = false;
  bool isInSplit = false;
  bool isMalformed = false;
  base64_decode_ctx decoder{};

  static void begin(void* self, const char* name, const char**) {
    auto& session = *static_cast<Session*>(self);
    if (name == std::string_view("pdm")) {
      session.isInDatabase = true;
      session.parts.emplace_back();
    }
    session.isInSplit = session.isInDatabase && name == std::string_view("split");
    if (session.isInSplit && base64_decode_final(&session.decoder) != 0) base64_decode_init(&session.decoder);
  }

  static void end(void* self, const char* name) {
    auto& session = *static_cast<Session*>(self);
    session.isInSplit = false;
    if (name == std::string_view("pdm")) session.isInDatabase = false;
  }

  static void text(void* self, const char* letters, int count) {
    auto& session = *static_cast<Session*>(self);
    if (!session.isInSplit) return;
    std::string& bytes = session.parts.back();
    const std::size_t before = bytes.size();
    std::size_t decoded = 0;
    bytes.resize(before + BASE64_DECODE_LENGTH(count));
    if (base64_decode_update(&session.decoder, &decoded, reinterpret_cast<std::uint8_t*>(&bytes[before]), count,
                             letters)
        == 0)
      session.isMalformed = true;
    bytes.resize(before + decoded);
  }
};

}  // namespace

std::vector<std::filesystem::path> unpackSession(const std::filesystem::path& path, const std::filesystem::path& folder,
                                                 const Progress& progress) {
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr), XML_ParserFree);
  Session session;
  base64_decode_init(&session.decoder);
  XML_SetUserData(parser.get(), &session);
  XML_SetElementHandler(parser.get(), Session::begin, Session::end);
  XML_SetCharacterDataHandler(parser.get(), Session::text);
  TraceInput input(path);
  std::map<std::size_t, engine::OutputFile> files;
  std::vector<std::filesystem::path> paths;
  for (std::string piece; input.append(piece, 1 << 20); piece.clear()) {
    const bool isWellFormed = XML_Parse(parser.get(), piece.data(), static_cast<int>(piece.size()), 0) == XML_STATUS_OK;
    const XML_Size line = XML_GetCurrentLineNumber(parser.get());
    if (!isWellFormed)
      throw engine::InputError(
          fmt::format("has malformed XML at line {}: {}", line, XML_ErrorString(XML_GetErrorCode(parser.get()))));
    if (session.isMalformed)
      throw engine::InputError(fmt::format("has a profile that is not base64, by line {}", line));
    for (std::size_t part = 0; part < session.parts.size(); ++part) {
      if (session.parts[part].empty()) continue;
      if (!files.contains(part)) {
        paths.push_back(folder / fmt::format("{}.gz", part));
        files.try_emplace(part, paths.back(), engine::Overwrite::Refuse).first->second.publish();
      }
      files.at(part).write(std::exchange(session.parts[part], {}));
    }
    progress(input.fraction());
  }
  if (paths.empty()) throw engine::InputError("is XML, but no Visual Profiler session with a profile in it");
  return paths;
}

}  // namespace isobar::profiler
