#include <fmt/core.h>

#include <map>

#include "profiler/capture/capture_file.h"
#include "profiler/trace/activity_builder.h"
#include "tests/app/cli/cli_fixture.h"
#include "tests/support/backends.h"

namespace isobar::tests {
namespace {

constexpr const char* kMpirun = "mpirun --quiet --allow-run-as-root --oversubscribe --bind-to none --timeout 120";

class Ranks : public Cli, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    if (std::string_view(GetParam()) == "cuda") SKIP_WITHOUT_GPU();
  }

  /// Its report, without what depends on the machine, and then its checkpoint and history.
  std::tuple<nlohmann::json, std::size_t, std::size_t> resultOf(const std::string& settings, int ranks,
                                                                int threads = 1) {
    nlohmann::json report =
        json(fmt::format("OMP_WAIT_POLICY=passive OMP_NUM_THREADS={} isobar run olam {} --backend {} --ranks {} "
                         "--checkpoint c.nc --history h.nc --force",
                         threads, settings, GetParam(), ranks));
    EXPECT_EQ(report["ranks"], ranks);
    for (const char* key : {"ranks", "threads", "seconds", "time_us", "cell_level_steps_per_s", "history_wait_seconds"})
      report.erase(key);
    const std::hash<std::string> hash;
    return {report, hash(readFile(folder / "c.nc")), hash(readFile(folder / "h.nc"))};
  }
};
INSTANTIATE_TEST_SUITE_P(, Ranks, testing::Values("openmp", "cuda"),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(Ranks, ChangeNoBitOfAMoistRefinedRunOverMountains) {
  const std::string settings =
      "--case moist-baroclinic-wave --terrain earth --refine 35,90,3000,1 --nxp 8 --levels 12 --steps 8";
  const auto alone = resultOf(settings, 1);
  for (const auto& [ranks, threads] : {std::pair{1, 3}, {2, 1}, {3, 2}, {7, 1}})
    EXPECT_EQ(resultOf(settings, ranks, threads), alone) << ranks << " ranks of " << threads;
}

TEST_P(Ranks, ChangeNoBitOfOtherCasesAndVariants) {
  for (const std::string settings :
       {"--case earth --nxp 6 --precision fp64 --steps 6", "--case williamson-2 --nxp 5 --steps 6",
        "--case steady-jet --nxp 2 --levels 10 --variant ordered-mesh --steps 6"})
    EXPECT_EQ(resultOf(settings, 3), resultOf(settings, 1)) << settings;
}

TEST_P(Ranks, ACheckpointRestartsOnAnyNumber) {
  const std::string run = fmt::format("isobar run olam --backend {} ", GetParam());
  const std::string settings = "--case moist-baroclinic-wave --nxp 6 --levels 12";
  json(run + settings + " --steps 10 --checkpoint whole.nc");
  json(run + settings + " --steps 4 --checkpoint half.nc --ranks 3");
  json(fmt::format("{} -n 2 {}--restart half.nc --steps 6 --checkpoint rest.nc", kMpirun, run));
  EXPECT_TRUE(readFile(folder / "rest.nc") == readFile(folder / "whole.nc"));
}

TEST_P(Ranks, EveryMessageIsSentOnceAndThenReceivedOnce) {
  const nlohmann::json report =
      json(fmt::format("{} --backend {} --ranks 3 --steps 5 -o run.isobar", small, GetParam()));
  std::vector<wire::EventType> types;
  std::map<std::int64_t, std::vector<profiler::Event>> messages;
  profiler::readCapture(folder / "run.isobar", [&](const wire::Record& record, double) {
    types.insert(types.end(), record.activity().new_types().begin(), record.activity().new_types().end());
    for (const profiler::Event& event : profiler::unpackEvents(record.activity().events())) {
      if (event.correlation < 0) messages[event.correlation].push_back(event);
    }
    return true;
  });
  EXPECT_GT(messages.size(), 5 * 18 * 3);
  for (const auto& [number, ends] : messages) {
    ASSERT_EQ(ends.size(), 2);
    const wire::EventType& send = types[ends[0].type];
    const wire::EventType& receive = types[ends[1].type];
    EXPECT_TRUE(send.kind() == wire::EventType::SEND && receive.kind() == wire::EventType::RECEIVE);
    EXPECT_TRUE(send.peer() == receive.rank() && receive.peer() == send.rank());
    EXPECT_TRUE(ends[0].bytes == ends[1].bytes && ends[0].step == ends[1].step && ends[0].startNs < ends[1].startNs);
  }
  std::size_t counted = 0;
  for (const auto& pair : report["traffic"]) counted += pair["messages"].get<std::size_t>();
  EXPECT_EQ(counted, messages.size());
  EXPECT_EQ(json("isobar stats run.isobar")["rank_times"], report["rank_times"]);
  for (const auto& rank : report["rank_times"])
    EXPECT_TRUE(rank["compute_ns"] > 0 && rank["pack_ns"] > 0 && rank["wait_ns"] > 0);
}

TEST_F(Cli, RanksGiveOneReasonForWhatAllRefuse) {
  expectOneSentence("isobar run olam --nxp 2 --ranks 4", 2, "isobar: A mesh of 42 cells can be shared by 3 ranks");
  expectOneSentence(small + " --ranks 2 --dt 50000", 1, "non-finite at step");
  expectOneSentence(fmt::format("{} -n 2 isobar run fft", kMpirun), 2, "runs on one rank");
}

TEST_F(Cli, ARankThatFailsEndsTheRunWithItsReason) {
  create_directory(folder / "elsewhere");
  copy_file(std::filesystem::path(ISOBAR_CASES) / "williamson-2.toml", folder / "own.toml");
  const std::string run = "isobar run olam --case own.toml --nxp 6";
  expectOneSentence(fmt::format("{0} -n 2 {1} : -n 1 -wdir elsewhere {1}", kMpirun, run), 2, "Rank 2: ");

  // The capture appears once every rank is running.
  const std::string lasting = small + " --ranks 3 --steps 100000000 -o killed.isobar";
  const std::string killing =
      "for i in $(seq 600); do [ -e killed.isobar ] && break; sleep 0.05; done; pkill -KILL -n -P $(pgrep -x mpirun -P "
      "$!)";
  const Outcome killed = runShell(folder, fmt::format("{} & {}; wait $!", lasting, killing));
  EXPECT_EQ(killed.exitCode, 1);
  // Open MPI adds a line of its own if a message was on its way.
  EXPECT_THAT(killed.errors, testing::EndsWith("isobar: A rank was ended by a signal (Killed).\n"));
  EXPECT_EQ(json("isobar stats killed.isobar")["workload"], "olam");
}

TEST_F(Cli, ALauncherThatHangsDoesNotOutliveItsCommand) {
  writeFile(folder / "mpirun", "#!/bin/sh\ntrap '' TERM\necho $$ > id\nexec sleep 60\n");
  const auto until = [](const std::string& test) {
    return "for i in $(seq 300); do " + test + " && break; sleep 0.05; done; ";
  };
  const std::string isGone = "! grep -qs '(sleep) S' /proc/$(cat id)/stat";
  EXPECT_EQ(runShell(folder, "chmod +x mpirun; PATH=$PWD:$PATH " + small + " --ranks 2 & " + until("[ -s id ]")
                                 + "sleep 0.2; kill -KILL $!; " + until(isGone) + isGone)
                .exitCode,
            0);
}

TEST_F(Cli, InterruptedRanksLeaveACheckpoint) {
  // With this, as in many containers, mpirun passes no signal on.
  const std::string lasting =
      "OMPI_MCA_plm=isolated " + small + " --ranks 2 --steps 100000000 -o run.isobar --checkpoint c.nc";
  const Outcome outcome = runShell(
      folder, lasting + " & for i in $(seq 600); do [ -e run.isobar ] && break; sleep 0.05; done; kill $!; wait $!");
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("--restart c.nc goes on from step"));
  EXPECT_EQ(json("isobar run olam --restart c.nc --steps 1")["steps"], 1);
}

TEST_F(Cli, WithNoLauncherNoMpiIsLoaded) {
  const std::string loading = "LD_DEBUG=files " + small + " --steps 1";
  EXPECT_THAT(runShell(folder, loading).errors, testing::Not(testing::ContainsRegex("libmpi|libmetis")));
  EXPECT_THAT(runShell(folder, loading + " --ranks 2").errors, testing::HasSubstr("libmetis"));
}

TEST_F(Cli, AScalingStudyHasFourCurvesAndACapture) {
  const nlohmann::json report = json("isobar scale olam --nxp 6 --levels 12 --most 2 -o scale.isobar");
  ASSERT_EQ(report["curves"].size(), 4);
  for (const auto& curve : report["curves"]) {
    const auto& points = curve["points"];
    ASSERT_EQ(points.size(), 2);
    EXPECT_EQ(points[1]["work"], curve["scaling"] == "weak" ? 642 * 12 : 362 * 12);
    const auto rateAt = [&](int point) {
      return points[point]["work"].get<double>() / points[point]["time_us"].get<double>();
    };
    EXPECT_NEAR(points[1]["efficiency"], rateAt(1) / rateAt(0) / 2, 1e-9);
    EXPECT_EQ(curve.contains("serial_share"), curve["scaling"] == "strong");
  }
  int curves = 0;
  profiler::readCapture(folder / "scale.isobar", [&](const wire::Record& record, double) {
    curves += record.has_curve() ? 1 : 0;
    return true;
  });
  EXPECT_EQ(curves, 4);
  expectOneSentence("isobar scale olam --levels 3 --most 2", 2, "levels");
  expectOneSentence("isobar scale fft", 2, "no scaling");
}

class Transfer : public Cli {};

TEST_F(Transfer, IsRefusedOnACpu) { expectOneSentence("isobar run transfer --backend serial", 2, "link to a GPU"); }

TEST_F(Transfer, OnAGpuEveryKindIsCheckedAndFitted) {
  SKIP_WITHOUT_GPU();
  const nlohmann::json report =
      json("isobar run transfer --size 33 --chunks 7 --streams 3 --memory mapped --steps 2 --trace");
  EXPECT_EQ(report["results"].size(), 5 * 3 * 13);
  EXPECT_EQ(report["fits"].size(), 15);
  EXPECT_EQ(report["round_trips"].size(), 3);
  EXPECT_EQ(report["bytes_checked"], report["bytes"]);
  EXPECT_EQ(report["top"][0]["name"], "churn");
}

}  // namespace
}  // namespace isobar::tests
