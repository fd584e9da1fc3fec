// Input past each stated limit is refused by name, with 2 GiB of memory and a second of processor time.

#include <fmt/core.h>

#include "tests/app/cli/cli_fixture.h"

namespace isobar::tests {
namespace {

class Limits : public Cli {
 protected:
  void expectRefused(const std::string& arguments, const std::string& limit) {
    // A sanitizer maps terabytes, and is several times slower.
    const std::string caps = kIsSanitized ? "" : "ulimit -v 2097152; ulimit -t 1; ";
    expectOneSentence(caps + "CUDA_VISIBLE_DEVICES= isobar " + arguments, 2, limit);
  }

  /// The text so many times, with its number in place of {}.
  static std::string repeated(int times, const std::string& text) {
    std::string all;
    for (int number = 0; number < times; ++number) all += fmt::format(fmt::runtime(text), number);
    return all;
  }
};

TEST_F(Limits, OfSizes) {
  expectRefused("run olam --levels 257", "256");
  expectRefused("run olam --nxp 1000 --levels 256", "fits");
  expectRefused("run fft --size 134217729", "134217728");
  expectRefused("run fft --transform fft2 --size 16384 --rows 16384", "134217728");
  expectRefused("run fft --size 65536 --batch 1000000", "fits");
  expectRefused("run transfer --size 16385", "16384");
  expectRefused("run olam --ranks 4097", "4096");
  if (kIsSanitized) return;
  expectRefused("run olam --nxp 200", "fits");
  expectRefused("run fft --size 1024 --batch 400000", "fits");
}

TEST_F(Limits, OfCasesExperimentsAndKernels) {
  const std::string air = readFile(programFolder() / "../share/isobar/cases/steady-jet.toml");
  for (const auto& [more, limit] :
       {std::pair{"[tracers]\n" + repeated(17, "t{} = 0\n"), "at most 16"},
        {repeated(65, "[[refine]]\nlatitude = {}\nlongitude = 0\nradius_km = 900\nhalvings = 1\n"), "at most 64"},
        {"[" + repeated(9000, "a.") + "a]\n", "more than 128 deep"}}) {
    writeFile(folder / "case.toml", air + more);
    expectRefused("run olam --case case.toml", limit);
  }
  writeFile(folder / "deep.toml", repeated(100000, "'a'.") + "a = 1\n");
  expectRefused("run deep.toml", "line 1: a key is nested more than 128 deep");
  writeFile(folder / "deep.toml", "a = " + repeated(100000, "["));
  expectRefused("run deep.toml", "nested");

  writeFile(folder / "huge.toml", "");
  resize_file(folder / "huge.toml", std::uintmax_t{3} << 30);
  for (const std::string command : {"run", "run custom", "run olam --case"})
    expectRefused(command + " huge.toml", "larger than");

  const std::string values = " = [" + repeated(101, "{},") + "]\n";
  writeFile(folder / "k.cu", "__global__ void k() {}");
  writeFile(folder / "k.toml", "source = 'k.cu'\nkernel = 'k'\ngrid = 1\n[tunables]\nblock_x = [32]\nA" + values + "B"
                                   + values + "C" + values);
  expectRefused("run custom k.toml", "the limit is 1000000");
}

TEST_F(Limits, OfTraces) {
  writeFile(folder / "a.json", R"({"traceEvents": [{"args": )" + repeated(129, "[") + repeated(129, "]") + "}]}");
  expectRefused("stats a.json", "128");
  resize_file(folder / "a.json", (std::uintmax_t{32} << 30) + 1);
  expectRefused("stats a.json", "32 GiB");
  writeFile(folder / "a.json", R"([{"name": ")" + std::string(65 << 20, 'a') + R"("}])");
  expectRefused("stats a.json", "64 MiB");
  writeFile(folder / "a.json", "[" + repeated(100001, R"({{"ph":"X","name":"a","ts":0,"dur":1,"pid":1,"tid":{}}},)"));
  expectRefused("stats a.json", "100000 threads");
}

}  // namespace
}  // namespace isobar::tests
