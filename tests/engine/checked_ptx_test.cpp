// The checked build of the user's kernel, as far as that can be seen with no GPU.

#include "engine/custom/checked_ptx.h"

#include <fmt/core.h>

#include <bit>

#include "engine/core/error.h"
#include "engine/custom/assembler.h"
#include "engine/custom/compiler.h"
#include "tests/support/probing_kernels.h"
#include "tests/support/programs.h"

namespace isobar::engine::custom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr AddressRange kArrays{0x7f0000000000, 1 << 20};

CheckedPtx checkedBody(const std::string& body, const std::string& declarations = "") {
  return checkedPtx(".version 8.0\n.target sm_90\n.address_size 64\n" + declarations
                        + ".visible .entry k(.param .u64 k_param_0, .param .align 8 .b8 k_param_1[16])\n.maxnreg 200\n"
                          "{\n.reg .pred %p<2>;\n.reg .b32 %r<9>;\n.reg .b64 %rd<9>;\n"
                        + body + "\nret;\n}\n.file 1 \"k.cu\"\n.file 2 \"other/k.h\"\n",
                    "k", kArrays, "k.cu");
}

/// "deed space base offset alignment" of each access, with the deed and the space as numbers.
std::vector<std::string> accessesIn(const char* statement) {
  std::vector<std::string> all;
  for (const Access& access : accessesOf(Instruction(statement), false)) {
    all.push_back(fmt::format("{} {} {} {} {}", static_cast<int>(access.deed), static_cast<int>(access.space),
                              access.base, access.offset, access.alignment));
  }
  return all;
}

std::string wordOf(const Site& site) { return fmt::format("{:#x}", std::bit_cast<std::uint64_t>(site)); }

TEST(Ptx, IsSplitIntoStatements) {
  EXPECT_THAT(splitPtx(".target sm_90 // a; b\n.global .b8 s[2] = {1, 2};.func (.param .b32 r) f()\n{ /* } */ L1 :\n"
                       "{@!p ld.shared::cta.v2.b32 {a,b},\n[c];}.pragma \"//\";}"),
              ElementsAre(".target sm_90 ", ".global .b8 s[2] = {1, 2};", ".func (.param .b32 r) f()\n", "{",
                          "L1 :", "{", "@!p ld.shared::cta.v2.b32 {a,b},\n[c];", "}", ".pragma \"//\";", "}"));
  EXPECT_EQ(functionNamed(".weak .func (.param .b32 r) f(\n.param .b64 a)"), "f");
  EXPECT_EQ(Instruction("@ ! p st.b8 [a], b;").guard, "!p");
  const Variable variable = variablesOf(".global .attribute(.managed) .align 16 .u32 table[3][3] = {{1}};").at(0);
  EXPECT_EQ(variable.name, "table");
  EXPECT_EQ(variable.bytes, 48);
}

TEST(Ptx, EachAccessHasItsSpaceAddressAndSize) {
  EXPECT_THAT(accessesIn("ld.global.nc.L2::128B.v4.f32 {a, b, c, d}, [%rd1+-16];"), ElementsAre("1 1 %rd1 -16 16"));
  EXPECT_THAT(accessesIn("ldu.u8 a, [table];"), ElementsAre("1 0 table 0 1"));
  EXPECT_THAT(accessesIn("@p st.local.v2.f64 [ a - 8 ], {b, c};"), ElementsAre("2 3 a -8 16"));
  EXPECT_THAT(accessesIn("atom.shared::cta.add.noftz.bf16x2 a, [b+4], c;"), ElementsAre("3 2 b 4 4"));
  EXPECT_THAT(accessesIn("red.and.release.cta.b64 [a],b;"), ElementsAre("3 0 a 0 8"));
  EXPECT_THAT(accessesIn("cp.async.ca.shared.global [a], [b+8], 8;"), ElementsAre("2 2 a 0 8", "1 1 b 8 8"));
  EXPECT_THAT(accessesIn("cp.async.bulk.global.shared::cta.bulk_group [a], [b], n;"),
              ElementsAre("2 1 a 0 16", "1 2 b 0 16"));
  for (const char* none : {"ld.param.u64 a, [k_param_0];", "prefetch.global.L2 [a];", "cp.async.wait_group 0;"})
    EXPECT_THAT(accessesIn(none), ElementsAre()) << none;
  const Instruction tile("wmma.load.b.sync.aligned.col.m32n8k16.global.f16 {a}, [b], pitch;");
  EXPECT_THAT(accessesOf(tile, false).at(0).sizing, HasSubstr("pitch, 14, 32;"));
}

TEST(CheckedBuild, TestsAnAddressBeforeItIsUsedAndKnowsWhereItCameFrom) {
  const std::string text = checkedBody(R"(ld.param.u64 %rd1, [k_param_1+8]; ld.param.u64 %rd2, [k_param_0];
    cvta.to.global.u64 %rd3, %rd1; add.s64 %rd4, %rd2, %rd3;
    .loc 1 7 3
    .loc 2 90 1, function_name f, inlined_at 1 7 3
    @%p1 st.global.v2.b32 [%rd4+24], {%r1, %r2};)")
                               .text;
  const std::string before = text.substr(0, text.find("@%p1 st.global"));
  EXPECT_THAT(before, HasSubstr("add.s64 %isobar_address, %rd4, 24;"));
  EXPECT_THAT(before, HasSubstr("0x7f0000000000;\nsetp.ge.u64 %isobar_bad, %isobar_wide, 1048576;"));
  EXPECT_THAT(before, testing::EndsWith("@!%p1 setp.ne.u32 %isobar_bad, 0, 0;\nmov.b64 %isobar_site, "
                                        + wordOf({Deed::Write, Space::Global, 8, 2, 8, 7})
                                        + ";\n@%isobar_bad bra $isobar_stray;\n"));
  EXPECT_THAT(text, Not(HasSubstr(".maxnreg")));
}

TEST(CheckedBuild, AllowsAVariableOnlyWithinItsSize) {
  const auto isTested = [](const char* load) {
    return checkedBody(load, ".global .align 4 .b8 table[16];\n").text.find("call isobar_check") != std::string::npos;
  };
  EXPECT_FALSE(isTested("ld.global.b32 %r1, [table+12];"));
  EXPECT_TRUE(isTested("ld.global.b32 %r1, [table+16];"));
  EXPECT_TRUE(isTested("ld.global.b32 %r1, [table+2];"));
  EXPECT_TRUE(isTested("{ .reg .b64 table; ld.global.b32 %r1, [table]; }"));
}

TEST(CheckedBuild, NeitherTrapsNorWaitsForAnEndedThread) {
  const std::string text =
      checkedBody("@%p1 trap; call.uni __assertfail, (a); spin: ld.volatile.b32 %r1, [%rd1]; @%p1 bra spin;").text;
  EXPECT_THAT(text, testing::AllOf(Not(HasSubstr("trap;")), Not(HasSubstr("__assertfail"))));
  EXPECT_THAT(text, HasSubstr("@%p1 call isobar_stop, (" + wordOf({Deed::Trap})));
  EXPECT_THAT(text, HasSubstr("@%isobar_bad exit;\nld.volatile.b32"));
}

TEST(CheckedBuild, TellsACounterFromATally) {
  const std::string add = "atom.global.add.u32 %r1, [%rd1], 1;";
  EXPECT_FALSE(checkedBody(add).habits.usesCounters);
  EXPECT_TRUE(checkedBody(add + "mul.wide.u32 %rd2, %r1, 4;").habits.usesCounters);
}

TEST(Offence, IsOneSentence) {
  const NamedRange out{"out", {1 << 24, 4096}};
  const auto text = [](Site site, std::uint64_t address, const std::optional<NamedRange>& array) {
    return offenceText({site, address, 4, {5, 1, 0}, {3, 0, 0}}, array, "k.cu");
  };
  const Site write{Deed::Write, Space::Global, 4, 1, 0, 2};
  EXPECT_EQ(text(write, (1ULL << 42) + (1 << 24), out),
            "Thread (5, 1) of block 3 wrote 4 bytes 4.0 TiB past the end of 'out', at k.cu line 2.");
  EXPECT_THAT(text(write, 1 << 23, out), HasSubstr("8.0 MiB before the start of 'out'"));
  EXPECT_THAT(text(write, 8, {}), HasSubstr("through a null pointer"));
  EXPECT_THAT(text(write, (1 << 24) + 2, out), HasSubstr("not a multiple of 4"));
}

#if ISOBAR_HAS_CUDA
Binary compileChecked(const Description& description, const std::string& target, int mode = 0) {
  CompileJob job(description, description.launch, description.defaultShape, target);
  job.options.push_back(fmt::format("-DMODE={}", mode));
  job.arrays = kArrays;
  return compile(description, job);
}

TEST(CheckedBuild, AssemblesForTheExamples) {
  for (const char* name : {"transpose.toml", "stencil.toml", "reduction.toml"}) {
    for (const char* target : {"sm_75", "sm_90", "sm_120"}) {
      const Binary binary = compileChecked(readDescription(tests::exampleKernel(name)), target);
      EXPECT_EQ(binary.report.log, "") << name << target;
      EXPECT_THAT(binary.checkedCubin, HasSubstr(kOffenceSymbol));
    }
  }
}

TEST(CheckedBuild, AssemblesForEveryKindOfMemory) {
  const Description description{.sourcePath = "k.cu", .source = tests::kLawfulKernel, .launch = {"k"}};
  for (int mode = 0; mode < tests::kLawfulModes; ++mode) {
    const Binary binary = compileChecked(description, mode == 9 || mode == 10 ? "sm_80" : "sm_90", mode);
    EXPECT_TRUE(binary.report.succeeded) << mode << binary.report.log;
    EXPECT_EQ(binary.habits.mayRecurse, mode == 7 || mode == 15) << mode;
  }
}

TEST(CheckedBuild, AllowsAFunctionTheAddressOfItsParameter) {
  const CheckedPtx checked = checkedBody("", R"(.func f(.param .b32 first, .param .align 4 .b8 second[40])
    { .reg .b64 a; .reg .b32 b; mov.b64 a, second; ld.local.b32 b, [a+36]; ret; })");
  EXPECT_THAT(checked.text, HasSubstr("%isobar_address, a;\ncvt.u64.u32 %isobar_wide, 40;"));
  EXPECT_THAT(assemble(checked, 64), HasSubstr(kOffenceSymbol));
}

TEST(CheckedBuild, TheAssemblersComplaintIsPassedOn) {
  EXPECT_THAT([] { assemble(checkedBody("nonsense;"), 64); }, tests::throwsSaying<CompileError>("nonsense"));
}
#endif

}  // namespace
}  // namespace isobar::engine::custom
