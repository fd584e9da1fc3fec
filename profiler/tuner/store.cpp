#include "profiler/tuner/store.h"

#include <fmt/core.h>

#include <fstream>

#include "engine/core/error.h"
#include "engine/core/output_file.h"
#include "engine/core/user_files.h"
#include "profiler/capture/frame_codec.h"

namespace isobar::profiler {
namespace {

constexpr std::string_view kHeading = "# Isobar's tuned shapes, version ";

std::filesystem::path winnersFile(const std::string& key) {
  return engine::shelfFile(engine::Shelf::Data, "tuned", key) += ".txt";
}

/// Times from another version's code are no use, so the version is part of the key.
std::filesystem::path journalFile(const std::string& key) {
  return engine::shelfFile(engine::Shelf::Cache, "searches", key + ISOBAR_VERSION);
}

}  // namespace

TuningStore::TuningStore(const engine::Device& device, const std::string& sizeKey)
    : key_(fmt::format("{}; {}, {} x {}", sizeKey, device.name, backendName(device.backend), device.units)) {}

TunedShapes TuningStore::load() const {
  TunedShapes shapes;
  std::ifstream file(winnersFile(key_));
  for (std::string line; std::getline(file, line);) {
    std::erase(line, '\r');
    if (const std::size_t at = line.find(kHeading); at != std::string::npos) {
      const int version = std::atoi(&line[at + kHeading.size()]);
      if (version > 1) throw engine::otherFormat(winnersFile(key_).string(), std::to_string(version), 1);
    }
    const std::size_t equals = line.find('=');
    if (line.starts_with('#') || equals == std::string::npos) continue;
    try {
      shapes.emplace(line.substr(0, equals), engine::parseShape(line.substr(equals + 1)));
    } catch (const engine::InputError&) {
      continue;
    }
  }
  return shapes;
}

void TuningStore::save(const TunedShapes& shapes) const {
  if (shapes.empty()) {
    const std::filesystem::path path = winnersFile(key_);
    if (std::error_code error; exists(path, error) && !remove(path, error))
      throw engine::InputError(fmt::format("Cannot remove {}: {}.", path.string(), error.message()));
    return;
  }
  engine::OutputFile file(winnersFile(key_), engine::Overwrite::Allow);
  file.write(fmt::format("{}1: {}\n", kHeading, key_));
  for (const auto& [kernel, shape] : shapes) file.write(fmt::format("{}={}\n", kernel, shapeText(shape)));
  file.publish();
}

std::vector<wire::Trial> TuningStore::readJournal() const {
  std::vector<wire::Trial> trials;
  try {
    FrameDecoder decoder;
    decoder.feed(streamHeader() + engine::readFile(journalFile(key_), std::size_t{1} << 30));
    for (wire::Trial trial; decoder.next(trial);) trials.push_back(trial);
  } catch (const engine::InputError&) {
    return trials;  // There is none, or its end is damaged; the search only does a little more.
  }
  return trials;
}

void TuningStore::appendToJournal(const wire::Trial& trial) const {
  std::ofstream(journalFile(key_), std::ios::binary | std::ios::app) << encodeFrame(trial);
}

void TuningStore::clearJournal() const {
  std::error_code absent;
  remove(journalFile(key_), absent);
}

}  // namespace isobar::profiler
