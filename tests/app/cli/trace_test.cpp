#include "profiler/formats/traces.h"
#include "tests/app/cli/cli_fixture.h"
#include "tests/support/backends.h"

namespace isobar::tests {
namespace {

class Tracing : public Cli {
 protected:
  nlohmann::json traced(const std::string& rest, int exitCode = 0) {
    const Outcome outcome = runShell(folder, "isobar trace --json --force -o a.isobar " + rest);
    EXPECT_EQ(outcome.exitCode, exitCode) << outcome.errors;
    nlohmann::json summary = nlohmann::json::parse(outcome.output);
    EXPECT_EQ(json("isobar stats a.isobar"), summary);
    profiler::loadTraces(std::array{folder / "a.isobar"}, recording);
    return summary;
  }

  profiler::Recording recording;
};

TEST_F(Tracing, TheProgramKeepsItsArgumentsFilesExitCodeAndSignals) {
  const Outcome outcome = runShell(
      folder, R"(echo in | isobar trace -- sh -c 'cat; echo "$@"; echo oops >&2; exit 3' - --json -o '' 'a b')");
  EXPECT_EQ(outcome.exitCode, 3);
  EXPECT_EQ(outcome.output, "in\n--json -o  a b\n");
  EXPECT_THAT(outcome.errors,
              testing::AllOf(testing::StartsWith("oops\n"), testing::HasSubstr("It never started CUDA")));
  EXPECT_EQ(runShell(folder, R"(isobar trace -- sh -c 'trap "exit 7" TERM; touch ready; while sleep 0.05; do :; done' &
                                until [ -e ready ]; do sleep 0.05; done; kill $!; wait $!)")
                .exitCode,
            7);
  EXPECT_EQ(
      runShell(
          folder,
          R"(python3 -c 'import subprocess as s; print(s.call(["isobar", "trace", "--", "sh", "-c", "kill $$"]))')")
          .output,
      "-15\n");
  expectOneSentence("isobar trace -o a.isobar -- no-such-program", 2, "no-such-program cannot be run");
  expectOneSentence("isobar trace", 2, "Give the program after --");
  expectOneSentence("touch b.isobar; isobar trace -o b.isobar -- touch ran", 2, "already exists");
  EXPECT_FALSE(exists(folder / "a.isobar") || exists(folder / "ran"));
}

TEST_F(Tracing, EveryRecordOfEveryProcessIsKeptOnceOrCountedAsLost) {
  const nlohmann::json summary =
      traced("-- sh -c 'isobar_mock_program 150000 fork lose & isobar_mock_program 7 range; wait'");
  EXPECT_EQ(summary["kernels"], 150007);
  EXPECT_EQ(summary["kernel_ns"], 20 * 150007);
  EXPECT_EQ(summary["records_lost"], 4);
  EXPECT_EQ(summary["device"], "Mock GPU");
  EXPECT_EQ(summary["top"][0]["name"], "scale(float*)");
  EXPECT_EQ(summary["remarks"], nlohmann::json::array());
  EXPECT_EQ(recording.kernels().at(0).current().occupancy(), 0.5);
  EXPECT_EQ(recording.totals().groups().size(), 3);
  EXPECT_EQ(recording.totals().groups().front().tracks.size(), 2);
  // The inner range was written long before the one around it.
  const auto& tracks = recording.totals().tracks();
  const auto& ranges =
      recording.events().lanes(std::ranges::find(tracks, "NVTX, Thread 1", &wire::Track::name) - tracks.begin());
  EXPECT_EQ(recording.totals().types()[ranges.at(0)[0].type].name(), "outer");
}

TEST_F(Tracing, ACrashKeepsWhatWasRecorded) {
  const nlohmann::json summary = traced("-- isobar_mock_program 40 pause pause crash; exit $?", 137);
  EXPECT_EQ(summary["kernels"], 40);
  EXPECT_THAT(summary["remarks"].dump(),
              testing::AllOf(testing::HasSubstr("ended by a signal (Killed)"), testing::HasSubstr("may be missing")));
}

TEST_F(Tracing, AfterKill9TheProgramRunsOnAndItsSpoolGoes) {
  const Outcome outcome = runShell(folder, R"(mkdir t
      (TMPDIR=$PWD/t isobar trace -- isobar_mock_program 5 pause pause pause 5 &
       until ls t/*/* >/dev/null 2>&1; do sleep 0.02; done; kill -9 $!) | cat; ls t)");
  EXPECT_EQ(outcome.output, "done\n");
}

TEST_F(Tracing, StartAndDurationChooseAStretch) {
  EXPECT_EQ(
      traced(
          "--start 0.6 --duration 1.2 -- isobar_mock_program 1 pause pause pause 20 pause pause pause 300")["kernels"],
      20);
}

TEST_F(Tracing, WhenRecordingFailsTheProgramStillRunsToItsEnd) {
  const Outcome taken = runShell(folder, "MOCK_IS_TAKEN=1 isobar trace -- isobar_mock_program 5");
  EXPECT_EQ(taken.output, "done\n");
  EXPECT_THAT(taken.errors, testing::HasSubstr("could not be traced. Another profiler"));
  const Outcome full = runShell(
      folder,
      "ulimit -S -f 4; isobar trace -o a.isobar -- sh -c 'ulimit -S -f unlimited; isobar_mock_program 90000 pause 5'");
  EXPECT_EQ(full.exitCode, 1);
  EXPECT_EQ(full.output, "done\n");
  EXPECT_THAT(full.errors, testing::HasSubstr("Cannot write a.isobar"));
  EXPECT_EQ(json("isobar stats a.isobar")["cut_off"], true);
}

TEST_F(Tracing, OnAGpuGraphsRangesAndChildrenAreTraced) {
  SKIP_WITHOUT_GPU();
  const nlohmann::json summary = traced("-- sh -c 'isobar_gpu_program 3000; isobar_gpu_program 1000'");
  EXPECT_EQ(summary["kernels"], 4010);
  EXPECT_EQ(summary["copies"], 2);
  EXPECT_EQ(summary["records_lost"], 0);
  EXPECT_EQ(summary["remarks"], nlohmann::json::array());
  EXPECT_EQ(summary["top"][0]["name"], "graphStep(int*)");
  EXPECT_EQ(recording.totals().ofKind(wire::EventType::SPAN).count, 2);
  EXPECT_TRUE(recording.kernels().at(0).current().has_occupancy());
  EXPECT_GE(recording.totals().ofKind(wire::EventType::API_CALL).count, 2010);
}

}  // namespace
}  // namespace isobar::tests
