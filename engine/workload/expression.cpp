#include "engine/workload/expression.h"

#include <fmt/core.h>
#include <muParser.h>

#include <cmath>
#include <regex>

#include "engine/core/error.h"

namespace isobar::engine {

struct Expression::Parser {
  mu::Parser parser;
  Values variables;
};

Expression::Expression(const std::string& text, std::string place, const Values& known)
    : text_(text), place_(std::move(place)), parser_(std::make_shared<Parser>()) {
  const auto refuse = [&](const std::string& why) {
    return InputError(fmt::format("{}: '{}' {}.", place_, text, why));
  };
  if (text.size() > 1000) throw InputError(place_ + ": an expression has at most 1000 characters.");
  static const std::regex kAssignment("(^|[^<>!=])=($|[^=])");
  if (std::regex_search(text, kAssignment)) throw refuse("has = where == is meant");
  try {
    mu::Parser& parser = parser_->parser;
    parser.DefineFun(
        "ceil", +[](double x) { return std::ceil(x); });
    parser.DefineFun(
        "floor", +[](double x) { return std::floor(x); });
    parser.DefineOprtChars("%");
    parser.DefineOprt(
        "%", +[](double a, double b) { return std::fmod(a, b); }, mu::prMUL_DIV);
    parser.SetExpr(text);
    for (const auto& [name, address] : mu::varmap_type(parser.GetUsedVar())) {
      if (!known.contains(name)) throw refuse(fmt::format("uses '{}', which is not a number defined for it", name));
      parser.DefineVar(name, &parser_->variables[name]);
    }
    (*this)(known);
    if (parser.GetNumResults() != 1) throw refuse("is a list rather than one number");
  } catch (const mu::ParserError& error) {
    throw refuse("is not an expression (" + error.GetMsg() + ")");
  }
}

double Expression::operator()(const Values& values) const {
  for (auto& [name, value] : parser_->variables) value = values.at(name);
  return parser_->parser.Eval();
}

std::function<double()> Expression::boundTo(Values& values) const {
  const auto copy = std::make_shared<mu::Parser>(parser_->parser);
  for (const auto& [name, own] : parser_->variables) copy->DefineVar(name, &values.at(name));
  return [copy] { return copy->Eval(); };
}

bool Expression::uses(const std::string& name) const { return parser_->variables.contains(name); }

std::int64_t Expression::whole(const Values& values, std::int64_t least) const {
  const double value = (*this)(values);
  if (value == std::floor(value) && value >= static_cast<double>(least) && value <= 0x1p53)
    return static_cast<std::int64_t>(value);
  throw InputError(fmt::format("{}: '{}' is {}, and must be a whole number from {}{}.", place_, text_, value, least,
                               value != std::floor(value) && std::isfinite(value) ? "; round it with ceil()" : ""));
}

}  // namespace isobar::engine
