// What the program says of itself and of the system: the doctor, the manual page and completions.

#include "tests/app/cli/cli_fixture.h"
#include "tests/support/backends.h"

namespace isobar::tests {
namespace {

class Doctor : public Cli {
 protected:
  /// Each check's state and finding, by its name.
  std::map<std::string, std::string> examine(const std::string& environment) {
    std::map<std::string, std::string> found;
    const nlohmann::json report = json(environment + " " + (programFolder() / "isobar").string() + " doctor");
    for (const nlohmann::json& check : report["checks"])
      found[check["name"]] = check["state"].get<std::string>() + ": " + check["finding"].get<std::string>();
    return found;
  }
};

TEST_F(Doctor, WhatIsMissingHasARemedy) {
  auto found = examine("");
  EXPECT_THAT(found["MPI"], testing::StartsWith("ok: Two ranks run"));
  EXPECT_THAT(found["NetCDF"], testing::StartsWith("ok: "));

  found = examine("mkdir lib; echo >lib/libfftw3.so.3; LD_LIBRARY_PATH=lib CUDA_VISIBLE_DEVICES= PATH=");
  EXPECT_THAT(found["Driver"], testing::StartsWith("failed: "));
  EXPECT_THAT(found["Counters"], testing::StartsWith("skipped: "));
  EXPECT_THAT(found["MPI"], testing::HasSubstr("needs Open MPI's mpirun; install it"));
  EXPECT_THAT(found["FFTW"], testing::HasSubstr("install FFTW 3"));
}

#if ISOBAR_HAS_CUDA
TEST_F(Doctor, ADriverThatIsTooOldIsNamedAndTheCpuRuns) {
  const std::string old = "LD_LIBRARY_PATH='" + (programFolder() / "../lib/old-driver").string() + "'";
  EXPECT_THAT(examine(old)["Driver"],
              testing::ContainsRegex("too old: it supports CUDA 11.4.*install driver 5.. or later"));
  EXPECT_EQ(json(old + " " + small + " --steps 1")["backend"], "openmp");
}
#endif

TEST_F(Doctor, OnAGpuItTracesAndNoticesAnotherProfiler) {
  SKIP_WITHOUT_GPU();
  auto found = examine("");
  for (const char* name : {"Driver", "Toolkit", "Tracing"}) EXPECT_THAT(found[name], testing::StartsWith("ok: "));
  EXPECT_THAT(examine("isobar trace --")["Tracing"], testing::StartsWith("failed: Another profiler"));
}

TEST_F(Cli, WordsAreCompletedFromTheOptions) {
  for (const auto& [typed, offers] : {std::pair{"tr", "trace\n"},
                                      {"run o", "olam\n"},
                                      {"run olam --nxp 4 --prec", "--precision\n"},
                                      {"run olam --precision ''", "fp32\nfp64\n"},
                                      {"tune fft --backend s", "serial\n"},
                                      {"run olam --case mo", "moist-baroclinic-wave\nmountain-wave\n"},
                                      {"bench pro", "profiler\n"},
                                      {"stats ''", ""},
                                      {"run olam -o ''", ""},
                                      {"trace -- ls --", ""}})
    EXPECT_EQ(runShell(folder, std::string("isobar complete ") + typed).output, offers) << typed;
}

TEST_F(Cli, AMisspeltNameIsAnsweredWithTheRightOne) {
  expectOneSentence("isobar statz", 2, "'stats' may be meant");
  expectOneSentence("isobar run olam --nxp 4 --levles 12", 2, "'--levels' may be meant");
  writeFile(folder / "e.toml", "worklaod = 'olam'\n");
  expectOneSentence("isobar run e.toml", 2, "line 1, worklaod: there is no such key here; 'workload' may be meant");
  writeFile(folder / "e.toml", "workload = 'olam'\n[settings]\nlevles = 12\n");
  expectOneSentence("isobar run e.toml", 2, "'levels' may be meant");
}

TEST_F(Cli, TheManualPageHasEveryCommandThatHelpHas) {
  const std::string page = runShell(folder, "isobar manual").output;
  std::istringstream commands(runShell(folder, "isobar --help | sed -n 's/^  \\([a-z]*\\)   .*/\\1/p'").output);
  int count = 0;
  for (std::string command; commands >> command; ++count)
    EXPECT_THAT(page, testing::HasSubstr("\n.SS isobar " + command + "\n"));
  EXPECT_GT(count, 10);
  EXPECT_THAT(page, testing::HasSubstr(R"(\-\-checkpoint\-every)"));
}

}  // namespace
}  // namespace isobar::tests
