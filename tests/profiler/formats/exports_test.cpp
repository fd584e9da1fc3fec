#include "profiler/formats/exports.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>

#include "profiler/advice/advice.h"
#include "profiler/compare/times.h"
#include "tests/profiler/formats/made_traces.h"

namespace isobar::tests {
namespace {

struct Sample {
  const char* name;
  std::uint64_t kernels;
  std::uint64_t kernelNs;
  std::uint64_t copies;
};

TEST_F(Traces, RealFilesGiveTheirKnownAnswersAndAgainAfterExport) {
  const std::filesystem::path samples = ISOBAR_SAMPLE_TRACES;
  if (!exists(samples)) GTEST_SKIP() << "The public sample traces are not here.";
  for (const Sample& sample : {Sample{"kineto-alexnet.json.gz", 79, 10692000, 16},
                               {"kineto-no-kernels.json.gz", 0, 0, 0},
                               {"kineto-2021-resnet50.json.gz", 8868, 594868000, 12},
                               {"kineto-rocm-graph.json.gz", 425, 10674517, 9},
                               {"rocprofv3-results.json.gz", 43915, 4441741378, 0},
                               {"nsys-power-iteration.sqlite", 3689, 1131742684, 89},
                               {"nvprof-tensorflow.nvvp", 25, 1230629, 48}}) {
    const std::size_t events = read({samples / sample.name}).size();
    EXPECT_GT(events, sample.kernels / 2);
    const profiler::Recording first = recording;
    for (const std::string copy : {"", "a.json", "a.json.gz", "a.isobar"}) {
      SCOPED_TRACE(sample.name + (" as " + copy));
      if (!copy.empty()) {
        exportTrace(first, folder / copy, engine::Overwrite::Allow);
        EXPECT_EQ(read({folder / copy}).size(), events);
      }
      EXPECT_EQ(end, profiler::CaptureEnd::Whole);
      EXPECT_EQ(recording.totals().ofKind(wire::EventType::KERNEL).count, sample.kernels);
      EXPECT_EQ(recording.totals().ofKind(wire::EventType::KERNEL).totalNs, sample.kernelNs);
      EXPECT_EQ(recording.totals().ofKind(wire::EventType::COPY).count, sample.copies);
      EXPECT_EQ(recording.kernels().size(), first.kernels().size());
    }
  }
}

TEST_F(Traces, ExportedJsonKeepsTimesAndLaunchesAndNestsOnEveryThread) {
  readText(kKineto);
  exportTrace(recording, folder / "a.json", engine::Overwrite::Refuse);
  const std::string kernel = recording.kernels().at(0).SerializeAsString();
  EXPECT_THAT(read({folder / "a.json"}),
              testing::Contains(
                  testing::AllOf(testing::StartsWith("GPU 1: Test GPU/Stream 7"), testing::EndsWith(" 12001+5003"))));
  EXPECT_EQ(recording.kernels().at(0).SerializeAsString(), kernel);

  std::mt19937 random(3);
  std::string text = "[";
  for (int event = 0; event < 2000; ++event)
    text += fmt::format(R"({{"ph":"X","name":"e","ts":{},"dur":{}}},)", random() % 20000, random() % 100);
  readText(text);
  exportTrace(recording, folder / "b.json", engine::Overwrite::Refuse);
  std::map<int, std::vector<std::pair<int, int>>> threads;
  const nlohmann::json exported = nlohmann::json::parse(readFile(folder / "b.json"));
  for (const nlohmann::json& event : exported.at("traceEvents")) {
    if (event["ph"] == "X")
      threads[event["tid"]].emplace_back(event["ts"], event["ts"].get<int>() + event["dur"].get<int>());
  }
  std::size_t count = 0;
  for (const auto& [thread, spans] : threads) {
    count += spans.size();
    for (const auto& a : spans) {
      for (const auto& b : spans) ASSERT_FALSE(a.first < b.first && b.first < a.second && a.second < b.second);
    }
  }
  EXPECT_EQ(count, 2000);
}

TEST_F(Traces, ACaptureAmongOtherFilesKeepsItsGpu) {
  readText(kKineto);
  exportTrace(recording, folder / "a.isobar", engine::Overwrite::Refuse);
  EXPECT_THAT(read({folder / "a.isobar", file("b", kRocprof)}),
              testing::Contains("a.isobar: GPU 1: Test GPU/Stream 7: fill<4, One<float>> 12001+5003"));
  EXPECT_EQ(recording.run().device().name(), "Test GPU");
  EXPECT_EQ(recording.kernels().at(0).current().occupancy(), 0.25);
  EXPECT_EQ(recording.kernels().at(1).current().occupancy(), 0.5);
}

TEST_F(Traces, NamesStayTextInATableAndAReport) {
  readText(R"([{"ph":"X","cat":"kernel","name":"=1+1,\"<script>","pid":"<img src=x>","tid":"@t","ts":0,"dur":1.5}])");
  exportTrace(recording, folder / "a.CSV", engine::Overwrite::Refuse);
  EXPECT_THAT(readFile(folder / "a.CSV"),
              testing::EndsWith("step\n0,1500,\"<img src=x>\",\"'@t\",kernel,\"'=1+1,\"\"<script>\",,,,,0,0,0\n"));
  exportTrace(recording, folder / "a.html", engine::Overwrite::Refuse);
  const std::string page = readFile(folder / "a.html");
  EXPECT_THAT(page, testing::HasSubstr("=1+1,&quot;&lt;script&gt;<td>1<td>1.50 µs"));
  for (const char* markup : {"<script", "<img"}) EXPECT_THAT(page, testing::Not(testing::HasSubstr(markup)));
  EXPECT_THAT([&] { exportTrace(recording, folder / "a.html", engine::Overwrite::Refuse); },
              throwsSaying<engine::InputError>("already exists"));
  EXPECT_THAT([&] { exportTrace(recording, folder / "a.txt", engine::Overwrite::Refuse); },
              throwsSaying<engine::InputError>("must end in"));
}

TEST_F(Traces, AdviceAndCompareWorkOnImportedKernels) {
  const auto launchesEvery = [&](int period, int length) {
    std::string text =
        R"({"deviceProperties":[{"id":0,"name":"G","computeMajor":9,"computeMinor":0,"numSms":132}],"traceEvents":[)";
    for (int launch = 0; launch < 200; ++launch) {
      text += fmt::format(
          R"({{"ph":"X","cat":"kernel","name":"k","ts":{},"dur":{},"args":{{"device":0,"registers per thread":32,"grid":[8],"block":[48]}}}},)",
          launch * period, length);
    }
    readText(text + "]}");
    std::vector<std::string> rules;
    for (const profiler::Advice& advice : adviseOnRange(recording, profiler::kAllTime)) rules.push_back(advice.rule);
    for (const profiler::Advice& advice : adviseOnKernel(recording, recording.kernels().at(0)))
      rules.push_back(advice.rule);
    return rules;
  };
  EXPECT_THAT(launchesEvery(10, 2), testing::ElementsAre("launch_gaps", "partial_warps", "tail_wave"));
  const profiler::Recording baseline = recording;
  EXPECT_THAT(launchesEvery(1000, 6), testing::ElementsAre("partial_warps", "tail_wave"));
  EXPECT_EQ(compareTimes(baseline, recording).at(0).changeText(), "3.00× slower");
}

}  // namespace
}  // namespace isobar::tests
