// The FFT from the command line: files in and out, and its ladder.

#include <cstring>

#include "engine/arrays/npy.h"
#include "tests/app/cli/cli_fixture.h"
#include "tests/support/npy_files.h"

namespace isobar::tests {
namespace {

class FftCli : public Cli {
 protected:
  std::vector<double> numbersIn(const std::string& name) const {
    const std::vector<std::byte> bytes = engine::NpyFile(folder / name).read(*engine::findNumberType("double"));
    std::vector<double> numbers(bytes.size() / sizeof(double));
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    return numbers;
  }
  static auto isNearly(const std::vector<double>& wanted) {
    return testing::Pointwise(testing::DoubleNear(1e-12), wanted);
  }

  const std::string transform = "isobar run fft --input x.npy --output y.npy --force";
};

TEST_F(FftCli, RunsAnyLength) {
  const auto result = json("isobar run fft --size 509 --batch 9 --output a.isobar -o a.NPY");
  EXPECT_GT(result["time_us"], 0);
  EXPECT_LT(result["relative_error"], 1e-6);
  EXPECT_EQ(numbersIn("a.NPY").size(), 2 * 9 * 509);
  EXPECT_EQ(json("isobar stats a.isobar")["steps"], 20);
}

TEST_F(FftCli, AFileGivesNumPysAnswerHoweverItWasSaved) {
  writeNpy<double>(folder / "x.npy", "'descr': '<f8', 'fortran_order': False", "(2,)", {1, 1e300});
  expectOneSentence(transform + " --precision fp32", 2, "x.npy");
  // [[1, 2, 3, 4], [0, 1, 0, 0]]
  const std::vector<double> spectra{10, 0, -2, 2, -2, 0, -2, -2, 1, 0, 0, -1, -1, 0, 0, 1};
  writeNpy<double>(folder / "x.npy", "'descr': '<f8', 'fortran_order': False", "(2, 4)", {1, 2, 3, 4, 0, 1, 0, 0});
  EXPECT_EQ(json(transform)["shape"], nlohmann::json({2, 4}));
  EXPECT_THAT(numbersIn("y.npy"), isNearly(spectra));
  EXPECT_THAT(readFile(folder / "y.npy"),
              testing::HasSubstr("{'descr': '<c16', 'fortran_order': False, 'shape': (2, 4), }"));
  writeNpy<std::int16_t>(folder / "x.npy", "'descr': '>i2', 'fortran_order': True", "(2, 4)",
                         {256, 0, 512, 256, 768, 0, 1024, 0});
  EXPECT_EQ(json(transform)["settings"]["precision"], "fp64");
  EXPECT_THAT(numbersIn("y.npy"), isNearly(spectra));
  writeNpy<float>(folder / "x.npy", "'descr': '<c8', 'fortran_order': True", "(2, 1, 4)",
                  {1, 0, 0, 0, 2, 0, 1, 0, 3, 0, 0, 0, 4, 0, 0, 0});
  EXPECT_EQ(json(transform)["settings"]["precision"], "fp32");
  EXPECT_THAT(numbersIn("y.npy"), isNearly(spectra));
}

TEST_F(FftCli, RealAndFilteredFilesGoThereAndBack) {
  const std::vector<double> image{3, 1, 4, 1, 5, 9, 2, 6, 5, 3};
  writeNpy(folder / "x.npy", "'descr': '<f8'", "(2, 5)", image);
  EXPECT_EQ(json(transform + " --transform rfft2")["shape"], nlohmann::json({2, 3}));
  json("isobar run fft --transform irfft2 --size 5 --input y.npy --output z.npy");
  EXPECT_THAT(numbersIn("z.npy"), isNearly(image));
  writeNpy<std::uint8_t>(folder / "h.npy", "'descr': '|b1'", "(5,)", {1, 0, 0, 0, 0});
  json(transform + " --transform filter --response h.npy");
  EXPECT_NEAR(numbersIn("y.npy")[2], 2.8, 1e-12);
  EXPECT_NEAR(numbersIn("y.npy")[18], 5, 1e-12);
}

TEST_F(FftCli, ABadFileIsNamedAndNothingIsLost) {
  writeFile(folder / "y.npy", "precious");
  const auto refused = [&](const std::string& cause, const std::string& options = "") {
    expectOneSentence(transform + options, 2, cause);
    EXPECT_EQ(readFile(folder / "y.npy"), "precious");
  };
  refused("x.npy cannot be read");
  writeFile(folder / "x.npy", "");
  refused("x.npy is empty");
  writeNpy<float>(folder / "x.npy", "'descr': '<f4'", "(3, 0)", {});
  refused("nothing to transform");
  writeNpy<float>(folder / "x.npy", "'descr': '<f4'", "(99999999999, 99999999999)", {});
  refused("impossible shape");
  writeNpy<float>(folder / "x.npy", "'descr': '<c8'", "(3,)", {1, 2, 3, 4, 5, 6});
  refused("takes real ones", " --transform rfft");
  refused("needs two axes", " --transform fft2");
  refused("makes the size 3, not 8", " --size 8");
  refused("the size is 4 or 5, not 7", " --transform irfft --size 7");
  expectOneSentence("isobar run fft --input x.npy --output y.npy", 2, "--force");
  const std::string whole = readFile(folder / "x.npy");
  for (std::size_t size = 1; size < whole.size(); size += 9) {
    writeFile(folder / "x.npy", whole.substr(0, size));
    refused("is cut off");
  }
  expectOneSentence(small + " --output z.npy", 2, "not one array");
}

TEST_F(FftCli, OverflowFailsWhileUnderflowAndNanPass) {
  writeNpy(folder / "x.npy", "'descr': '<f4'", "(60,)", std::vector<float>(60, 1e38));
  expectOneSentence(transform, 1, "not finite in FP32");
  EXPECT_FALSE(exists(folder / "y.npy"));
  EXPECT_LT(json(transform + " --precision fp64")["relative_error"], 1e-15);
  writeNpy<float>(folder / "x.npy", "'descr': '<f4'", "(5,)", {1e-44, 0, 3e-45, 0, 0});
  EXPECT_LT(json(transform)["relative_error"], 1e-6);
  writeNpy<float>(folder / "x.npy", "'descr': '<f4'", "(2,)", {1, NAN});
  EXPECT_TRUE(json(transform)["relative_error"].is_null());
  expectOneSentence("isobar ladder fft --input x.npy", 2, "The input is not finite");
}

TEST_F(FftCli, ItsLadderChecksEachRungOnOneBatchBesideItsPeers) {
  const auto ladder = json("isobar ladder fft --size 64 --batch 40 --backend serial -o l.isobar");
  std::vector<std::string> names;
  for (const auto& rung : ladder["rungs"]) {
    names.push_back(rung["name"]);
    EXPECT_EQ(rung["correct"], true);
    EXPECT_GT(rung["error"], 0);
    EXPECT_EQ(rung["beside"], names.back() == "fftw");
  }
  EXPECT_THAT(names, testing::ElementsAre("dft", "radix-2", "stockham", "twiddles", "tuned", "fftw"));
  EXPECT_EQ(ladder["rungs"][0]["figures"]["operations"]["value"], 8 * 64 * 64);
  EXPECT_EQ(ladder["rungs"][2]["why"], "Trips through memory: 7 → 6");
  const std::string climbed = json("isobar ladder fft --size 4000 --variant dft -o m.isobar")["title"];
  EXPECT_EQ(json("isobar stats m.isobar")["title"], climbed + ", fp32, dft");
}

}  // namespace
}  // namespace isobar::tests
