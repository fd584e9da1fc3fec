#include "engine/custom/check_routines.h"

#include <fmt/core.h>

#include <bit>

#include "engine/core/text.h"

namespace isobar::engine::custom {
namespace {

constexpr const char* kReturnIfWithin =
    "setp.ge.u64 %is, %address, %low;\nsetp.le.and.u64 %is, %end, %high, %is;\n@%is ret;\n";

constexpr const char* kMapToThisBlock = R"(getctarank.shared::cluster.u32 %other, %word;
mov.u32 %space, %cluster_nctarank;
setp.ge.u32 %is, %other, %space;
@%is bra $stop;
mov.u32 %other, %cluster_ctarank;
mapa.shared::cluster.u32 %word, %word, %other;
)";

constexpr const char* kFindReservedShared = R"(mov.u32 %word, %reserved_smem_offset_begin;
cvt.u64.u32 %low, %word;
mov.u32 %word, %reserved_smem_offset_cap;
cvt.u64.u32 %high, %word;
add.u64 %high, %high, %low;
)";

constexpr const char* kFree = R"(.func isobar_free(.param .b64 %given)
{{
.reg .b64 %block, %low, %high;
.reg .pred %is;
ld.param.b64 %block, [%given];
ld.volatile.global.u64 %low, [isobar_heap];
ld.volatile.global.u64 %high, [isobar_heap+8];
setp.lt.u64 %is, %block, %low;
setp.gt.or.u64 %is, %block, %high, %is;
setp.ne.and.u64 %is, %block, 0, %is;
@%is call isobar_stop, ({:#x}, %block, 0);
call free, (%block);
ret;
}}
)";

constexpr const char* kMalloc = R"(.func (.param .b64 %result) isobar_{0}(.param .b64 %wanted{1})
{{
.reg .b64 %block, %bytes, %multiple, %heap;
.reg .pred %is;
ld.param.b64 %bytes, [%wanted];
{2}
call (%block), {0}, (%bytes{3});
mov.u64 %heap, isobar_heap;
setp.ne.u64 %is, %block, 0;
@%is call isobar_widen, (%heap, %block, %bytes);
st.param.b64 [%result], %block;
ret;
}}
)";

std::string testsOfVariables(const ModuleMemory& memory, Space space) {
  std::string tests;
  for (const auto& [name, variable] : memory.variables) {
    if (variable.space != space) continue;
    tests += fmt::format("cvta.{}.u64 %low, {};\nadd.u64 %high, %low, {};\n{}", nameOf(space), name, variable.bytes,
                         kReturnIfWithin);
  }
  return tests;
}

}  // namespace

std::string routineDeclarations(const ModuleMemory& memory) {
  static_assert(sizeof(Site) == 8 && offsetof(Offence, block) == 32);
  return fmt::format(R"(.visible .global .align 8 .b8 {}[{}];
.global .align 8 .u64 isobar_heap[2] = {{0xffffffffffffffff, 0}};
.global .align 8 .u64 isobar_stack[2] = {{0xffffffffffffffff, 0}};
.extern .shared .align {} .b8 isobar_dynamic[];
.func isobar_stop(.reg .b64 %site, .reg .b64 %address, .reg .b32 %bytes);
.func isobar_widen(.reg .b64 %bounds, .reg .b64 %start, .reg .b64 %bytes);
.func isobar_check(.reg .b64 %givenSite, .reg .b64 %givenAddress, .reg .b32 %givenBytes);
)",
                     kOffenceSymbol, sizeof(Offence), memory.dynamicAlignment);
}

std::string routines(const ModuleMemory& memory) {
  std::string text =
#include "checks.inc"
      ;
  const auto fill = [&](const std::string& name, const std::string& with) {
    for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos;) text.replace(at, name.size(), with);
  };
  const bool hasClusters = parseNumber<int>(wordsOf(memory.target, "sm_af").at(0)).value_or(0) >= 90;
  fill("<cluster>", hasClusters ? "::cluster" : "");
  fill("<map to this block>", hasClusters ? kMapToThisBlock : "");
  fill("<shared>", fmt::format("{}mov.u64 %low, 0;\ncvt.u64.u32 %high, %word;\n{}{}", findSharedEnd("%word", "%other"),
                               kReturnIfWithin,
                               memory.usesReservedShared ? std::string(kFindReservedShared) + kReturnIfWithin : ""));
  fill("<writable>", fmt::format("mov.u64 %low, {:#x};\nadd.u64 %high, %low, {};\n{}{}", memory.arrays.start,
                                 memory.arrays.bytes, kReturnIfWithin, testsOfVariables(memory, Space::Global)));
  fill("<constants>", testsOfVariables(memory, Space::Constant));
  fill("<return if within>", kReturnIfWithin);
  return text;
}

std::string heapStandIn(const std::string& function, bool takesAlignment) {
  if (function == "free") return fmt::format(kFree, std::bit_cast<std::uint64_t>(Site{Deed::Free}));
  return takesAlignment ? fmt::format(kMalloc, function, ", .param .b64 %alignment",
                                      "ld.param.b64 %multiple, [%alignment];", ", %multiple")
                        : fmt::format(kMalloc, function, "", "", "");
}

std::string findSharedEnd(std::string_view end, std::string_view spare) {
  // Dynamic shared memory follows the static, so its end is the end of both.
  return fmt::format(
      "mov.u32 {0}, isobar_dynamic;\nmov.u32 {1}, %dynamic_smem_size;\nadd.u32 {0}, {0}, {1};\n"
      "add.u32 {0}, {0}, 15;\nand.b32 {0}, {0}, 0xfffffff0;\n",
      end, spare);
}

}  // namespace isobar::engine::custom
