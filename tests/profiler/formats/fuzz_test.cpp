// Seeded damage to a file of each format. It must open or be refused, and whatever opens must be safe to use. Under the
// sanitizers, ISOBAR_FUZZ_ROUNDS makes it a long run.

#include <random>

#include "profiler/advice/advice.h"
#include "profiler/capture/frame_codec.h"
#include "profiler/formats/exports.h"
#include "tests/profiler/formats/made_traces.h"

namespace isobar::tests {
namespace {

class Fuzz : public Traces {
 protected:
  std::string damaged(std::string bytes, bool keepsSize = false) {
    static const std::vector<std::string> kPieces{"-",    "99999999999999999",
                                                  "1e18", "2147483648",
                                                  "\"",   "\\",
                                                  "{",    "}",
                                                  "[",    "]",
                                                  ",",    "null",
                                                  "0",    "\xff\xff\xff\xff\xff\xff\xff\x7f",
                                                  "\x80"};
    for (auto edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
      std::size_t at = random() % bytes.size();
      while (keepsSize && bytes[at] == 0) at = random() % bytes.size();  // Most of a database's pages are empty.
      const std::string piece =
          random() % 3 == 0 ? bytes.substr(random() % bytes.size(), random() % 30) : kPieces[random() % kPieces.size()];
      const auto choice = random() % 3;
      if (choice == 0) bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
      if (choice > 0) bytes.replace(at, keepsSize ? piece.size() : choice == 1 ? 0 : random() % 9, piece);
    }
    return bytes;
  }

  void run(const std::function<std::string()>& make) {
    const char* given = std::getenv("ISOBAR_FUZZ_ROUNDS");
    const int rounds = given ? std::atoi(given) : 400;
    int opened = 0;
    for (int round = 0; round < rounds; ++round) {
      try {
        readText(make());
        ++opened;
        for (const wire::KernelInfo& kernel : recording.kernels()) adviseOnKernel(recording, kernel);
        exportTrace(recording, folder / std::array{"a.html", "a.json", "a.csv"}[round % 3], engine::Overwrite::Allow);
      } catch (const engine::InputError& error) {
        ASSERT_THAT(error.what(), testing::StartsWith((folder / "trace").string())) << round;
      }
    }
    EXPECT_GT(opened, 0);
    EXPECT_LT(opened, rounds);
  }

  std::mt19937 random{5};
};

TEST_F(Fuzz, ChromeJson) {
  run([&] { return damaged(kKineto); });
}

TEST_F(Fuzz, RocprofJson) {
  run([&] { return damaged(kRocprof); });
}

TEST_F(Fuzz, Databases) {
  const std::array files{readFile(database("a", kNsightTables)), readFile(database("b", kNvprofTables))};
  run([&] { return damaged(files[random() % 2], true); });
}

TEST_F(Fuzz, VisualProfilerSessions) {
  database("a", kNvprofTables);
  const std::string session =
      "<?xml version='1.0'?><session name='a long name, which may be damaged freely'><pdm><split>"
      + printedBy("gzip <a | base64") + "</split></pdm></session>";
  run([&] { return damaged(session); });
}

/// A checksum stops nearly all damage to a file, so here the records are damaged before they get theirs.
TEST_F(Fuzz, Captures) {
  std::vector<std::string> records;
  profiler::readTraces(std::array{file("a", kKineto)}, [&](wire::Record&& record, double) {
    if (record.ByteSizeLong() > 0) records.push_back(record.SerializeAsString());
    return true;
  });
  run([&] {
    std::string capture = profiler::streamHeader();
    const std::size_t victim = random() % records.size();
    for (std::size_t index = 0; index < records.size(); ++index) {
      wire::Record record;
      const google::protobuf::LogSilencer quiet;
      while (!record.ParseFromString(index == victim ? damaged(records[index], true) : records[index])) continue;
      capture += profiler::encodeFrame(record);
    }
    return random() % 10 == 0 ? damaged(capture) : capture;
  });
}

}  // namespace
}  // namespace isobar::tests
