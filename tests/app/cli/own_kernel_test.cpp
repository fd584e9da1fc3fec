// The user's kernel on a real GPU. A fault can spoil a card for other programs, so no kernel here could cause one.

#include "tests/app/cli/cli_fixture.h"
#include "tests/support/probing_kernels.h"

namespace isobar::tests {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class OwnKernelOnGpu : public Cli {
 protected:
  void SetUp() override {
    if (json("isobar devices")["devices"][0]["backend"] != "cuda") GTEST_SKIP() << "There is no GPU.";
  }

  /// A kernel of (out, in, n) over n floats. `settings` gives its grid and tunables.
  void write(const std::string& body, const std::string& settings, int n = 1 << 22) {
    writeFile(folder / "k.cu",
              "__global__ void k(float* out, const float* in, int n) {\n  const int i = blockIdx.x * blockDim.x + "
              "threadIdx.x;\n"
                  + body + "\n}\n");
    writeFile(
        folder / "k.toml",
        "source = 'k.cu'\nkernel = 'k'\nconstants = { n = " + std::to_string(n) + " }\n"
        "argument = [{ name = 'out', type = 'float', shape = 'n', output = true },\n"
        "  { name = 'in', type = 'float', shape = 'n', fill = 'random' }, { name = 'n', type = 'int', value = 'n' }]\n"
            + settings);
  }

  /// One of probing_kernels.h, with every mode, over 1024 floats.
  void writeModes(const std::string& source, int modes, const std::string& more = "") {
    std::string values = "0";
    for (int mode = 1; mode < modes; ++mode) values += ", " + std::to_string(mode);
    write("", more + "grid = 4\nshared = 1024\n[tunables]\nblock_x = 256\nMODE = [" + values + "]", 1024);
    writeFile(folder / "k.cu", source);
  }

  /// "outcome: detail" for each shape.
  std::map<std::string, std::string> tune(const std::string& options = "") {
    const auto result = json("isobar tune custom k.toml " + options);
    std::map<std::string, std::string> outcomes;
    for (const auto& trial : result["trials"])
      outcomes[trial["shape"]] = trial["outcome"].get<std::string>() + ": " + trial.value("detail", "");
    return outcomes;
  }

  void expectRule(const std::string& rule, const std::string& planted, const std::string& mended) {
    for (const std::string& shape : {planted, mended}) {
      const auto result = json("isobar run custom k.toml --steps 2 --explain --block k=" + shape);
      if (result.contains("why_no_counters")) GTEST_SKIP() << result["why_no_counters"];
      const auto& advice = result["explained"]["k"]["advice"];
      EXPECT_EQ(std::ranges::any_of(advice, [&](const auto& item) { return item["rule"] == rule; }), shape == planted)
          << shape << result["explained"];
    }
  }

  const std::string perElement = "grid = 'ceil(n / block_x)'\n";
};

TEST_F(OwnKernelOnGpu, AStrayAccessIsStoppedAndNamed) {
  writeModes(kStrayingKernel, kStrayingModes);
  auto outcomes = tune();
  EXPECT_EQ(outcomes["256"], "ok: ");
  const std::array<const char*, kStrayingModes - 1> deeds{
      "read 4 bytes 4.0 TiB past the end of 'in', at k.cu line 11.",
      "wrote 4 bytes at 0x",
      "updated 4 bytes at 0x",
      "read 8 bytes at an address that is not a multiple of 8, at k.cu line 14.",
      "read 4 bytes outside the block's shared memory",
      "read 4 bytes outside its local arrays",
      "read 4 bytes outside the __constant__ variables",
      "read 4 bytes through a null pointer, at k.cu line 3.",
      "read 4 bytes outside the block's shared memory",
      "read 4 bytes outside its local arrays",
      "read 4 bytes at an address that is not a multiple of 4",
      "read 4 bytes at 0x",
      "read 4 bytes 1.0 GiB before the start of 'out'"};
  for (int mode = 1; mode < kStrayingModes; ++mode) {
    EXPECT_THAT(outcomes["256,MODE=" + std::to_string(mode)],
                StartsWith(std::string("crashed: Thread 5 of block 3 ") + deeds[mode - 1]));
  }
}

TEST_F(OwnKernelOnGpu, AStrayAccessEndsARunAndAReference) {
  writeModes(kStrayingKernel, 3);
  expectOneSentence("isobar run custom k.toml --block k=256,MODE=2", 1, "Thread 5 of block 3 wrote 4 bytes");
  const std::string straying = std::string("#undef MODE\n#define MODE 1\n") + kStrayingKernel;
  writeModes(straying, 1);
  expectOneSentence("isobar run custom k.toml --untuned", 1, "past the end of 'in'");
  expectOneSentence("isobar tune custom k.toml", 1, "The reference failed, so no trial can be checked. Thread 5");
  writeModes(straying, 1, "reference = { kernel = 'k', block = 256, grid = 4 }\n");
  expectOneSentence("isobar tune custom k.toml", 1, "The reference failed, so no trial can be checked. Thread 5");
  writeModes(straying, 1, "check = false\n");
  EXPECT_EQ(tune()["256"], "ok: ");
}

TEST_F(OwnKernelOnGpu, NoLawfulAccessIsStopped) {
  writeModes(kLawfulKernel, kLawfulModes);
  const auto outcomes = tune();
  EXPECT_EQ(outcomes.size(), kLawfulModes);
  for (const auto& [shape, outcome] : outcomes) EXPECT_EQ(outcome, "ok: ") << shape;
}

TEST_F(OwnKernelOnGpu, ThreadsThatWaitForAStoppedOneAreReleased) {
  write(R"(
  __shared__ volatile int isReady;
  if (threadIdx.x == 0) isReady = 0;
  __syncthreads();
  if (MODE == 1 && i == 0) asm volatile("{ .reg .b32 unused; ld.b32 unused, [%0]; }" :: "l"(out + (1LL << 40)));
  if (threadIdx.x == 0) isReady = 1;
  for (const long long start = clock64(); !isReady && clock64() - start < 8'000'000'000LL;) {}
  out[i] = in[i];)",
        perElement + "[tunables]\nblock_x = 256\nMODE = [0, 1]", 1024);
  EXPECT_THAT(tune("--timeout 0.2")["256,MODE=1"], StartsWith("crashed: Thread 0"));
}

TEST_F(OwnKernelOnGpu, ACounterIsResetBetweenTimedLaunches) {
  // A counter that ran on would make a later launch spin until its trial timed out.
  writeFile(folder / "k.cu", R"(__global__ void k(int* count) {
  if (atomicAdd(count, 1) < 32) return;
  for (const long long start = clock64(); clock64() - start < 2'000'000'000;) {}
})");
  writeFile(folder / "k.toml",
            "source = 'k.cu'\nkernel = 'k'\ngrid = 1\ntunables = { block_x = 32 }\n"
            "argument = [{ name = 'count', type = 'int', shape = 1, fill = 0, output = true }]");
  EXPECT_EQ(tune("--timeout 0.2")["32"], "ok: ");
}

TEST_F(OwnKernelOnGpu, EachWayOfFailingCostsOneTrial) {
  write(R"(
  if (i >= n) return;
  out[i] = 2 * in[i] + (MODE == 1 && i == 77);
  if (MODE == 2 && i == 0) out[n] = 1;
  if (MODE == 3 && i == 0) asm volatile("{ .reg .b32 unused; ld.b32 unused, [%0]; }" :: "l"(out + (1LL << 40)));
  if (MODE == 4) for (const long long start = clock64(); clock64() - start < 6'000'000'000LL && i == 0;) out[0] = 2 * in[0];
  static_assert(MODE != 5, "planted");)",
        perElement + "[tunables]\nblock_x = [256, 2048]\nMODE = [0, 1, 2, 3, 4, 5, 6]");
  auto outcomes = tune("--timeout 1");
  EXPECT_EQ(outcomes.size(), 14);
  EXPECT_EQ(outcomes["256"], "ok: ");
  EXPECT_THAT(outcomes["256,MODE=1"], StartsWith("wrong: Element 77 of 'out'"));
  EXPECT_THAT(outcomes["256,MODE=2"], StartsWith("wrong: The kernel wrote past the end of 'out'"));
  EXPECT_THAT(outcomes["256,MODE=3"], StartsWith("crashed: Thread 0 of block 0 read 4 bytes "));
  EXPECT_THAT(outcomes["256,MODE=4"], StartsWith("timed out: "));
  EXPECT_THAT(outcomes["256,MODE=5"], StartsWith("failed to compile: The kernel does not compile: k.cu(9)"));
  EXPECT_EQ(outcomes["256,MODE=6"], "ok: ");
  EXPECT_THAT(outcomes["2048"], StartsWith("over a limit: "));

  const auto swept = json("isobar tune custom k.toml --sweep MODE --timeout 1");
  EXPECT_EQ(swept["trials"].size(), 7);
  EXPECT_EQ(std::ranges::count_if(swept["trials"], [](const auto& trial) { return trial["outcome"] == "ok"; }), 2);
}

TEST_F(OwnKernelOnGpu, ADescriptionThatDoesNotFitTheKernelIsRefused) {
  write("", perElement + "[tunables]\nblock_x = 256");
  writeFile(folder / "k.cu", "__global__ void k(float*, const float*, size_t) {}");
  expectOneSentence("isobar run custom k.toml", 2,
                    "Parameter 3 of the kernel takes 8 bytes, and the argument 'n' has 4");
  writeFile(folder / "k.cu", "__global__ void other() {}");
  expectOneSentence("isobar tune custom k.toml", 2, "has no such kernel");
}

TEST_F(OwnKernelOnGpu, TheExamplesPassEveryTrial) {
  for (const char* name : {"transpose.toml", "stencil.toml", "reduction.toml"}) {
    const auto result = json("isobar tune custom --exhaustive '" + exampleKernel(name) + "'");
    for (const auto& trial : result["trials"])
      EXPECT_THAT(trial["outcome"].get<std::string>(), testing::AnyOf("ok", "over a limit")) << trial;
    EXPECT_EQ(json("isobar run custom '" + exampleKernel(name) + "'").contains("tuned"), result["stored"]);
  }
}

TEST_F(OwnKernelOnGpu, AdviceOnPartialWarps) {
  write("if (i < n) out[i] = in[i];", perElement + "[tunables]\nblock_x = [256, 48]");
  expectRule("partial_warps", "48", "256");
}

TEST_F(OwnKernelOnGpu, AdviceOnOccupancy) {
  write("if (i < n) out[i] = in[i];", perElement + "shared = 'HOG * 1024'\n[tunables]\nblock_x = 128\nHOG = [0, 47]");
  expectRule("occupancy", "128,HOG=47", "128");
}

TEST_F(OwnKernelOnGpu, AdviceOnTheTailWave) {
  // Blocks of 1024 threads fit one or two to a multiprocessor, so this is at worst two waves and one block.
  const int units = json("isobar devices")["devices"][0]["units"];
  write("for (int j = i; j < n; j += gridDim.x * blockDim.x) out[j] = in[j];",
        "grid = '" + std::to_string(2 * units) + " + EXTRA'\n[tunables]\nblock_x = 1024\nEXTRA = [0, 1]");
  expectRule("tail_wave", "1024,EXTRA=1", "1024");
}

TEST_F(OwnKernelOnGpu, AdviceOnCoalescing) {
  write("out[i] = in[size_t(i) * STRIDE % n];", perElement + "[tunables]\nblock_x = 256\nSTRIDE = [1, 33]");
  expectRule("uncoalesced", "256,STRIDE=33", "256");
}

TEST_F(OwnKernelOnGpu, AdviceOnBankConflicts) {
  write(
      "__shared__ float s[256 * 33];\ns[threadIdx.x * PITCH] = in[i];\n__syncthreads();\nout[i] = s[(255 - "
      "threadIdx.x) * PITCH];",
      perElement + "[tunables]\nblock_x = 256\nPITCH = [33, 32]");
  expectRule("bank_conflicts", "256,PITCH=32", "256");
}

TEST_F(OwnKernelOnGpu, AdviceOnSpills) {
  write(
      "float v[48];\nfor (int k = 0; k < 48; ++k) v[k] = in[(i + 64 * k) % n];\nfor (int r = 0; r < n >> 20; ++r)\n"
      "#pragma unroll\nfor (int k = 0; k < 48; ++k) v[k] = v[k] * v[(k + 7) % 48] + 0.1f;\nfloat sum = 0;\nfor (float "
      "x : v) sum += x;\nout[i] = sum;",
      perElement + "[tunables]\nblock_x = 256\nmax_registers = [128, 32]");
  expectRule("spills", "256,max_registers=32", "256");
}

TEST_F(OwnKernelOnGpu, AdviceOnLaunchGaps) {
  const auto rules = [this](const char* variant) {
    return json(std::string("isobar run olam --steps 50 --explain --nxp 3 --precision fp32 --variant ")
                + variant)["advice"]
        .dump();
  };
  EXPECT_THAT(rules("registers"), HasSubstr("launch_gaps"));
  EXPECT_THAT(rules("graph"), testing::Not(HasSubstr("launch_gaps")));
}

}  // namespace
}  // namespace isobar::tests
