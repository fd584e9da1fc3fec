#include "engine/custom/ptx_access.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/text.h"

namespace isobar::engine::custom {
namespace {

/// The instruction's addresses, each in the space that its opcode names in the same place.
std::vector<Access> addressesOf(const Instruction& instruction, Deed deed, std::uint64_t alignment) {
  std::vector<Space> spaces;
  for (const std::string& part : instruction.opcode) {
    if (part.starts_with("param")) return {};
    if (const auto space = spaceNamed(part)) spaces.push_back(*space);
  }
  std::vector<Access> accesses;
  for (const std::string& operand : instruction.operands) {
    if (!operand.starts_with('[') || alignment == 0) continue;
    const std::string address = operand.substr(1, operand.size() - 2);
    const std::size_t sign = std::min(address.find_first_of("+-", 1), address.size());
    const std::string offset = address.substr(address[sign] == '+' ? sign + 1 : sign);
    const Space space = accesses.size() < spaces.size() ? spaces[accesses.size()] : Space::Generic;
    accesses.push_back({deed, space, address.substr(0, sign), offset.empty() ? "0" : offset, alignment});
  }
  return accesses;
}

std::string sizeIs(const std::string& operand) { return fmt::format("add.u32 %isobar_bytes, {}, 0;\n", operand); }

/// cp.async [to], [from], size, and then perhaps how much is read, or a predicate that is true if nothing is.
std::vector<Access> copyOf(const Instruction& copy, bool isPredicate) {
  if (copy.operands.size() < 3 || copy.has("tensor") || copy.has("prefetch")) return {};
  const std::string& size = copy.operands[2];
  const bool isBulk = copy.has("bulk");
  std::vector<Access> accesses =
      addressesOf(copy, Deed::Write, isBulk ? 16 : parseNumber<std::uint64_t>(size).value_or(0));
  if (accesses.size() < 2) return {};
  accesses.resize(2);
  accesses[1].deed = Deed::Read;
  if (isBulk) {
    for (Access& access : accesses) {
      access.sizing = sizeIs(size);
      access.mayExceedAlignment = true;
    }
  } else if (copy.operands.size() > (copy.has("L2::cache_hint") ? 4 : 3)) {
    accesses[1].sizing = isPredicate ? fmt::format("selp.u32 %isobar_bytes, 0, {}, {};\n", size, copy.operands[3])
                                     : sizeIs(copy.operands[3]);
  }
  return accesses;
}

/// ldmatrix and stmatrix take a row of 16 bytes from each of the first eight lanes for each matrix.
std::vector<Access> matrixRowsOf(const Instruction& instruction) {
  if (!instruction.has("m8n8")) return {};
  std::vector<Access> accesses =
      addressesOf(instruction, instruction.opcode[0] == "ldmatrix" ? Deed::Read : Deed::Write, 16);
  const int lanes = instruction.has("x4") ? 32 : instruction.has("x2") ? 16 : 8;
  for (Access& access : accesses) {
    access.sizing = "mov.u32 %isobar_bytes, %laneid;\n"
                    + fmt::format(
                        "set.lt.u32.u32 %isobar_bytes, %isobar_bytes, {};\n"
                        "and.b32 %isobar_bytes, %isobar_bytes, 16;\n",
                        lanes);
  }
  return accesses;
}

/// wmma.load and wmma.store reach from a tile's first element to its last.
std::vector<Access> tileOf(const Instruction& instruction) {
  std::vector<int> mnk;
  int bits = 0;
  for (const std::string& part : instruction.opcode) {
    bits = std::max(bits, bitsOfType(part));
    if (!part.starts_with('m')) continue;
    for (const std::string& size : wordsOf(part, "mnk")) mnk.push_back(parseNumber<int>(size).value_or(0));
  }
  if (mnk.size() != 3 || bits < 8) return {};
  int lines = instruction.has("b") ? mnk[2] : mnk[0];
  int length = instruction.has("a") ? mnk[2] : mnk[1];
  if (instruction.has("col")) std::swap(lines, length);
  const std::string stride = instruction.operands.size() > 2 ? instruction.operands[2] : std::to_string(length);
  std::vector<Access> accesses = addressesOf(instruction, instruction.has("load") ? Deed::Read : Deed::Write, 4);
  for (Access& access : accesses) {
    access.sizing =
        fmt::format("mad.lo.u32 %isobar_bytes, {}, {}, {};\n", stride, (lines - 1) * bits / 8, length * bits / 8);
    access.mayExceedAlignment = true;
  }
  return accesses;
}

}  // namespace

std::vector<Access> accessesOf(const Instruction& instruction, bool isPredicate) {
  const std::string& name = instruction.opcode[0];
  const auto single = [&](Deed deed) {
    std::vector<Access> accesses = addressesOf(instruction, deed, bytesOfType(instruction.opcode));
    if (accesses.size() > 1) accesses.resize(1);  // st.async also names a barrier.
    return accesses;
  };
  if (name == "ld" || name == "ldu") return single(Deed::Read);
  if (name == "st") return single(Deed::Write);
  if (name == "atom" || name == "red" || instruction.has("mbarrier")) return single(Deed::Update);
  if (name == "cp") return copyOf(instruction, isPredicate);
  if (name == "ldmatrix" || name == "stmatrix") return matrixRowsOf(instruction);
  if (name == "wmma") return tileOf(instruction);
  return {};
}

bool mayWait(const Instruction& instruction) {
  const auto hasAny = [&](std::initializer_list<const char*> parts) {
    return std::ranges::any_of(parts, [&](const char* part) { return instruction.has(part); });
  };
  const std::string& name = instruction.opcode[0];
  if (name == "ld") return hasAny({"volatile", "relaxed", "acquire", "cv"});
  if (name == "atom") return hasAny({"cas", "exch"}) || std::ranges::count(instruction.operands, "0") > 0;
  return hasAny({"nanosleep", "test_wait", "try_wait"});
}

}  // namespace isobar::engine::custom
