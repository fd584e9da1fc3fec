#include "engine/custom/ptx_statement.h"

#include <algorithm>
#include <array>

#include "engine/core/text.h"

namespace isobar::engine::custom {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

std::string withoutComments(std::string_view ptx) {
  std::string text;
  const auto after = [&](std::string_view end, std::size_t from) {
    return std::min(ptx.find(end, from), ptx.size()) + end.size();
  };
  for (std::size_t at = 0; at < ptx.size();) {
    const std::string_view rest = ptx.substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      at = after(rest[1] == '/' ? "\n" : "*/", at + 2);
      text += rest[1] == '/' ? '\n' : ' ';
    } else {
      const std::size_t next = rest[0] == '"' ? after("\"", at + 1) : at + 1;
      text += rest.substr(0, next - at);
      at = next;
    }
  }
  return text;
}

std::size_t lengthOfFirstStatement(std::string_view text) {
  if (text[0] == '{' || text[0] == '}') return 1;
  const auto upTo = [&](std::string_view ends) { return std::min(text.find_first_of(ends), text.size()); };
  const std::string_view word = text.substr(0, upTo(" \t\r\n:;"));
  for (const char* endsWithItsLine : {".version", ".target", ".address_size", ".file", ".loc"}) {
    if (word == endsWithItsLine) return upTo("\n");
  }
  if (word == ".section") return upTo("}") + 1;
  if (text[0] == '.') {  // A brace opens a function's body, unless it follows the = of a variable.
    const std::size_t end = upTo(";={");
    return text.substr(end).starts_with('{') ? end : upTo(";") + 1;
  }
  const std::size_t next = std::min(text.find_first_not_of(kSpaces, word.size()), text.size());
  const bool isLabel = text.substr(next).starts_with(':') && !text.substr(next).starts_with("::");
  return (isLabel ? next : upTo(";")) + 1;
}

}  // namespace

std::vector<std::string> splitPtx(std::string_view ptx) {
  const std::string text = withoutComments(ptx);
  std::vector<std::string> statements;
  for (std::size_t at = text.find_first_not_of(kSpaces); at < text.size();) {
    statements.push_back(text.substr(at, lengthOfFirstStatement(std::string_view(text).substr(at))));
    at = text.find_first_not_of(kSpaces, at + statements.back().size());
  }
  return statements;
}

Instruction::Instruction(std::string_view statement) {
  const auto take = [&](std::string_view skipped, std::string_view ends) {
    statement.remove_prefix(std::min(statement.find_first_not_of(skipped), statement.size()));
    const std::string_view word = statement.substr(0, statement.find_first_of(ends));
    statement.remove_prefix(word.size());
    return std::string(word);
  };
  if (statement.starts_with('@')) {
    const bool isNegated = statement.find('!') < statement.find_first_not_of("@! \t");
    guard = (isNegated ? "!" : "") + take("@! \t", kSpaces);
  }
  opcode = wordsOf(take(kSpaces, " \t\r\n;[{(%"), ".");
  if (opcode.empty()) opcode.emplace_back();
  int depth = 0;
  for (const char letter : statement) {
    if (letter == ';' || kSpaces.find(letter) != std::string_view::npos) continue;
    if (operands.empty()) operands.emplace_back();
    if (letter == '[' || letter == '{' || letter == '(') ++depth;
    if (letter == ']' || letter == '}' || letter == ')') --depth;
    if (letter == ',' && depth == 0) {
      operands.emplace_back();
    } else {
      operands.back() += letter;
    }
  }
}

bool Instruction::has(std::string_view part) const { return std::ranges::count(opcode, part) > 0; }

std::optional<Space> spaceNamed(std::string_view word) {
  if (word == "global") return Space::Global;
  if (word == "shared" || word.starts_with("shared::")) return Space::Shared;
  if (word == "local") return Space::Local;
  if (word == "const") return Space::Constant;
  return std::nullopt;
}

std::string_view nameOf(Space space) {
  constexpr std::array kNames{"", "global", "shared", "local", "const"};
  return kNames[static_cast<int>(space)];
}

int bitsOfType(std::string_view word) {
  const int count = word.ends_with("x2") ? 2 : 1;
  if (count == 2) word.remove_suffix(2);
  for (const std::string_view family : {"bf", "tf", "b", "f", "s", "u"}) {
    if (word.starts_with(family)) return count * parseNumber<int>(word.substr(family.size())).value_or(0);
  }
  return 0;
}

std::uint64_t bytesOfType(const std::vector<std::string>& words) {
  std::uint64_t length = 1;
  std::uint64_t bits = 0;
  for (const std::string& word : words) {
    if (word == "v2" || word == "v4" || word == "v8") length = word[1] - '0';
    if (bits == 0) bits = bitsOfType(word);
  }
  return length * bits / 8;
}

std::vector<Variable> variablesOf(std::string_view statement) {
  if (!statement.ends_with(';')) return {};
  const std::size_t equals = std::min(statement.find('='), statement.size());
  const std::vector<std::string> words = wordsOf(statement.substr(0, equals), " \t\r\n.,;");
  const auto space = std::ranges::find_if(words, [](const auto& word) { return spaceNamed(word).has_value(); });
  const auto type = std::ranges::find_if(words, bitsOfType);
  if (space >= type || type == words.end()) return {};
  const std::uint64_t element = bytesOfType({space, type + 1});
  const auto align = std::find(words.begin(), type, "align");
  const std::uint64_t alignment =
      std::max<std::uint64_t>(1, align == type ? element : parseNumber<std::uint64_t>(align[1]).value_or(1));

  std::vector<Variable> variables;
  for (auto word = type + 1; word != words.end(); ++word) {
    const std::vector<std::string> parts = wordsOf(*word, "[]");
    if (parts.empty()) continue;
    std::uint64_t bytes = element;
    if (word->ends_with("[]")) bytes *= std::ranges::count(statement.substr(equals), ',') + 1;
    for (std::size_t i = 1; i < parts.size(); ++i) bytes *= parseNumber<std::uint64_t>(parts[i]).value_or(1);
    variables.push_back({parts[0], spaceNamed(*space).value_or(Space::Global), alignment,
                         (bytes + alignment - 1) / alignment * alignment});
  }
  return variables;
}

std::string functionNamed(std::string_view directive) {
  const std::vector<std::string> words = wordsOf(directive.substr(0, directive.find('=')), " \t\r\n;");
  const auto keyword = std::ranges::find_if(
      words, [](const std::string& word) { return word == ".entry" || word.substr(0, word.find('(')) == ".func"; });
  int depth = 0;
  for (auto word = keyword; word != words.end(); ++word) {
    if (depth == 0 && (*word)[0] != '.' && (*word)[0] != '(') return word->substr(0, word->find('('));
    depth += static_cast<int>(std::ranges::count(*word, '(') - std::ranges::count(*word, ')'));
  }
  return {};
}

}  // namespace isobar::engine::custom
