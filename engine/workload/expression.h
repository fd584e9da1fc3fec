#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace isobar::engine {

using Values = std::map<std::string, double>;

/// Arithmetic, comparisons, && and ||, with %, ceil, floor, min and max. Division is exact, not C's.
class Expression {
 public:
  /// `place` begins any error: "k.toml, line 4, grid". Throws InputError for bad syntax or a name not in `known`.
  Expression(const std::string& text, std::string place, const Values& known);

  /// `values` has every name that `known` had.
  double operator()(const Values& values) const;
  /// Throws InputError unless the value is a whole number from `least` to 2^53.
  std::int64_t whole(const Values& values, std::int64_t least) const;
  /// A quick copy for one thread. It reads `values` in place, so they must outlive it.
  std::function<double()> boundTo(Values& values) const;
  bool uses(const std::string& name) const;
  const std::string& text() const { return text_; }
  const std::string& place() const { return place_; }

 private:
  struct Parser;

  std::string text_;
  std::string place_;
  std::shared_ptr<Parser> parser_;
};

}  // namespace isobar::engine
