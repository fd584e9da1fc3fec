#include "engine/arrays/number_type.h"

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace isobar::engine {
namespace {

template <class T>
constexpr NumberType describe(std::string_view name, std::string_view cName, std::string_view npyCode) {
  constexpr bool kIsWhole = std::numeric_limits<T>::is_integer;
  return {name,
          cName,
          npyCode,
          sizeof(T),
          kIsWhole         ? Elements::Bytes
          : sizeof(T) == 4 ? Elements::Float32
                           : Elements::Float64,
          [](void* to, double value) {
            const bool fits = value == std::floor(value)
                              && value >= static_cast<double>(std::numeric_limits<T>::lowest())
                              && value < std::ldexp(1.0, std::numeric_limits<T>::digits);
            if (kIsWhole && !fits) return false;
            const auto converted = static_cast<T>(value);
            if (std::isfinite(value) && !std::isfinite(converted)) return false;
            std::memcpy(to, &converted, sizeof converted);
            return true;
          },
          [](const void* from) {
            T value;
            std::memcpy(&value, from, sizeof value);
            return static_cast<double>(value);
          }};
}

constexpr std::array kTypes{
    describe<float>("float32", "float", "f4"),          describe<double>("float64", "double", "f8"),
    describe<std::int8_t>("int8", "char", "i1"),        describe<std::uint8_t>("uint8", "unsigned char", "u1"),
    describe<std::int16_t>("int16", "short", "i2"),     describe<std::uint16_t>("uint16", "unsigned short", "u2"),
    describe<std::int32_t>("int32", "int", "i4"),       describe<std::uint32_t>("uint32", "unsigned", "u4"),
    describe<std::int64_t>("int64", "long long", "i8"), describe<std::uint64_t>("uint64", "size_t", "u8")};

}  // namespace

std::span<const NumberType> numberTypes() { return kTypes; }

const NumberType* findNumberType(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSpellings{{{"unsigned int", "uint32"},
                                                                                     {"long", "int64"},
                                                                                     {"unsigned long", "uint64"},
                                                                                     {"unsigned long long", "uint64"},
                                                                                     {"signed char", "int8"},
                                                                                     {"bool", "uint8"}}};
  for (const auto& [spelling, meaning] : kSpellings) name = name == spelling ? meaning : name;
  if (name.starts_with("std::")) name.remove_prefix(5);
  for (const NumberType& type : kTypes) {
    if (name == type.name || name == type.cName
        || (name.ends_with("_t") && name.substr(0, name.size() - 2) == type.name))
      return &type;
  }
  return nullptr;
}

}  // namespace isobar::engine
