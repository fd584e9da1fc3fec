#include "engine/fields/experiment.h"

#include <random>

#include "engine/core/error.h"
#include "tests/support/scratch.h"

namespace isobar::engine {
namespace {

class Experiments : public testing::Test {
 protected:
  Experiment read(const std::string& text) {
    remove(path);  // Overwriting would wait for the disk.
    tests::writeFile(path, text);
    return readExperiment(path);
  }

  tests::ScratchFolder folder;
  std::filesystem::path path = folder / "a.toml";
};

TEST_F(Experiments, AnyTextComesBackAsItWasSaved) {
  const std::vector<std::string> pieces{"\n", "\r\n", "'", "'''", "\"",  "\"\"\"", "\\",
                                        "\t", " ",    "é", "#",   "0",   "7",      ".",
                                        "-",  "e",    "=", "[a]", "inf", "\x01",   "\xef\xbb\xbf"};
  std::mt19937 random(4);
  const auto text = [&] {
    std::string made;
    for (unsigned count = random() % 6; count > 0; --count) made += pieces[random() % pieces.size()];
    return made;
  };
  for (int trial = 0; trial < 2000; ++trial) {
    Experiment saved{.workload = "olam",
                     .settings = {{"case_text", text() + "\n"}, {"dt", text()}},
                     .blocks = {"winds=32x4,carveout=50"},
                     .view = {{"a key.", text()}}};
    if (trial % 3 == 1) saved.days = trial / 7.0;
    if (trial % 3 == 2) saved.steps = trial;
    ASSERT_EQ(read(experimentText(saved)), saved) << experimentText(saved);
  }
}

TEST_F(Experiments, PathsAreRelativeToTheFile) {
  EXPECT_EQ(read("workload = 'olam'\nsettings.case = 'cases/b.toml'").settings["case"], folder / "cases/b.toml");
  EXPECT_EQ(read("workload = 'olam'\nsettings.case = 'earth'").settings["case"], "earth");
  EXPECT_EQ(read("workload = 'fields'\nsettings.files = ['a.nc', '/b.nc']").settings["files"],
            (folder / "a.nc").string() + "\n/b.nc");
}

TEST_F(Experiments, AMistakeNamesItsLineAndKey) {
  for (const auto& mistake : std::vector<std::pair<std::string, std::string>>{
           {"day = 3", "line 2, day: there is no such key here; 'days' may be meant"},
           {"days = -1", "line 2, days: it must be a number"},
           {"steps = 1.5", "line 2, steps: it must be a whole number"},
           {"days = 1\nsteps = 1", "line 3, steps: give days or steps"},
           {"format = 2\nnew = 1", "has format version 2"},
           {"[settings]\nnxp = {}", "line 3, nxp"}}) {
    EXPECT_THAT([&] { read("workload = 'olam'\n" + mistake.first); }, tests::throwsSaying<InputError>(mistake.second));
  }
}

TEST_F(Experiments, AreToldFromCasesAndKernels) {
  for (const auto& [text, kind] : {std::pair{"workload = 'fft'", TomlKind::Experiment},
                                   {"[initial]\nworkload = 1", TomlKind::Case},
                                   {"source = 'a.cu'", TomlKind::Kernel}}) {
    tests::writeFile(path, text);
    EXPECT_EQ(tomlKindOf(path), kind);
  }
}

}  // namespace
}  // namespace isobar::engine
