// The shipped program, as a user's shell runs it.

#include "tests/app/cli/cli_fixture.h"

namespace isobar::tests {
namespace {

using testing::HasSubstr;

TEST_F(Cli, ListsTheCpuBackEnds) {
  const auto devices = json("isobar devices")["devices"];
  EXPECT_EQ(devices.back()["backend"], "serial");
  EXPECT_EQ(devices[devices.size() - 2]["backend"], "openmp");
  EXPECT_NE(devices[0]["name"], "");
}

TEST_F(Cli, RunsTheModel) {
  const auto result = json(small + " --case steady-jet --days 0.5 --precision fp64 --backend serial");
  EXPECT_EQ(result["backend"], "serial");
  EXPECT_EQ(result["cells"], 362);
  EXPECT_EQ(result["levels"], 12);
  EXPECT_EQ(result["steps"].get<double>() * result["dt"].get<double>(), 43200);
  EXPECT_GT(result["cell_level_steps_per_s"], 0);
  EXPECT_LT(result["mass_drift"], 1e-12);
  EXPECT_LT(result["max_w"], 0.1);
  EXPECT_NEAR(result["min_surface_pressure_hpa"], 1000, 5);
  EXPECT_LT(result["l2_error"], 0.1);
}

TEST_F(Cli, StatsOfACaptureMatchTheRunThatMadeIt) {
  const auto run = json(small + " --steps 10 --block winds=64 --field vorticity:3 --frame-every 5 -o 'a b.isobar'");
  const auto stats = json("isobar stats 'a b.isobar'");
  for (const char* key : {"kernels", "kernel_ns", "copies", "records_lost", "top", "steps", "mass_drift"}) {
    EXPECT_EQ(stats.at(key), run.at(key)) << key;
  }
  EXPECT_EQ(stats["frames"], 3);
  EXPECT_EQ(stats["kernels"], 10 * 19 + 3 * 2 + 1);  // The steps, the frames with their readings, the final summary.
  EXPECT_EQ(stats["cut_off"], false);

  const auto cut = json("head -c -200 'a b.isobar' > cut.isobar && isobar stats cut.isobar");
  EXPECT_EQ(cut["cut_off"], true);
  EXPECT_GT(cut["kernels"], 0);
}

TEST_F(Cli, CalculatesOccupancy) {
  const auto result = json("isobar occupancy --arch 9.0 --block 256 --registers 64 --shared 0");
  EXPECT_EQ(result["blocks_per_sm"], 4);
  EXPECT_EQ(result["occupancy"], 0.5);
  EXPECT_EQ(result["limited_by"], "registers");
  EXPECT_EQ(json("isobar occupancy --arch cdna3 --block 256 --registers 128")["occupancy"], 0.5);
}

TEST_F(Cli, BadInputGetsOneSentenceAndExitCodeTwo) {
  expectOneSentence("isobar run weather", 2, "no workload 'weather'");
  expectOneSentence("isobar run olam --case hurricane", 2, "no case 'hurricane'");
  expectOneSentence("isobar run olam --nxp 4096 --levels 256", 2, "the largest that fits is NXP");
  expectOneSentence(small + " --block winds=100000", 2, "winds cannot run with a");
  expectOneSentence(small + " --block winds", 2, "KERNEL=X");
  expectOneSentence(small + " --backend vulkan", 2, "no back end 'vulkan'");
  expectOneSentence(small + " --days nan", 2, "--days");
  expectOneSentence(small + " --days 1 --steps 1", 2, "excludes");
  expectOneSentence(small + " --nxpp 1", 2, "--nxpp");
  expectOneSentence(small + " -o no/such/folder.isobar", 2, "No such file");
  expectOneSentence("isobar occupancy --arch 9.0 --block 2000", 2, "1 to 1024 threads");
  expectOneSentence("isobar stats missing.isobar", 2, "missing.isobar cannot be read");
}

TEST_F(Cli, ADamagedCaptureIsRefused) {
  json(small + " --steps 3 -o a.isobar");
  std::string bytes = readFile(folder / "a.isobar");
  bytes.replace(bytes.size() / 2, 8, "damaged!");
  writeFile(folder / "a.isobar", bytes);
  expectOneSentence("isobar stats a.isobar", 2, "a.isobar is damaged at byte");
}

TEST_F(Cli, AnExistingFileIsReplacedOnlyByAForcedRunThatStarts) {
  writeFile(folder / "a.isobar", "precious");
  expectOneSentence(small + " --steps 1 -o a.isobar", 2, "--force");
  expectOneSentence(small + " --steps 1 -o a.isobar --force --field pressure:13", 2, "levels 1 to 12");
  EXPECT_EQ(readFile(folder / "a.isobar"), "precious");
  json(small + " --steps 1 -o a.isobar --force");
  EXPECT_EQ(json("isobar stats a.isobar")["steps"], 1);
}

TEST_F(Cli, ABlowUpFailsTheRunAndLeavesAWholeCapture) {
  expectOneSentence("isobar run olam --nxp 12 --dt 6000 -o a.isobar", 1, "non-finite at step");
  const auto stats = json("isobar stats a.isobar");
  EXPECT_EQ(stats["cut_off"], false);
  EXPECT_GE(stats["kernels"], 19);
  EXPECT_THAT(stats["failure"].get<std::string>(), HasSubstr("non-finite"));
}

TEST_F(Cli, ATerminatedRunLeavesAWholeCaptureAndAKilledOneAReadableOne) {
  const auto stopping = [&](const std::string& signal) {
    return "rm -f a.isobar; " + small + " --steps 100000000 -o a.isobar & for i in $(seq 600); do "
           + "isobar stats a.isobar 2>/dev/null | grep -q winds && break; sleep 0.05; done; kill -" + signal
           + " $!; wait $!";
  };
  expectOneSentence(stopping("TERM"), 1, "interrupted after step");
  EXPECT_EQ(json("isobar stats a.isobar")["cut_off"], false);
  runShell(folder, stopping("KILL"));
  const auto stats = json("isobar stats a.isobar");
  EXPECT_EQ(stats["cut_off"], true);
  EXPECT_GT(stats["steps"], 0);
}

TEST_F(Cli, EveryCommandHasHelpWithAnExample) {
  for (const std::string command : {"", "devices", "run", "run olam", "run fft", "run custom", "tune", "tune custom",
                                    "draft", "stats", "fields", "occupancy", "bench", "serve"}) {
    const Outcome outcome = runShell(folder, "isobar " + command + " --help");
    EXPECT_EQ(outcome.exitCode, 0);
    EXPECT_THAT(outcome.output, HasSubstr("\n  isobar " + command));
  }
}

TEST_F(Cli, NeedsNoToolkitAndNoWindowLibraryToStart) {
  const std::string libraries = runShell(folder, "ldd $(command -v isobar)").output;
  EXPECT_THAT(libraries, HasSubstr("libzstd"));
  EXPECT_THAT(libraries,
              testing::Not(testing::ContainsRegex("libQt|libvtk|libcu|libnv|libfftw|libmpi|libnetcdf|libhdf5")));
}

}  // namespace
}  // namespace isobar::tests
