#include "tests/profiler/formats/made_traces.h"

namespace isobar::tests {
namespace {

TEST_F(Traces, NsightsExportIsReadWithWhateverTablesAndColumnsItHas) {
  const std::vector<std::string> events = read({database("a", kNsightTables)});
  EXPECT_THAT(events, testing::ElementsAre(
                          "Process 5/NVTX, Thread 6: step 0+40", "Process 5/CUDA, Thread 6: cudaLaunchKernel 10+10",
                          "Process 5/MPI, Thread 6: MPI_Send 21+1", "GPU 2: Used/Stream 7: scale 30+70",
                          "Process 5/NVTX, Thread 6: f? 45+0", "Process 5/NVTX, Thread 6: open 50+50"));
  EXPECT_EQ(recording.run().device().architecture(), "7.5");
  EXPECT_THAT(recording.remarks(),
              testing::ElementsAre(testing::HasSubstr("never end (1)"), "Not shown: thread switches (2)."));
  EXPECT_EQ(readText(printedBy("gzip <a")), events);
  EXPECT_THAT(read({database("empty", "CREATE TABLE StringIds(id, value)")}), testing::IsEmpty());
  expectRefusal(readFile(database("other", "CREATE TABLE people(name)")), "is an SQLite database, but not from");
}

TEST_F(Traces, AViewInADatabaseIsNeverRun) {
  EXPECT_THAT(read({database("a", R"(CREATE TABLE StringIds(id, value);
      CREATE VIEW CUPTI_ACTIVITY_KIND_KERNEL AS WITH RECURSIVE n(start) AS (SELECT 1 UNION ALL SELECT start FROM n) SELECT start, start AS end FROM n)")}),
              testing::IsEmpty());
}

TEST_F(Traces, ACutOffDatabaseGivesOnlyTrueRows) {
  const std::string whole = readFile(database("a", std::string(kNsightTables) + R"(
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 999)
      INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL SELECT 100 * i + 30, 100 * i + 100, 0, 7, 0, 83886080, 1, 4, 1, 1, 128, 1, 1, 32 FROM n)"));
  std::uint64_t before = 0;
  for (std::size_t size = whole.size() / 2; size < whole.size(); size += 197) {
    readText(whole.substr(0, size));
    const profiler::Tally kernels = recording.totals().ofKind(wire::EventType::KERNEL);
    ASSERT_EQ(end, profiler::CaptureEnd::CutOff);
    ASSERT_EQ(kernels.totalNs, 70 * kernels.count) << size;
    ASSERT_LE(recording.kernels().size(), 1);
    ASSERT_GE(kernels.count, std::exchange(before, kernels.count));
  }
  EXPECT_GT(before, 900);
}

TEST_F(Traces, NvprofsProfileIsReadPlainOrFromAVisualProfilerSession) {
  const std::vector<std::string> events = read({database("a", kNvprofTables)});
  EXPECT_THAT(events, testing::ElementsAre("Process 5/NVTX, Thread 6: phase 0+19", "GPU 0/Stream 7: scale 7+3",
                                           "GPU 0/Stream 7: Copy to device (pageable) 11+4"));
  EXPECT_EQ(recording.totals().recordsLost(), 1);
  const std::string first = printedBy("gzip <a | head -c 100 | base64");
  const std::string rest = printedBy("gzip <a | tail -c +101 | base64");
  const std::string opening = "<?xml version='1.0'?>\n<session><timeline/><pdm>\n<split>";
  EXPECT_EQ(readText(opening + first + "</split><split><![CDATA[" + rest + "]]></split></pdm></session>"), events);
  EXPECT_EQ(recording.run().title(), "Visual Profiler");
  expectRefusal(opening + "@@</split></pdm></session>", "has a profile that is not base64, by line 3");
  expectRefusal(opening + first + "</pdm>", "has malformed XML at line 5");
  expectRefusal("<html/>", "is XML, but no Visual Profiler session");
}

}  // namespace
}  // namespace isobar::tests
