// kill -9, full disks, read-only folders and odd names cost no file.

#include "tests/app/cli/cli_fixture.h"
#include "tests/support/killing.h"

namespace isobar::tests {
namespace {

class Mishaps : public Cli {
 protected:
  /// Runs commands where `disk` is a file system of its own, of so many KiB.
  Outcome withDisk(int kilobytes, const std::string& commands) {
    writeFile(folder / "job",
              fmt::format("mkdir -p disk; mount -t tmpfs -o size={}k none disk || exit 99\n{}", kilobytes, commands));
    return runShell(folder, "unshare -rm sh job");
  }
  bool canMount() { return withDisk(4, "true").exitCode == 0; }

  const std::string everyFile = small + " --backend serial --force --steps 1000000 -o a.isobar --frame-every 1"
                                " --history h.nc --history-every 0.5 --checkpoint c.nc --checkpoint-every 0.1";
};

TEST_F(Mishaps, AfterKill9EveryFileOpensAndNothingRuns) {
  std::mt19937 random(9);
  json(small + " --backend serial --steps 1 --checkpoint c.nc");
  json(small + " --backend serial --steps 3000 -o long.isobar");
  const auto events = json("isobar stats long.isobar")["kernels"];
  const std::array<std::string, 5> commands{everyFile, everyFile + " --ranks 2", everyFile,
                                            "isobar export long.isobar --force -o a.json.gz",
                                            "isobar tune olam --nxp 6 --levels 12 --backend serial --budget 0.2"};
  for (int kill = 0; kill < killsWanted(); ++kill) {
    const std::string& command = commands[kill % commands.size()];
    const double seconds = std::uniform_real_distribution(0.0, command.ends_with("--ranks 2") ? 1.2 : 0.5)(random);
    SCOPED_TRACE(fmt::format("{}, killed at {} s", command, seconds));
    killAfter(folder, command, seconds);
    EXPECT_GE(json("isobar run olam --backend serial --restart c.nc --steps 1")["first_step"], 1);
    if (exists(folder / "a.isobar")) json("isobar stats a.isobar");
    if (exists(folder / "h.nc")) json("isobar fields h.nc");
    if (exists(folder / "a.json.gz")) {
      EXPECT_EQ(json("isobar stats a.json.gz")["kernels"], events);
    }
  }
}

/// The second record splits a node of HDF5's index, which holds 64 slices.
TEST_F(Mishaps, AHistorySurvivesAKillBeforeAnyOfItsWrites) {
  if (kIsSanitized) GTEST_SKIP() << "A sanitizer's library must be the first.";
  const std::string run =
      " LD_PRELOAD='" + (programFolder() / "../lib/libisobar_kill_at_write.so").string()
      + "' isobar run olam --nxp 2 --levels 33 --backend serial --steps 1 --history h.nc --history-field temperature";
  int opened = 0;
  for (int write = 1;
       runShell(folder, fmt::format("rm -f h.nc; KILL_AT_WRITE={}{} | cat; [ -s stdout.txt ]", write, run)).exitCode
       != 0;
       ++write) {
    ASSERT_LT(write, 500);
    if (!exists(folder / "h.nc")) continue;
    ASSERT_GT(json("isobar fields h.nc")["variables"][0]["min"], 100) << "write " << write;
    ++opened;
  }
  EXPECT_GT(opened, 33);
}

TEST_F(Mishaps, ACaptureThatCannotGrowCostsNoCheckpoint) {
  expectOneSentence("ulimit -f 2000; " + small + " --steps 100000 --frame-every 1 -o a.isobar --checkpoint c.nc", 1,
                    "Cannot write a.isobar: File too large; --restart c.nc");
  const nlohmann::json summary = json("isobar stats a.isobar");
  EXPECT_EQ(summary["cut_off"], true);
  EXPECT_GE(json("isobar run olam --restart c.nc --steps 0")["first_step"], summary["steps"]);
  expectOneSentence("isobar stats a.isobar >/dev/full", 1, "No space left");
}

TEST_F(Mishaps, ADiskThatFillsLeavesEveryFileReadable) {
  if (!canMount()) GTEST_SKIP() << "This user cannot make a file system.";
  for (const int kilobytes : {900, 1500, 2300, 4000}) {
    const Outcome outcome = withDisk(kilobytes, "cd disk; " + small + " --steps 1 --checkpoint c.nc; " + everyFile
                                                    + "; code=$?; cp * ..; ls -A | grep part >&2; exit $code");
    EXPECT_EQ(outcome.exitCode, 1);
    EXPECT_THAT(outcome.errors, testing::MatchesRegex("[^\n]*No space left[^\n]*\n"));
    EXPECT_GE(json("isobar run olam --restart c.nc --steps 1")["first_step"], 1);
    json("isobar stats a.isobar");
    if (exists(folder / "h.nc")) json("isobar fields h.nc");
  }
}

TEST_F(Mishaps, AReadOnlyFolderIsReadAndRefusedBeforeTheRun) {
  if (!canMount()) GTEST_SKIP() << "This user cannot make a file system.";
  const auto readOnly = [&](const std::string& command) {
    return withDisk(9000, "cd disk; " + small + " --steps 2 -o a.isobar --history h.nc --checkpoint c.nc >/dev/null\n"
                              + "mount -o remount,ro .; export HOME=$PWD XDG_DATA_HOME= XDG_CACHE_HOME=; " + command);
  };
  const Outcome read =
      readOnly("isobar stats a.isobar && isobar fields h.nc && isobar run olam --restart c.nc --steps 1");
  EXPECT_EQ(read.exitCode, 0) << read.errors;
  for (const std::string output : {"-o a.isobar", "--history h.nc", "--checkpoint c.nc"}) {
    const Outcome refused = readOnly(small + " --steps 1000000000 --force " + output);
    EXPECT_EQ(refused.exitCode, 2);
    EXPECT_THAT(refused.errors, testing::HasSubstr("Read-only file system"));
  }
  EXPECT_THAT(readOnly("isobar tune olam --nxp 4 --kernel winds --budget 0.01").output,
              testing::HasSubstr("Best shape"));
}

TEST_F(Mishaps, NamesInAnyEncodingAndFoldersStayOutOfHarmsWay) {
  const std::string name = "my caf\xe9.toml";
  copy(programFolder() / "../share/isobar/cases/steady-jet.toml", folder / name);
  const std::string run = small + " --case '" + name + "' -o a.isobar --force ";
  json(run + "--steps 1");
  EXPECT_EQ(json("isobar stats a.isobar")["steps"], 1);
  json("isobar export a.isobar -o a.json");
  EXPECT_TRUE(nlohmann::json::accept(readFile(folder / "a.json")));

  runShell(folder, "mkdir private; " + run
                       + "--steps 1000000000 --checkpoint $PWD/private/c.nc --checkpoint-every 0.1 &"
                       + "for i in $(seq 600); do [ -e private/c.nc ] && break; sleep 0.05; done; kill $!; wait");
  EXPECT_THAT(runShell(folder, "isobar stats a.isobar").output, testing::HasSubstr("--restart c.nc goes on"));
}

TEST_F(Mishaps, AReplacedFileStaysPrivateAndAnInputIsNotReplaced) {
  json(small + " --steps 1 -o a.isobar");
  json("chmod 600 a.isobar; " + small + " --steps 1 -o a.isobar --force");
  EXPECT_EQ(runShell(folder, "stat -c %a a.isobar").output, "600\n");
  expectOneSentence("isobar compare a.isobar a.isobar -o ./a.isobar --force", 2, "is being compared");
}

}  // namespace
}  // namespace isobar::tests
