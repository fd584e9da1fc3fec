#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>
#include <regex>

#include "profiler/formats/json_stream.h"
#include "profiler/trace/event_search.h"
#include "tests/profiler/formats/made_traces.h"

namespace isobar::tests {
namespace {

using profiler::CaptureEnd;
using testing::ElementsAre;

TEST_F(Traces, KinetosEventsAreExactNamedAndLinked) {
  EXPECT_THAT(readText(kKineto),
              ElementsAre("python (44)/Thread 45: aten::\"fill\" {é} \\ 0+6000", "Spans/main: outer 1000+10000",
                          "python (44)/Thread 45: cudaLaunchKernel 1000+3000",
                          "GPU 1: Test GPU/Stream 7: fill<4, One<float>> 12001+5003",
                          "GPU 1: Test GPU/Stream 7: Copy to host (pageable) 20000+2000"));
  EXPECT_EQ(recording.run().device().name(), "Test GPU");
  EXPECT_THAT(recording.remarks(), testing::IsEmpty());
  EXPECT_EQ(recording.totals().groups().front().name, "GPU 1: Test GPU");
  const wire::ShapeOption& launch = recording.kernels().at(0).current();
  EXPECT_EQ(launch.blocks(), 512);
  EXPECT_EQ(launch.occupancy(), 0.25);  // 65536 registers hold 512 such threads.
  EXPECT_EQ(launch.limited_by(), "registers");
  const auto links = profiler::launchLinks(recording, {9});
  ASSERT_EQ(links.size(), 1);
  EXPECT_EQ(links[0].call.startNs, 1000);
  EXPECT_EQ(links[0].work.startNs, 12001);
}

TEST_F(Traces, EveryWayOfSavingJsonReadsTheSame) {
  const std::string text = kKineto;
  const std::vector<std::string> clean = readText(text);
  EXPECT_EQ(readText("\xef\xbb\xbf" + std::regex_replace(text, std::regex("\n"), "\r\n\t")), clean);
  file("whole", text);
  EXPECT_EQ(readText(printedBy("gzip <whole")), clean);
  EXPECT_EQ(readText(printedBy("head -c 300 whole | gzip; tail -c +301 whole | gzip")), clean);

  const std::size_t first = text.find("[\n");
  const std::string open = text.substr(first, text.rfind(']') - first);
  const std::vector<std::string> bare = readText(open + "]");
  EXPECT_EQ(bare.size(), clean.size());
  for (const char* ending : {",]", "", ",\n"}) {
    EXPECT_EQ(readText(open + ending), bare);
    EXPECT_EQ(end, CaptureEnd::Whole);
  }
  EXPECT_THAT(recording.remarks(), ElementsAre(testing::HasSubstr("not closed")));
}

TEST_F(Traces, JsonCutAtAnyByteKeepsItsWholeEventsAndSaysSo) {
  const std::string text = kKineto;
  const std::size_t kernelEnd = text.find("2]}},") + 4;
  for (std::size_t size = text.find("[\n"); size < text.size(); ++size) {
    readText(text.substr(0, size));
    ASSERT_EQ(end, CaptureEnd::CutOff) << size;
    ASSERT_EQ(recording.totals().ofKind(wire::EventType::KERNEL).count, size >= kernelEnd ? 1 : 0) << size;
  }
  file("whole", text);
  EXPECT_THAT(readText(printedBy("gzip <whole | head -c -30")), testing::Not(testing::IsEmpty()));
  EXPECT_EQ(end, CaptureEnd::CutOff);
}

TEST_F(Traces, BeginningsAndEndsPairUpAndWhatCannotBeShownIsCounted) {
  EXPECT_THAT(
      readText(
          R"([{"ph":"E","ts":9},{"ph":"B","name":"a","ts":1},{"ph":"B","name":"b","ts":2},{"ph":"E","ts":3},{"ph":"E","ts":10},
      {"ph":"b","name":"x","id":1,"ts":4},{"ph":"b","name":"y","id":2,"ts":5},{"ph":"e","id":1,"ts":6},{"ph":"i","name":"m","ts":1.2e1},
      {"ph":"C","ts":1},{"ph":"f","cat":"fwdbwd","ts":1},{"ph":"X","name":"n","ts":1,"dur":-1},{"ph":"X","name":"n","ts":1},{}])"),
      ElementsAre("Unnamed/Unnamed: a 0+8000", "Unnamed/Unnamed: b 1000+1000", "Unnamed/Asynchronous: x 3000+2000",
                  "Unnamed/Asynchronous: y 4000+7000", "Unnamed/Unnamed: m 11000+0"));
  EXPECT_EQ(recording.totals().recordsLost(), 2);
  EXPECT_EQ(recording.run().device().backend(), "");
  EXPECT_THAT(
      recording.remarks(),
      ElementsAre(
          "Ranges that never end (1) are drawn to the end of the trace.",
          "Not shown: counter samples (1), ends of flows other than launches (1), ends with no beginning (1)."));
}

TEST_F(Traces, JaxSaysWhatAnEventIsInItsArguments) {
  EXPECT_THAT(readText(R"json({"traceEvents":[{"ph":"M","pid":1,"name":"process_name","args":{"name":"/device:GPU:2"}},
      {"ph":"M","pid":1,"tid":13,"name":"thread_name","args":{"name":"Stream #13(Compute)"}},
      {"ph":"X","pid":7,"tid":3,"ts":1,"dur":1,"name":"cuLaunchKernel","args":{"correlation_id":"5"}},
      {"ph":"X","pid":1,"tid":13,"ts":2,"dur":2,"name":"fusion","args":{"name":"jit(f)","correlation_id":"5","kernel_details":"regs:16 static_shared:8 dynamic_shared:4 grid:3,2,1 block:32,1,1"}},
      {"ph":"X","pid":1,"tid":13,"ts":5,"dur":1,"name":"MemcpyH2D","args":{"memcpy_details":"kind_src:pageable kind_dst:device size:64"}},{}]})json"),
              ElementsAre("Process 7/Thread 3: cuLaunchKernel 0+1000", "GPU 2/Stream #13(Compute): fusion 1000+2000",
                          "GPU 2/Stream #13(Compute): Copy to device (pageable) 4000+1000"));
  EXPECT_EQ(recording.kernels().at(0).current().blocks(), 6);
  EXPECT_EQ(recording.kernels().at(0).current().shared_bytes(), 12);
  EXPECT_EQ(recording.totals().ofKind(wire::EventType::COPY).bytes, 64);
  EXPECT_EQ(profiler::launchLinks(recording, {5}).size(), 1);
}

TEST_F(Traces, RocprofIsReadWhateverTheOrderOfItsKeys) {
  for (const std::string& text : {std::string(kRocprof), nlohmann::json::parse(kRocprof).dump(1)}) {
    EXPECT_THAT(
        readText(text),
        ElementsAre("Process 8/ROCTx, Thread 9: epoch 0+900", "Process 8/Calls, Thread 9: hipLaunchKernel 10+40",
                    "GPU 3: MI/Queue 16: add 100+300", "GPU 3: MI/Copies of stream 0: Copy to host 500+100"));
    EXPECT_EQ(recording.kernels().at(0).current().blocks(), 100);
    EXPECT_EQ(recording.kernels().at(0).current().occupancy(), 0.5);
    EXPECT_THAT(recording.remarks(), ElementsAre("Not shown: scratch_memory records (1)."));
  }
}

TEST_F(Traces, AMistakeIsNamedWithItsPlace) {
  const std::string good = "[{\"ph\":\"i\",\"ts\":1},\n";
  expectRefusal(good + R"({"ph":"i","ts":"soon"}])",
                "has a ts of 'soon', which is no possible number of microseconds, at line 2 (byte 20).");
  expectRefusal(good + R"({"ph" "i"}])", "has malformed JSON in the object at line 2 (byte 20).");
  expectRefusal(good + "{\"name\":\"\xff\"}]", "has text that is not UTF-8 in the object at line 2");
  expectRefusal(good + "{} {}]", "lacks a ',' at line 2 (byte 23).");
  expectRefusal(good + "7]", "has something other than an object in a list of them at line 2");
  expectRefusal(good + "{}]\n[", "goes on after its JSON has ended, at line 3");
  expectRefusal(good + R"({"a":)" + std::string(127, '['), "is nested deeper than the limit of 128 at line 2");
  EXPECT_EQ(readText(good + R"({"a":)" + std::string(126, '[') + std::string(126, ']') + "}]").size(), 1);
  expectRefusal(R"({"results": [1]})", "is JSON, but has no traceEvents");
  expectRefusal(R"([{"name": "x"}])", "is JSON, but holds no trace events");
  expectRefusal("", "is empty");
  expectRefusal("\xff\xfe{", "is UTF-16 text");
  expectRefusal("\x89PNG", "is not a capture, Chrome or rocprofv3 JSON");
  EXPECT_THAT([&] { read({file("it's.nsys-rep", "NVIDIA Tegra Profiler Report")}); },
              throwsSaying<engine::InputError>("`nsys export --type sqlite '" + folder.path().string()
                                               + "/it'\\''s.nsys-rep'`"));
  resize_file(file("trace", "["), (std::uint64_t{32} << 30) + 1);
  EXPECT_THAT([&] { read({folder / "trace"}); }, throwsSaying<engine::InputError>("limit of 32 GiB"));
}

TEST_F(Traces, NamesOfQuotesAndBracketsSurviveAnyCutIntoRuns) {
  std::mt19937 random(1);
  std::vector<std::string> expected;
  std::string text = "[";
  for (int event = 0; event < 20000; ++event) {
    std::string name;
    for (auto letters = random() % 40; letters > 0; --letters) name += R"("\{}[], a;Z:=)"[random() % 13];
    const nlohmann::json object{{"ph", "i"}, {"ts", event}, {"name", name},
                                {"pid", 1},  {"tid", 2},    {"args", {{name, {name, {{"k", name}}}}}}};
    text += object.dump(static_cast<int>(random() % 3) - 1) + ",";
    expected.push_back(fmt::format("Process 1/Thread 2: {} {}+0", name, 1000 * event));
  }
  ASSERT_GT(text.size(), 2'000'000);
  EXPECT_EQ(readText(text + "]"), expected);
  int calls = 0;
  EXPECT_EQ(profiler::loadTraces(std::array{folder / "trace"}, recording, [&](double) { return ++calls < 3; }),
            CaptureEnd::Cancelled);
  EXPECT_EQ(calls, 3);
}

TEST(Decimals, AreExactInAnySpellingAndRoundToTheNearest) {
  using profiler::parseDecimal;
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 20000; ++trial) {
    const auto ns = static_cast<std::int64_t>(random() >> (4 + random() % 60));
    const std::string micro = fmt::format("{}.{:03}", ns / 1000, ns % 1000);
    ASSERT_EQ(parseDecimal(micro, 3), ns);
    ASSERT_EQ(parseDecimal("-" + micro + "4999", 3), -ns);
    ASSERT_EQ(parseDecimal(micro + "5000000000000000001", 3), ns + 1);
    ASSERT_EQ(parseDecimal(fmt::format("{}00e-5", ns), 3), ns);
    const std::string digits = std::to_string(ns);
    ASSERT_EQ(parseDecimal(fmt::format("0.{}E+{}", digits, digits.size())), ns);
  }
  for (const char* bad :
       {"", "-", ".", "1e", "1.2.3", "0x10", "NaN", "1e30", "3000000000000000000", "30000000000000000000"})
    EXPECT_EQ(parseDecimal(bad), std::nullopt) << bad;
}

TEST_F(Traces, FilesThatOverlapStayInStepAndOthersStartTogether) {
  const auto at = [&](const char* name, const char* base, int ts) {
    return file(
        name,
        fmt::format(
            R"({{"traceEvents":[{{"ph":"X","name":"e","pid":1,"tid":1,"ts":{},"dur":10}}],"baseTimeNanoseconds":{}}})",
            ts, base));
  };
  EXPECT_THAT(read({at("a", "1700000000000000000", 5), at("b", "1700000000000001001", 0), at("c", "0", 77)}),
              ElementsAre("b: Process 1/Thread 1: e 0+10000", "c: Process 1/Thread 1: e 0+10000",
                          "a: Process 1/Thread 1: e 3999+10000"));
  read({file("one", kKineto), file("two", kKineto)});
  const auto links = profiler::launchLinks(recording, {9});
  EXPECT_EQ(links.size(), 1);  // The other file's number 9 is another call's.
}

}  // namespace
}  // namespace isobar::tests
