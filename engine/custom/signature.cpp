#include "engine/custom/signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "engine/arrays/number_type.h"
#include "engine/core/error.h"

namespace isobar::engine::custom {
namespace {

using Tokens = std::span<const std::string_view>;

bool isWordLetter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == ':';
}

/// Words and single marks, as views of the source, without comments, strings or preprocessor lines.
std::vector<std::string_view> tokenise(std::string_view source) {
  std::vector<std::string_view> tokens;
  const auto past = [&](std::size_t from, std::string_view end) {
    return std::min(source.find(end, from), source.size()) + end.size();
  };
  for (std::size_t at = 0; at < source.size();) {
    const std::string_view rest = source.substr(at);
    if (rest.starts_with("//") || rest.starts_with('#')) {
      at = past(at, "\n");
    } else if (rest.starts_with("/*")) {
      at = past(at + 2, "*/");
    } else if (rest.starts_with("'\"'") || rest.starts_with(R"('\"')")) {
      at = past(at + 1, "'");
    } else if (rest.starts_with('"')) {
      for (++at; at < source.size() && source[at] != '"';) at += source[at] == '\\' ? 2 : 1;
      ++at;
    } else {
      const auto length = std::max<std::size_t>(1, std::ranges::find_if_not(rest, isWordLetter) - rest.begin());
      if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) tokens.push_back(rest.substr(0, length));
      at += length;
    }
  }
  return tokens;
}

/// What lies between the bracket at `open` and its partner.
Tokens bracketed(Tokens tokens, std::size_t open, std::string_view closer) {
  std::size_t at = open;
  for (int depth = 0; at < tokens.size(); ++at) {
    depth += tokens[at] == tokens[open] ? 1 : tokens[at] == closer ? -1 : 0;
    if (depth == 0) break;
  }
  return tokens.subspan(open + 1, at - open - 1);
}

/// Parameters, or a struct's members, where `int a, b;` gives b the type of a.
std::vector<Declaration> declarationsIn(Tokens tokens) {
  static const std::set<std::string_view> kNoise{"__restrict__", "__restrict", "volatile", "struct",
                                                 "__grid_constant__"};
  std::vector<Declaration> all;
  Declaration next;
  bool isInitialiser = false;
  for (std::size_t at = 0; at <= tokens.size(); ++at) {
    const std::string_view token = at < tokens.size() ? tokens[at] : ";";
    if (token == "," || token == ";") {
      if (next.type.empty() && !all.empty()) next = {all.back().type, next.name, next.isPointer, all.back().isConst};
      if (!next.type.empty() && !next.name.empty()) all.push_back(next);
      next = {};
      isInitialiser = false;
    } else if (isInitialiser || token == "=" || token == "[") {
      next.isPointer = next.isPointer || (!isInitialiser && token == "[");
      isInitialiser = true;
    } else if (token == "*" || token == "const") {
      (token == "*" ? next.isPointer : next.isConst) |= token == "*" || !next.isPointer;
    } else if (isWordLetter(token[0]) && !kNoise.contains(token)) {
      next.type += (next.type.empty() || next.name.empty() ? "" : " ") + std::exchange(next.name, token);
    }
  }
  return all;
}

std::string inQuotes(const std::string& text) {
  std::string escaped;
  for (const char letter : text)
    escaped += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  return '"' + escaped + '"';
}

/// The keys of one argument, joined by `separator`.
std::string draftArgument(const Declaration& declared, Tokens tokens, const std::string& separator, int depth = 0) {
  const std::string name = "name = " + inQuotes(declared.name) + separator;
  std::string element = declared.type;
  const bool isVector =
      element.size() > 1 && element.back() >= '2' && element.back() <= '4' && !findNumberType(element);
  const NumberType* type = findNumberType(isVector ? element.substr(0, element.size() - 1) : element);
  for (std::size_t at = 0; !type && !declared.isPointer && depth < 4 && at + 2 < tokens.size(); ++at) {
    if (tokens[at] != "struct" || tokens[at + 1] != declared.type || tokens[at + 2] != "{") continue;
    std::vector<std::string> fields;
    for (const Declaration& member : declarationsIn(bracketed(tokens, at + 2, "}")))
      fields.push_back("{ " + draftArgument(member, tokens, ", ", depth + 1) + " }");
    return fmt::format(depth == 0 ? fmt::runtime("{}fields = [\n  {},\n]") : fmt::runtime("{}fields = [{}]"), name,
                       fmt::join(fields, depth == 0 ? ",\n  " : ", "));
  }
  const std::string start = name + "type = " + inQuotes(std::string(type ? type->name : "float32")) + separator;
  if (!declared.isPointer)
    return start + (type && type->elements == Elements::Bytes && type->bytes >= 4 ? "value = \"n\"" : "value = 1");
  return fmt::format("{}shape = [\"n\"{}]{}fill = \"random\"{}", start,
                     type && isVector ? ", " + element.substr(element.size() - 1) : "", separator,
                     declared.isConst ? "" : separator + "output = true");
}

}  // namespace

std::vector<Signature> findKernels(const std::string& source) {
  const std::vector<std::string_view> tokens = tokenise(source);
  std::vector<Signature> kernels;
  std::vector<Declaration> templateParameters;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens[at] == ";" || tokens[at] == "{") templateParameters.clear();
    if (tokens[at] == "template" && tokens[at + 1] == "<")
      templateParameters = declarationsIn(bracketed(tokens, at + 1, ">"));
    if (tokens[at] != "__global__") continue;
    // The parameters are the last parentheses before the body; attributes such as __launch_bounds__ come first.
    Signature kernel{.templateParameters = templateParameters};
    for (; at < tokens.size() && tokens[at] != "{" && tokens[at] != ";"; ++at) {
      if (tokens[at] != "(") continue;
      const Tokens list = bracketed(tokens, at, ")");
      kernel.name = tokens[at - 1];
      kernel.parameters = declarationsIn(list);
      at += list.size() + 1;
    }
    templateParameters.clear();
    if (at >= tokens.size() || tokens[at] != "{") continue;
    kernel.bodyStart = tokens[at].data() + 1 - source.data();
    kernels.push_back(kernel);
  }
  return kernels;
}

std::string draftDescription(const std::string& sourceName, const std::string& source) {
  const std::vector<Signature> kernels = findKernels(source);
  if (kernels.empty()) throw InputError(sourceName + " defines no __global__ function.");
  const Signature& kernel = kernels.front();
  std::vector<std::string> templateArguments;
  std::string tunables = "block_x = [256, 32, 64, 128, 512, 1024]\n";
  for (const Declaration& parameter : kernel.templateParameters) {
    templateArguments.push_back(parameter.name);
    const bool isType = parameter.type == "class" || parameter.type == "typename";
    tunables += parameter.name + (isType ? " = [\"float\"]\n" : parameter.type == "bool" ? " = [0, 1]\n" : " = [1]\n");
  }
  const std::string name =
      templateArguments.empty() ? kernel.name : fmt::format("{}<{}>", kernel.name, fmt::join(templateArguments, ", "));
  std::string draft = fmt::format(
      "# Drafted from the kernel's signature. Check the grid, and each argument's type and size.\n"
      "source = {}\nkernel = {}\ngrid = [\"ceil(n / block_x)\"]\n\n[constants]\nn = 16_777_216\n\n"
      "[tunables] # The first value of each is its default.\n{}",
      inQuotes(sourceName), inQuotes(name), tunables);
  const std::vector<std::string_view> tokens = tokenise(source);
  for (const Declaration& parameter : kernel.parameters)
    draft += "\n[[argument]]\n" + draftArgument(parameter, tokens, "\n") + "\n";
  return draft;
}

}  // namespace isobar::engine::custom
