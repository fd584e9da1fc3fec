// Everything about the user's kernel that needs no GPU: its description, arguments and compilation.

#include <cstring>
#include <regex>

#include "engine/arrays/npy.h"
#include "engine/core/error.h"
#include "engine/custom/arguments.h"
#include "engine/custom/compiler.h"
#include "engine/custom/custom.h"
#include "engine/custom/parallel_compile.h"
#include "engine/custom/signature.h"
#include "tests/support/programs.h"

namespace isobar::engine::custom {
namespace {

using testing::HasSubstr;
using tests::throwsSaying;

constexpr const char* kDescription = R"toml(source = "k.cu"
kernel = "scale<UNROLL>"
grid = ["ceil(n / (block_x * UNROLL))"]
restrictions = ["block_x % 32 == 0"]
[constants]
n = 1000
[tunables]
block_x = [128, 48, 64]
UNROLL = [1, 2]
FACTOR = [2, 3]
[[argument]]
name = "data"
type = "float32"
shape = ["n"]
fill = "index"
output = true
[[argument]]
name = "options"
fields = [{ name = "flag", type = "uint8", value = 7 }, { name = "table", type = "int16", shape = [3], fill = 5 },
          { name = "n", type = "int32", value = "n" }]
)toml";

constexpr const char* kSource = R"(struct Options { unsigned char flag; const short* table; int n; };
// __global__ void commentedOut(int a) {}
template <int UNROLL>
__global__ void __launch_bounds__(256) scale(float* __restrict__ data, Options options) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < options.n) data[i] *= FACTOR;
}
)";

class OwnKernel : public testing::Test {
 protected:
  OwnKernel() { tests::writeFile(folder / "k.cu", kSource); }

  Description read(const std::string& text) {
    tests::writeFile(folder / "k.toml", text);
    return readDescription(folder / "k.toml");
  }
  auto readingWith(const std::string& from, const std::string& to) {
    std::string text = kDescription;
    text.replace(text.find(from), from.size(), to);
    return [this, text] { read(text); };
  }

  tests::ScratchFolder folder;
};

TEST_F(OwnKernel, TheDescriptionGivesTheSpaceAndEachLaunch) {
  const std::string fromWindows = "\xef\xbb\xbf" + std::regex_replace(kDescription, std::regex("\n"), "\r\n");
  for (const std::string& text : {std::string(kDescription), fromWindows}) {
    const Description description = read(text);
    EXPECT_EQ(description.defaultShape, (BlockShape{128, 1}));
    EXPECT_EQ(shapesAlong(description.defaultShape, description.axes).size(), 12);
    EXPECT_EQ(description.plan(description.launch, parseShape("64,UNROLL=2")).blocks, 8);
    EXPECT_TRUE(description.plan(description.launch, {48, 1}).isExcluded);
  }
}

TEST_F(OwnKernel, AMistakeNamesItsLineAndKey) {
  const auto expect = [this](const char* from, const char* to, const char* message) {
    EXPECT_THAT(readingWith(from, to), throwsSaying<InputError>(message));
  };
  expect("restrictions", "restriction",
         "k.toml, line 4, restriction: there is no such key here; 'restrictions' may be meant");
  expect("ceil(n /", "ceil(m /", "line 3, grid: 'ceil(m / (block_x * UNROLL))' uses 'm'");
  expect("ceil(n /", "(n /", "must be a whole number from 1; round it with ceil()");
  expect("32 == 0", "32 = 0", "line 4, restrictions: 'block_x % 32 = 0' has = where == is meant");
  expect("[128, 48", "[48, 128", "line 4, restrictions: the first value of each tunable is its default");
  expect("[128, 48", "[128, 0", "line 8, block_x: a block's size");
  expect("float32", "real", "line 13, type: it must be float32");
  expect("shape = [\"n\"]", "shape = [\"block_x\"]", "line 14, shape: 'block_x' uses 'block_x'");
  expect("value = 7", "value = 300", "line 19, value: 300 does not fit in uint8");
  expect("output = true", "output = false", "no array has output = true");
  expect("grid =", "check = 0\ngrid =", "line 3, check: it must be true or false");
  expect("n = 1000", "n = 1,000", "k.toml, line 6: ");
  expect("kernel = ", "# kernel = ", "the key 'kernel' is missing");
  expect("k.cu", "gone.cu", "gone.cu cannot be read");
}

TEST_F(OwnKernel, AStructIsLaidOutAsInCAndGuardsCatchStrayWrites) {
  const Description description = read(kDescription);
  const auto executor = Executor::create(chooseDevice("serial"));
  Arguments arguments(*executor, description.arguments);
  struct Options {
    unsigned char flag;
    short* table;
    int n;
  };
  ASSERT_THAT(arguments.sizes(), testing::ElementsAre(sizeof(float*), sizeof(Options)));
  const auto* list = static_cast<void* const*>(arguments.list());
  float* data = *static_cast<float**>(list[0]);
  const Options options = *static_cast<Options*>(list[1]);
  EXPECT_EQ(options.flag, 7);
  EXPECT_EQ(options.table[2], 5);
  EXPECT_EQ(options.n, 1000);
  EXPECT_EQ(data[999], 999);
  EXPECT_EQ(arguments.arrayBehind({.parameter = 2, .offset = 8}).value().name, "table");
  EXPECT_FALSE(arguments.arrayBehind({.parameter = 2, .offset = 16}));
  EXPECT_LE(reinterpret_cast<std::uintptr_t>(options.table + 3) + GuardedArray::kGuardBytes,
            arguments.extent().start + arguments.extent().bytes);

  const auto checking = [&](const std::function<void()>& write) {
    for (GuardedArray& array : arguments.arrays()) array.restore();
    write();
    return [&] { std::ranges::for_each(arguments.arrays(), &GuardedArray::checkUntouched); };
  };
  EXPECT_NO_THROW(checking([&] { data[0] = data[999] = -1; })());
  EXPECT_THAT(checking([&] { data[1000] = 0; }), throwsSaying<RunError>("past the end of 'data'"));
  EXPECT_THAT(checking([&] { data[-1] = 0; }), throwsSaying<RunError>("before the start of 'data'"));
  EXPECT_THAT(checking([&] { options.table[3] = 0; }), throwsSaying<RunError>("past the end of 'table'"));
  EXPECT_THAT(checking([&] { options.table[1] = 0; }), throwsSaying<RunError>("changed 'table'"));
  EXPECT_EQ(data[999], 999);
}

TEST_F(OwnKernel, NpyFilesGiveTheSameNumbersHoweverTheyWereSaved) {
  const auto reading = [this](const std::string& layout, const std::string& data, int elements = 6) {
    const std::string header = "{" + layout + ", 'shape': (2, 3), }\n";
    tests::writeFile(folder / "a.npy",
                     std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header + data);
    std::vector<float> values(6);
    std::memcpy(values.data(), readNpy(folder / "a.npy", *findNumberType("float"), elements).data(), 24);
    return values;
  };
  const std::vector<float> expected{1, 2, 3, 4, 5, 6};
  EXPECT_EQ(reading("'descr': '<f4', 'fortran_order': False",
                    std::string(reinterpret_cast<const char*>(expected.data()), 24)),
            expected);
  EXPECT_EQ(reading("'descr': '|u1', 'fortran_order': True", "\1\4\2\5\3\6"), expected);
  EXPECT_EQ(reading("'descr': '>i2', 'fortran_order': False", std::string("\0\1\0\2\0\3\0\4\0\5\0\6", 12)), expected);
  EXPECT_THAT([&] { reading("'descr': '<f4'", "short"); }, throwsSaying<InputError>("is cut off"));
  EXPECT_THAT([&] { reading("'descr': '|u1'", "123456", 7); },
              throwsSaying<InputError>("has 6 elements where 7 are needed"));
  EXPECT_THAT([&] { reading("'descr': '<c8'", std::string(48, '\0')); },
              throwsSaying<InputError>("holds complex numbers"));
  EXPECT_THAT([&] { reading("'descr': '<U4'", ""); }, throwsSaying<InputError>("plain integers"));
}

TEST_F(OwnKernel, ADraftFollowsTheSignature) {
  const Description draft = read(draftDescription("k.cu", kSource));
  EXPECT_EQ(draft.launch.kernel, "scale<UNROLL>");
  ASSERT_EQ(draft.arguments.size(), 2);
  EXPECT_TRUE(draft.arguments[0].isOutput);
  ASSERT_EQ(draft.arguments[1].fields.size(), 3);
  EXPECT_EQ(draft.arguments[1].fields[0].type->name, "uint8");
  EXPECT_EQ(draft.arguments[1].fields[1].type->name, "int16");
  EXPECT_FALSE(draft.arguments[1].fields[1].isOutput);
  EXPECT_EQ(draft.arguments[1].fields[2].value, draft.arguments[0].elements());
  for (std::size_t length = 0; length < std::strlen(kSource); ++length)
    EXPECT_LE(findKernels(std::string(kSource, length)).size(), 1);
  EXPECT_EQ(findKernels(R"(void f() { puts("5\" wide"); putchar('"'); } __global__ void k(int n) {})").size(), 1);
  EXPECT_THAT([] { draftDescription("a.cu", "void f() {}"); }, throwsSaying<InputError>("no __global__ function"));
}

TEST(Comparison, AllowsItsToleranceButNeverANanOrAChangedInteger) {
  const auto executor = Executor::create(chooseDevice("serial"));
  const auto differs = [&](float actual, Elements elements) {
    alignas(8) const std::array<float, 3> got{1, 2, actual};
    alignas(8) const std::array<float, 3> want{1, 2, 100};
    return executor->firstDifference({got.data(), want.data(), sizeof got, elements, 1e-3}).value_or(0) / 4;
  };
  EXPECT_EQ(differs(100.09F, Elements::Float32), 0);
  EXPECT_EQ(differs(100.11F, Elements::Float32), 2);
  EXPECT_EQ(differs(std::nanf(""), Elements::Float32), 2);
  EXPECT_EQ(differs(100.00001F, Elements::Bytes), 2);
}

#if ISOBAR_HAS_CUDA
TEST_F(OwnKernel, ShapesShareACompilationUnlessTheCodeDiffers) {
  const Description description = read(kDescription);
  const auto job = [&](const char* shape) {
    return CompileJob(description, description.launch, parseShape(shape), "sm_90");
  };
  EXPECT_EQ(job("128").key(), job("64").key());
  EXPECT_NE(job("128").key(), job("128,FACTOR=3").key());
  EXPECT_EQ(job("128,UNROLL=2").kernel, "scale<2>");
  CompileJob stamping = job("128");
  stamping.stamps = true;
  EXPECT_THAT(compile(description, stamping).report.ptx, HasSubstr("globaltimer"));
}

TEST_F(OwnKernel, CompilingOnEveryCoreGivesTheSameCode) {
  const Description description = read(kDescription);
  std::vector<CompileJob> jobs;
  for (const char* shape : {"128", "128,FACTOR=3", "128,FACTOR=oops", "128,UNROLL=2"})
    jobs.emplace_back(description, description.launch, parseShape(shape), "sm_90");
  for (CompileJob& job : jobs) job.arrays = AddressRange{1 << 20, 1 << 20};
  const Binary second = compile(description, jobs[1]);
  const auto binaries = compileAll(description, jobs);
  EXPECT_EQ(binaries[1].value().cubin, second.cubin);
  EXPECT_EQ(binaries[1].value().checkedCubin, second.checkedCubin);
  EXPECT_NE(binaries[0].value().cubin, second.cubin);
  EXPECT_THAT([&] { binaries[2].value().require(); }, throwsSaying<CompileError>("oops"));
  EXPECT_NE(binaries[3].value().symbol, second.symbol);
}

TEST_F(OwnKernel, ACompilerErrorNamesItsLine) {
  tests::writeFile(folder / "k.cu", std::regex_replace(kSource, std::regex("options.n"), "options.m"));
  const Description description = read(kDescription);
  const Binary binary = compile(description, {description, description.launch, description.defaultShape, "sm_90"});
  EXPECT_THAT([&] { binary.require(); }, throwsSaying<CompileError>("k.cu(6): error"));
}

TEST(ExampleKernels, CompileWithoutWarningsOrSpills) {
  for (const char* name : {"transpose.toml", "stencil.toml", "reduction.toml"}) {
    const BuildReport report = buildFor(chooseDevice("serial"), tests::exampleKernel(name));
    EXPECT_TRUE(report.succeeded);
    EXPECT_EQ(report.log, "");
    EXPECT_GE(report.registers, 8);
    EXPECT_EQ(report.spilledBytes, 0);
    EXPECT_THAT(report.ptx, HasSubstr(".entry"));
  }
}
#endif

}  // namespace
}  // namespace isobar::engine::custom
