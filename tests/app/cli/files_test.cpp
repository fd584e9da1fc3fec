// History, checkpoints, experiments and `isobar fields`, from a user's shell.

#include "profiler/capture/capture_file.h"
#include "tests/app/cli/cli_fixture.h"

namespace isobar::tests {
namespace {

using Json = nlohmann::json;

class CliFiles : public Cli {
 protected:
  Json variable(const std::string& arguments, const std::string& name) {
    const Json variables = json("isobar fields " + arguments)["variables"];
    for (const Json& one : variables) {
      if (one["name"] == name) return one;
    }
    throw std::runtime_error("No variable " + name);
  }

  void expectNoLeftovers() { EXPECT_EQ(runShell(folder, "ls -A | grep part").output, ""); }

  const std::string tiny = "isobar run olam --nxp 4 --levels 11 --dt 900 --backend serial";
};

TEST_F(CliFiles, AHistoryHasTheTimesAndFieldsAskedFor) {
  const Json run =
      json(tiny + " --steps 7 --history h.nc --history-every 0.6 --history-field surface_pressure,temperature");
  const Json fields = json("isobar fields h.nc");
  EXPECT_EQ(fields["cells"], run["cells"]);
  EXPECT_EQ(fields["variables"].size(), 2);
  // The steps nearest to 36 and 72 minutes, and the last.
  EXPECT_EQ(fields["times"],
            Json({"2000-01-01 00:00:00", "2000-01-01 00:30:00", "2000-01-01 01:15:00", "2000-01-01 01:45:00"}));
  EXPECT_EQ(run["history_records"], 4);
  EXPECT_LE(variable("h.nc", "surface_pressure")["min"], run["min_surface_pressure_hpa"].get<double>() + 1e-3);
  EXPECT_EQ(variable("h.nc", "surface_pressure")["units"], "hPa");
  EXPECT_EQ(json(tiny + " --days 1 --history h.nc --force --history-field surface_pressure")["history_records"], 25);
}

TEST_F(CliFiles, ARestartGoesOnBitForBit) {
  for (const std::string precision : {"fp32", "fp64"}) {
    const std::string start = tiny + " --force --precision " + precision;
    runShell(folder, "mkdir -p parts");
    const Json whole = json(start + " --steps 10 --checkpoint whole --history whole.nc --history-every 1");
    json(start + " --steps 3 --checkpoint parts/state --history parts/b.nc --history-every 1");
    const Json rest = json(
        "isobar run olam --backend openmp --block winds=7 --restart parts/state --checkpoint parts/state "
        "--steps 7 --dt 900.0 --force --history parts/a.nc --history-every 1");
    EXPECT_TRUE(readFile(folder / "whole") == readFile(folder / "parts/state"));
    for (const char* key : {"days", "last_step", "mass_drift", "max_w"}) EXPECT_EQ(rest.at(key), whole.at(key)) << key;
    EXPECT_EQ(rest["first_step"], 3);
    EXPECT_EQ(rest["steps"], 7);
    EXPECT_NEAR(rest["cell_level_steps_per_s"].get<double>() * rest["seconds"].get<double>(), 162 * 11 * 7, 1e-3);

    const Json difference = json("isobar fields parts --minus whole.nc");
    EXPECT_EQ(difference["times"].size(), 4);
    for (const Json& one : difference["variables"]) EXPECT_TRUE(one["min"] == 0 && one["max"] == 0) << one;
  }
}

TEST_F(CliFiles, ARestartKeepsItsCaseFileAndItsWater) {
  std::filesystem::copy_file(ISOBAR_CASES "/moist-baroclinic-wave.toml", folder / "mine.toml");
  json(tiny + " --case mine.toml --steps 6 --checkpoint whole");
  json(tiny + " --case mine.toml --steps 2 --checkpoint part");
  json("isobar run olam --restart part --case mine.toml --steps 0");
  expectOneSentence("echo '#' >> mine.toml; isobar run olam --restart part --case mine.toml", 2, "another case");
  json("rm mine.toml; isobar run olam --restart part --steps 4 --checkpoint rest");
  EXPECT_TRUE(readFile(folder / "whole") == readFile(folder / "rest"));
}

TEST_F(CliFiles, ACaptureHasThePressureLevelAskedForAndReadingsWithEachFrame) {
  json(tiny + " --steps 4 --frame-every 2 --field height:500hPa -o a.isobar");
  std::vector<std::int64_t> readings;
  std::vector<float> heights;
  profiler::readCapture(folder / "a.isobar", [&](wire::Record&& record, double) {
    if (record.has_readings()) readings.push_back(record.readings().step());
    heights.insert(heights.end(), record.frame().values().begin(), record.frame().values().end());
    return true;
  });
  EXPECT_THAT(readings, testing::ElementsAre(0, 2, 4));
  EXPECT_THAT(heights, testing::AllOf(testing::SizeIs(3 * 162), testing::Each(testing::FloatNear(5300, 650))));
}

TEST_F(CliFiles, MistakesAreRefusedAndCostNoFile) {
  json(tiny + " --steps 2 --checkpoint state --history h.nc");
  const std::string history = readFile(folder / "h.nc");
  expectOneSentence(tiny + " --history h.nc", 2, "--force");
  expectOneSentence(tiny + " --checkpoint state", 2, "--force");
  expectOneSentence(tiny + " --history h.nc --force --history-field heat", 2, "no field 'heat'");
  expectOneSentence(tiny + " --history h.nc --force -o a.isobar --field temperature:3hPa", 2, "temperature");
  expectOneSentence(tiny + " --history h.nc --checkpoint ./h.nc --force", 2, "--history and --checkpoint both name");
  expectOneSentence(tiny + " --restart state --history state --force", 2, "--restart and --history both name");
  expectOneSentence("isobar run olam --restart state --nxp 5 --steps 1", 2, "made with nxp 4, not 5");
  expectOneSentence("isobar run olam --restart state", 2, "where its run ends");
  expectOneSentence("isobar run olam --restart h.nc", 2, "not a checkpoint");
  expectOneSentence("head -c -9 state > cut && isobar run olam --restart cut", 2, "cut off");
  expectOneSentence("isobar run fft --restart state", 2, "of olam, not of fft");
  expectOneSentence("isobar run fft --size 8 --batch 1 --history x.nc", 2, "no history");
  expectOneSentence("isobar run fft --size 8 --batch 1 --checkpoint x", 2, "no checkpoint");
  expectOneSentence("isobar fields state", 2, "--restart");
  expectOneSentence("isobar run fields", 2, "isobar fields");
  EXPECT_TRUE(readFile(folder / "h.nc") == history);
  expectNoLeftovers();
}

TEST_F(CliFiles, AnInterruptedRunLeavesItsFilesAndIsFinishedByARestart) {
  expectOneSentence(tiny + " --days 1000 --history h.nc --history-every 24 --checkpoint state --checkpoint-every 2 & "
                           "for i in $(seq 3000); do test -e state && break; sleep 0.01; done; kill $!; wait $!",
                    1, "; --restart state goes on from step");
  EXPECT_GE(json("isobar fields h.nc")["times"].size(), 3);
  const Json next = json("isobar run olam --restart state --steps 1");
  EXPECT_GE(next["first_step"], 192);
  writeFile(folder / "a.toml", "workload = 'olam'\nsteps = " + next["last_step"].dump());
  EXPECT_EQ(json("isobar run a.toml --restart state")["max_w"], next["max_w"]);
  expectNoLeftovers();
}

TEST_F(CliFiles, AFullDiskLeavesEveryFileReadable) {
  const auto limited = [&](int kilobytes) {
    return "ulimit -f " + std::to_string(2 * kilobytes) + "; " + tiny + " --force";
  };
  for (const int kilobytes : {1000, 1500}) {
    const Outcome outcome =
        runShell(folder, limited(kilobytes) + " --days 9 --history h.nc --history-every 0.25 --checkpoint state");
    EXPECT_EQ(outcome.exitCode, 1);
    const std::size_t records = json("isobar fields h.nc")["times"].size();
    EXPECT_THAT(outcome.errors,
                testing::HasSubstr("ends after record " + std::to_string(records) + "; --restart state"));
    EXPECT_GT(variable("h.nc", "temperature")["min"], 100);
  }
  const std::string state = readFile(folder / "state");
  for (const int kilobytes : {1, static_cast<int>(state.size() - 1) / 1024})
    expectOneSentence(limited(kilobytes) + " --steps 1 --checkpoint state", 1, "Cannot write state: File too large");
  expectOneSentence(limited(1) + " --steps 1 --history h.nc", 1, "File too large");
  EXPECT_TRUE(readFile(folder / "state") == state);
  EXPECT_GT(json("isobar fields h.nc")["times"].size(), 1);
  expectNoLeftovers();
}

TEST_F(CliFiles, AnExperimentGivesTheDefaultsOfARun) {
  writeFile(folder / "a.toml",
            "workload = 'olam'\nsteps = 3\nblocks = ['winds=8']\n[settings]\nnxp = 4\nlevels = 11\n[view]\nx = 1\n");
  const Json run = json("isobar run a.toml --backend serial");
  EXPECT_EQ(run["steps"], 3);
  EXPECT_EQ(run["max_w"], json("isobar run olam --nxp 4 --levels 11 --steps 3 --backend serial")["max_w"]);
  const Json changed = json("isobar run a.toml --backend serial --levels 12 --days 0");
  EXPECT_EQ(Json({changed["cells"], changed["levels"], changed["steps"]}), Json({162, 12, 0}));

  for (const auto& [text, cause] :
       {std::pair{"workload = 'olam'\n[settings]\nnxp = 1", "a.toml, line 3, nxp: The setting nxp must be"},
        {"workload = 'olam'\n[settings]\nnpx = 4", "line 3, npx"},
        {"workload = 'weather'",
         "line 1, workload: There is no workload 'weather'; choose one of olam, fft, transfer, custom."},
        {"workload = 'olam'\nblocks = 'wind=8'\nsettings.nxp = 2", "wind"},
        {"[initial]", "--case a.toml"}}) {
    writeFile(folder / "a.toml", text);
    expectOneSentence("isobar run a.toml", 2, cause);
  }
}

}  // namespace
}  // namespace isobar::tests
