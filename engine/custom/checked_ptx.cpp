#include "engine/custom/checked_ptx.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "engine/core/text.h"
#include "engine/custom/check_routines.h"
#include "engine/custom/ptx_origins.h"

namespace isobar::engine::custom {
namespace {

constexpr const char* kPrologue = R"(.reg .pred %isobar_bad;
.reg .b64 %isobar_address, %isobar_wide, %isobar_site;
.reg .b32 %isobar_low, %isobar_word, %isobar_bytes;
.reg .b32 %isobar_shared_end, %isobar_local, %isobar_local_bytes, %isobar_const, %isobar_const_bytes;
bra $isobar_start;
$isobar_stray:
cvt.u32.u64 %isobar_bytes, %isobar_site;
bfe.u32 %isobar_bytes, %isobar_bytes, 16, 8;
call isobar_stop, (%isobar_site, %isobar_address, %isobar_bytes);
exit;
$isobar_start:
mov.u32 %isobar_local, 0;
mov.u32 %isobar_local_bytes, 0;
)";

/// The thread that is awaited may have been ended.
constexpr const char* kLeaveAfterAnOffence = R"(ld.volatile.global.u32 %isobar_word, [isobar_offence];
setp.ne.u32 %isobar_bad, %isobar_word, 0;
@%isobar_bad exit;
)";

constexpr const char* kShadowPrefix = "%isobar_own_";

std::string guardOf(const Instruction& instruction) {
  return instruction.guard.empty() ? "" : "@" + instruction.guard + " ";
}

/// A name within a function.
struct Declared {
  std::optional<Variable> variable;  // Empty for a register.
  bool isPredicate = false;
};
using Scope = std::map<std::string, Declared>;

class Rewriter {
 public:
  Rewriter(std::string_view ptx, const std::string& entry, AddressRange arrays, const std::string& file)
      : ptx_(ptx),
        statements_(splitPtx(ptx)),
        entry_(entry),
        origins_(statements_, entry, file),
        memory_{.arrays = arrays, .usesReservedShared = mentions("%reserved_smem")},
        hasOnlyArrays_(!mentions("malloc") && !mentions("cvta.const") && !mentions("cvta.param")) {
    for (const std::string& statement : statements_) {
      if (!statement.starts_with('.')) continue;
      for (const Variable& variable : variablesOf(statement)) {
        if (variable.space == Space::Global && ptx.find(variable.name) != ptx.rfind(variable.name))
          hasOnlyArrays_ = false;
      }
    }
  }

  CheckedPtx run() {
    for (const std::string& statement : statements_) {
      if (statement == "}") {
        closeScope();
      } else if (statement == "{") {
        openScope();
      } else if (scopes_.empty()) {
        readModuleDirective(statement);
      } else if (!isSkipping_) {
        if (statement.starts_with(".reg")) declareRegisters(statement);
        readBody(withoutShadows(statement));
      }
    }
    text_.insert(headingEnd_, routineDeclarations(memory_));
    return {text_ + routines(memory_), memory_.target, habits_};
  }

 private:
  bool mentions(std::string_view word) const { return ptx_.find(word) != std::string_view::npos; }

  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
  }

  void readModuleDirective(const std::string& directive) {
    if (directive.starts_with(".file") || directive.starts_with(".section")) return;
    if (directive.starts_with(".target")) {  // Without any ", debug".
      memory_.target = wordsOf(directive, " \t\r,").at(1);
      return add(".target {}\n", memory_.target);
    }
    if (const std::string function = functionNamed(directive); !function.empty())
      return readHeading(directive, function);
    add("{}\n", directive);
    if (directive.starts_with(".address_size")) headingEnd_ = text_.size();
    for (const Variable& variable : variablesOf(directive)) {
      memory_.variables.insert_or_assign(variable.name, variable);
      if (variable.space == Space::Shared && directive.starts_with(".extern"))
        memory_.dynamicAlignment = std::max(memory_.dynamicAlignment, variable.alignment);
    }
  }

  void readHeading(std::string heading, const std::string& function) {
    function_ = function;
    isSkipping_ = heading.find(".entry") != std::string::npos && function != entry_;
    if (isSkipping_) return;
    // These would overrule the cap on registers that the assembler is given.
    for (const std::string_view limit : {".maxnreg", ".minnctapersm"}) {
      if (const std::size_t at = heading.find(limit); at != std::string::npos)
        heading.erase(at, heading.find_first_not_of(" \t0123456789", at + limit.size()) - at);
    }
    add("{}\n", heading);
    stackedParameters_.clear();
    for (const std::string& piece : wordsOf(heading, "(,)")) {
      const std::size_t at = piece.find(".param");
      if (function == entry_ || at == std::string::npos) continue;
      for (const Variable& variable : variablesOf(".local" + piece.substr(at + 6) + ";"))
        stackedParameters_[variable.name] = variable.bytes;
    }
    if (!heading.starts_with(".extern")) return;
    finished_.insert(function);
    if (function != "free" && function.find("malloc") == std::string::npos) return;
    heapFunctions_.insert(function);
    text_ += heapStandIn(function, heading.find(',') != std::string::npos);
  }

  void openScope() {
    scopes_.emplace_back();
    if (isSkipping_) return;
    add("{{\n");
    if (scopes_.size() > 1) return;
    origins_.enterFunction();
    atomicResults_.clear();
    add("{}{}", kPrologue, findSharedEnd("%isobar_shared_end", "%isobar_word"));
    add("mov.u32 %isobar_const, 0xffffffff;\nmov.u32 %isobar_low, 0;\n");
    for (const auto& [name, variable] : memory_.variables) {
      if (variable.space != Space::Constant) continue;
      add("mov.u32 %isobar_word, {};\nmin.u32 %isobar_const, %isobar_const, %isobar_word;\n"
          "add.u32 %isobar_word, %isobar_word, {};\nmax.u32 %isobar_low, %isobar_low, %isobar_word;\n",
          name, variable.bytes);
    }
    add("min.u32 %isobar_const, %isobar_const, %isobar_low;\n"
        "sub.u32 %isobar_const_bytes, %isobar_low, %isobar_const;\n");
  }

  void closeScope() {
    if (!isSkipping_) add("}}\n");
    if (!scopes_.empty()) scopes_.pop_back();
    if (scopes_.empty()) finished_.insert(function_);
  }

  void readBody(const std::string& statement) {
    if (statement.starts_with(".loc") && !statement.starts_with(".local")) return origins_.readLocation(statement);
    if (statement.starts_with('.') || statement.ends_with(':')) {
      add("{}\n", statement);
      return readDeclaration(statement);
    }
    const Instruction instruction(statement);
    const std::string& name = instruction.opcode[0];
    noteCounters(instruction, statement);
    if (name == "trap" || name == "brkpt") return stop(instruction, Deed::Trap);
    if (name == "call") return readCall(instruction, statement);
    const Declared* fourth = instruction.operands.size() > 3 ? find(instruction.operands[3]) : nullptr;
    const std::vector<Access> accesses = accessesOf(instruction, fourth && fourth->isPredicate);
    for (const Access& access : accesses) check(instruction, access);
    // A whole warp runs these as one, and must not use the address of a lane that has been ended.
    const bool isCollective = !accesses.empty() && instruction.has("aligned");
    if (isCollective) add("{}bar.warp.sync 0xffffffff;\n", guardOf(instruction));
    if (isCollective || mayWait(instruction)) add("{}", kLeaveAfterAnOffence);
    if (name == "alloca") return readAlloca(instruction, statement);
    add("{}\n", statement);
    origins_.follow(instruction);
    if (name != "mov" || instruction.operands.size() != 2) return;
    if (const auto taken = stackedParameters_.find(instruction.operands[1]); taken != stackedParameters_.end())
      widenStack(guardOf(instruction), instruction.operands[0], std::to_string(taken->second));
  }

  void noteCounters(const Instruction& instruction, const std::string& statement) {
    if (!atomicResults_.empty()) {
      for (const std::string& word : wordsOf(statement, " \t\r\n,;[]{}()+"))
        habits_.usesCounters = habits_.usesCounters || atomicResults_.contains(word);
    }
    const auto isOfNoCounter = [](const std::string& part) { return part[0] == 'f' || part.starts_with("shared"); };
    if (instruction.opcode[0] == "atom" && !instruction.operands.empty()
        && std::ranges::none_of(instruction.opcode, isOfNoCounter))
      atomicResults_.insert(instruction.operands[0]);
  }

  void declareRegisters(const std::string& statement) {
    const std::vector<std::string> words = wordsOf(statement, " \t\r\n.,;");
    for (std::size_t i = 2; i < words.size(); ++i) {
      const std::string name = words[i].substr(0, words[i].find('<'));
      scopes_.back()[name] = scopes_.back()[kShadowPrefix + name] = {.isPredicate = words[1] == "pred"};
    }
  }

  /// Renames the registers of inline assembly that hide a variable, on which nvJitLink 13.0 can crash.
  std::string withoutShadows(std::string statement) const {
    constexpr const char* kPunctuation = " \t\r\n,;[]{}()+-@!|";
    for (std::size_t at = statement.find_first_not_of(kPunctuation); at < statement.size();) {
      const std::string word = statement.substr(at, statement.find_first_of(kPunctuation, at) - at);
      if (memory_.variables.contains(word) && !variableNamed(word)) statement.insert(at, kShadowPrefix);
      at = statement.find_first_not_of(kPunctuation, statement.find_first_of(kPunctuation, at));
    }
    return statement;
  }

  void readDeclaration(const std::string& statement) {
    if (statement.starts_with(".reg")) return;
    for (const Variable& variable : variablesOf(statement)) {
      scopes_.back()[variable.name] = {variable};
      if (variable.space == Space::Shared) continue;
      if (variable.space == Space::Local) {
        add("mov.u32 %isobar_local, {0};\nmov.u32 %isobar_local_bytes, {1};\n", variable.name, variable.bytes);
        widenStack("", "%isobar_local", "%isobar_local_bytes");
      } else {
        add("cvta.{}.u64 %isobar_address, {};\nmov.u64 %isobar_site, isobar_heap;\n"
            "call isobar_widen, (%isobar_site, %isobar_address, {});\n",
            nameOf(variable.space), variable.name, variable.bytes);
      }
    }
  }

  void widenStack(const std::string& guard, const std::string& start, const std::string& bytes) {
    add("cvt.u64.u32 %isobar_address, {};\ncvt.u64.u32 %isobar_wide, {};\nmov.u64 %isobar_site, isobar_stack;\n"
        "{}call isobar_widen, (%isobar_site, %isobar_address, %isobar_wide);\n",
        start, bytes, guard);
  }

  void readAlloca(const Instruction& alloca, const std::string& statement) {
    habits_.mayRecurse = true;
    const std::string& bytes = alloca.operands.at(1);  // It may be the register of the result.
    add("{} %isobar_bytes, {};\n{}\n", find(bytes) ? "cvt.u32.u32" : "mov.u32", bytes, statement);
    widenStack(guardOf(alloca), alloca.operands[0], "%isobar_bytes");
  }

  void readCall(const Instruction& call, std::string statement) {
    const auto callee = std::ranges::find_if(call.operands, [](const auto& word) { return !word.starts_with('('); });
    if (callee != call.operands.end()) {
      if (*callee == "__assertfail") return stop(call, Deed::Assert);
      if (heapFunctions_.contains(*callee)) statement.insert(statement.rfind(*callee), "isobar_");
      habits_.mayRecurse = habits_.mayRecurse || find(*callee) || (function_ != entry_ && !finished_.contains(*callee));
    }
    add("{}\n", statement);
  }

  void stop(const Instruction& instruction, Deed deed) {
    Site site = origins_.siteOf("");
    site.deed = deed;
    add("{}call isobar_stop, ({:#x}, 0, 0);\n", guardOf(instruction), std::bit_cast<std::uint64_t>(site));
  }

  /// Leaves the address in %isobar_address, and its lower half in %isobar_low.
  void addAddress(const Access& access, const Variable* variable) {
    if (access.space != Space::Generic && access.space != Space::Global) {
      // These spaces are small, and a register of either width may hold their addresses.
      return add(
          "{} %isobar_low, {};\nadd.s32 %isobar_low, %isobar_low, {};\ncvt.u64.u32 %isobar_address, %isobar_low;\n",
          find(access.base) && !variable ? "cvt.u32.u32" : "mov.u32", access.base, access.offset);
    }
    if (variable) add("cvta.{}.u64 %isobar_address, {};\n", nameOf(variable->space), access.base);
    add("add.s64 %isobar_address, {}, {};\ncvt.u32.u64 %isobar_low, %isobar_address;\n",
        variable ? "%isobar_address" : access.base, access.offset);
  }

  /// Sets %isobar_bad unless the address is aligned, and in the likeliest range of its space.
  void addQuickTest(const Access& access) {
    if (access.space == Space::Shared) {
      add("setp.ge.u32 %isobar_bad, %isobar_low, %isobar_shared_end;\n");
    } else if (access.space == Space::Local || access.space == Space::Constant) {
      add("sub.u32 %isobar_word, %isobar_low, %isobar_{0};\nsetp.ge.u32 %isobar_bad, %isobar_word, "
          "%isobar_{0}_bytes;\n",
          nameOf(access.space));
    } else {
      add("sub.u64 %isobar_wide, %isobar_address, {:#x};\nsetp.ge.u64 %isobar_bad, %isobar_wide, {};\n",
          memory_.arrays.start, memory_.arrays.bytes);
    }
    add("and.b32 %isobar_word, %isobar_low, {};\nsetp.ne.or.u32 %isobar_bad, %isobar_word, 0, %isobar_bad;\n",
        access.alignment - 1);
  }

  void check(const Instruction& instruction, const Access& access) {
    const Variable* variable = variableNamed(access.base);
    const auto offset = parseNumber<std::uint64_t>(access.offset);
    if (variable && offset && !access.mayExceedAlignment && *offset + access.alignment <= variable->bytes
        && (*offset | variable->alignment) % access.alignment == 0)
      return;
    addAddress(access, variable);
    access.mayExceedAlignment ? add("setp.eq.u32 %isobar_bad, 0, 0;\n") : addQuickTest(access);
    if (const std::string& guard = instruction.guard; !guard.empty())
      add("@{} setp.ne.u32 %isobar_bad, 0, 0;\n", guard.starts_with('!') ? guard.substr(1) : "!" + guard);
    Site site = origins_.siteOf(access.base);
    site.deed = access.deed;
    site.space = access.space;
    site.alignment = static_cast<std::uint8_t>(access.alignment);
    const bool isDecisive = access.space == Space::Shared
                                ? !memory_.usesReservedShared && !instruction.has("shared::cluster")
                                : access.space == Space::Global && hasOnlyArrays_;
    if (isDecisive && access.sizing.empty()) {  // A branch assembles in half the time of a call.
      return add("mov.b64 %isobar_site, {:#x};\n@%isobar_bad bra $isobar_stray;\n", std::bit_cast<std::uint64_t>(site));
    }
    add("{}@%isobar_bad call isobar_check, ({:#x}, %isobar_address, {});\n", access.sizing,
        std::bit_cast<std::uint64_t>(site), access.sizing.empty() ? std::to_string(access.alignment) : "%isobar_bytes");
  }

  /// A name declared within the function. %r7 may have been declared as %r<9>.
  const Declared* find(const std::string& name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      for (const std::string& key : {name, name.substr(0, name.find_last_not_of("0123456789") + 1)}) {
        const auto found = scope->find(key);
        if (found != scope->end() && (key == name || !found->second.variable)) return &found->second;
      }
    }
    return nullptr;
  }

  const Variable* variableNamed(const std::string& name) const {
    if (const Declared* declared = find(name)) return declared->variable ? &*declared->variable : nullptr;
    const auto found = memory_.variables.find(name);
    return found == memory_.variables.end() ? nullptr : &found->second;
  }

  const std::string_view ptx_;
  const std::vector<std::string> statements_;
  const std::string& entry_;
  PtxOrigins origins_;
  ModuleMemory memory_;
  bool hasOnlyArrays_;  // No other global memory is within the kernel's reach.

  std::string text_;
  std::size_t headingEnd_ = 0;
  std::set<std::string> heapFunctions_;
  std::set<std::string> finished_;  // Every cycle of calls has one to a function that is not yet among these.
  KernelHabits habits_;

  std::string function_;
  bool isSkipping_ = false;
  std::vector<Scope> scopes_;
  std::map<std::string, std::uint64_t> stackedParameters_;  // To take the address of one puts it in local memory.
  std::set<std::string> atomicResults_;
};

}  // namespace

CheckedPtx checkedPtx(std::string_view ptx, const std::string& entry, AddressRange arrays, const std::string& file) {
  return Rewriter(ptx, entry, arrays, file).run();
}

}  // namespace isobar::engine::custom
