#include "engine/custom/ptx_origins.h"

#include <algorithm>

#include "engine/core/text.h"

namespace isobar::engine::custom {

PtxOrigins::PtxOrigins(const std::vector<std::string>& statements, std::string entry, const std::string& file)
    : entry_(std::move(entry)) {
  for (const std::string& statement : statements) {
    if (!statement.starts_with(".file") || !fileNumber_.empty()) continue;
    const std::vector<std::string> parts = wordsOf(statement, "\"");
    if (parts.size() > 1 && ("/" + parts[1]).ends_with("/" + file)) fileNumber_ = wordsOf(parts[0], " \t").back();
  }
}

void PtxOrigins::readLocation(std::string_view directive) {
  // .loc FILE LINE COLUMN[, function_name LABEL, inlined_at FILE LINE COLUMN]
  const std::vector<std::string> words = wordsOf(directive, " \t\r,");
  if (words.size() < 4) return;
  const auto place = [&](std::size_t at) { return words[at] + " " + words[at + 1] + " " + words[at + 2]; };
  line_ = words[1] == fileNumber_ ? parseNumber<int>(words[2]).value_or(0)
          : words.size() > 4      ? lines_[place(words.size() - 3)]
                                  : 0;
  lines_[place(1)] = line_;
}

void PtxOrigins::follow(const Instruction& instruction) {
  const std::vector<std::string>& operands = instruction.operands;
  if (operands.size() < 2 || bytesOfType(instruction.opcode) != 8) return;
  const std::string& name = instruction.opcode[0];
  std::optional<Pointer> result;
  if (const std::string prefix = "[" + entry_ + "_param_"; name == "ld" && operands[1].starts_with(prefix)) {
    const std::vector<std::string> numbers = wordsOf(operands[1].substr(prefix.size()) + "+0+0", "+]");
    if (const auto index = parseNumber<std::uint8_t>(numbers[0]))
      result = {static_cast<std::uint8_t>(*index + 1), parseNumber<std::uint16_t>(numbers[1]).value_or(0), false};
  } else if (name == "cvta" || name == "mov" || name == "add" || name == "sub") {
    for (std::size_t i = 1; i < (name == "add" ? operands.size() : 2); ++i) {
      const auto source = pointers_.find(operands[i]);
      if (source != pointers_.end() && !(result && result->isSure)) result = source->second;
    }
    if (result && name == "cvta") result->isSure = true;
  }
  pointers_.erase(operands[0]);
  if (result) pointers_.emplace(operands[0], *result);
}

Site PtxOrigins::siteOf(const std::string& base) const {
  Site site{.line = static_cast<std::uint16_t>(line_ <= UINT16_MAX ? line_ : 0)};
  if (const auto found = pointers_.find(base); found != pointers_.end() && found->second.isSure) {
    site.parameter = found->second.parameter;
    site.offset = found->second.offset;
  }
  return site;
}

}  // namespace isobar::engine::custom
