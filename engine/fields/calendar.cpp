#include "engine/fields/calendar.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "engine/core/words.h"

namespace isobar::engine::fields {
namespace {

constexpr double kDay = 86400;
constexpr double kFurthestYear = 1e7;

/// Leap years of one period in [0, year).
std::int64_t multiplesBefore(std::int64_t year, int period) {
  return static_cast<std::int64_t>(std::ceil(static_cast<double>(year) / period));
}

std::int64_t firstDayOf(Calendar calendar, std::int64_t year) {
  switch (calendar) {
    case Calendar::Days360:
      return 360 * year;
    case Calendar::NoLeap:
      return 365 * year;
    case Calendar::AllLeap:
      return 366 * year;
    case Calendar::Julian:
      return 365 * year + multiplesBefore(year, 4) - 2;
    default:
      return 365 * year + multiplesBefore(year, 4) - multiplesBefore(year, 100) + multiplesBefore(year, 400);
  }
}

int daysIn(Calendar calendar, std::int64_t year, int month) {
  constexpr std::array kDays{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (calendar == Calendar::Days360) return 30;
  const bool isLeap = firstDayOf(calendar, year + 1) - firstDayOf(calendar, year) == 366;
  return kDays[month - 1] + (month == 2 && isLeap);
}

double reform() { return instantOf(Calendar::Gregorian, {1582, 10, 15}); }

double monthsAfter(Calendar calendar, double instant, double months) {
  if (!(std::abs(months) < 12 * kFurthestYear)) return NAN;
  const Date from = dateOf(calendar, instant);
  const auto after = [&](double whole) {
    const double count = from.month - 1 + whole;
    const double years = std::floor(count / 12);
    Date date{from.year + static_cast<std::int64_t>(years), static_cast<int>(count - 12 * years) + 1, 1, from.seconds};
    date.day = std::min(from.day, daysIn(calendar, date.year, date.month));
    return instantOf(calendar, date);
  };
  const double whole = std::floor(months);
  return std::lerp(after(whole), after(whole + 1), months - whole);
}

/// The absolute times of CDO, whose digits spell the date.
double decodeDigits(Calendar calendar, const std::string& units, double value) {
  if (!(std::abs(value) < 1e10)) return NAN;
  const auto digits = static_cast<std::int64_t>(value);
  const double part = value - static_cast<double>(digits);
  const auto pair = [](std::int64_t number) { return static_cast<int>(number % 100); };
  if (units == "day as %y%m%d.%f")
    return instantOf(calendar, {digits / 10000, pair(digits / 100), pair(digits), std::round(part * kDay)});
  const bool isMonth = units == "month as %y%m.%f";
  const double first = instantOf(calendar, isMonth ? Date{digits / 100, pair(digits)} : Date{digits});
  if (std::isnan(first) || (!isMonth && units != "year as %y.%f")) return NAN;
  return monthsAfter(calendar, first, isMonth ? part : 12 * part);
}

/// Seconds ahead of UTC, or NaN.
double zoneOffset(const std::string& zone) {
  if (isOneOf(zone, {"", "z", "utc", "gmt"})) return 0;
  int hours = 0;
  int minutes = 0;
  if (std::sscanf(zone.c_str() + (zone[0] == '-' || zone[0] == '+'), "%2d%*1[:]%2d", &hours, &minutes) < 1) return NAN;
  if (zone.size() == 5 && !mentions(zone, {":"})) std::sscanf(zone.c_str() + 3, "%2d", &minutes);
  return (zone[0] == '-' ? -1 : 1) * (3600.0 * hours + 60.0 * minutes);
}

}  // namespace

std::optional<Calendar> calendarNamed(const std::string& name) {
  const std::string word = folded(name);
  if (isOneOf(word, {"", "standard", "gregorian", "utc", "tai"})) return Calendar::Standard;
  if (word == "proleptic_gregorian") return Calendar::Gregorian;
  if (word == "julian") return Calendar::Julian;
  if (isOneOf(word, {"noleap", "no_leap", "365_day", "365_days", "gregorian_noleap"})) return Calendar::NoLeap;
  if (isOneOf(word, {"all_leap", "366_day"})) return Calendar::AllLeap;
  if (isOneOf(word, {"360_day", "360day", "thirty_day_months"})) return Calendar::Days360;
  return std::nullopt;
}

std::string calendarName(Calendar calendar) {
  constexpr std::array kNames{"standard", "proleptic_gregorian", "julian", "noleap", "all_leap", "360_day"};
  return kNames[static_cast<int>(calendar)];
}

bool shareInstants(Calendar a, Calendar b) { return a == b || std::max(a, b) <= Calendar::Julian; }

double instantOf(Calendar calendar, const Date& date) {
  if (calendar == Calendar::Standard) {
    if (const double late = instantOf(Calendar::Gregorian, date); late >= reform()) return late;
    const double early = instantOf(Calendar::Julian, date);
    return early < reform() ? early : NAN;
  }
  if (date.month < 1 || date.month > 12 || date.day < 1 || date.day > daysIn(calendar, date.year, date.month))
    return NAN;
  std::int64_t day = firstDayOf(calendar, date.year) + date.day - 1;
  for (int month = 1; month < date.month; ++month) day += daysIn(calendar, date.year, month);
  return static_cast<double>(day) * kDay + date.seconds;
}

Date dateOf(Calendar calendar, double instant) {
  if (calendar == Calendar::Standard) calendar = instant < reform() ? Calendar::Julian : Calendar::Gregorian;
  const double days = std::floor(instant / kDay);
  const double yearLength = static_cast<double>(firstDayOf(calendar, 400) - firstDayOf(calendar, 0)) / 400;
  auto day = static_cast<std::int64_t>(days);
  Date date{.year = static_cast<std::int64_t>(days / yearLength) + 2, .seconds = instant - days * kDay};
  while (firstDayOf(calendar, date.year) > day) --date.year;
  for (day -= firstDayOf(calendar, date.year); day >= daysIn(calendar, date.year, date.month); ++date.month)
    day -= daysIn(calendar, date.year, date.month);
  date.day = static_cast<int>(day) + 1;
  return date;
}

double parseInstant(Calendar calendar, const std::string& text) {
  int year = 0;
  int used = 0;
  Date date;
  const char* rest = text.c_str();
  const bool isCompact = std::strspn(rest, "0123456789") == 8;  // ISO 8601's 20000101.
  if (std::sscanf(rest, isCompact ? "%4d%n%2d%n%2d%n" : "%7d%n-%2d%n-%2d%n", &year, &used, &date.month, &used,
                  &date.day, &used)
          < 1
      || std::isdigit(static_cast<unsigned char>(rest[used])))
    return NAN;
  if (rest[used] == '-' && !std::isdigit(static_cast<unsigned char>(rest[used + 1]))) return NAN;
  date.year = year;
  rest += used;

  int hours = 0;
  int minutes = 0;
  used = 0;
  const std::size_t gap = std::strspn(rest, " Tt_");
  if (gap > 0 && std::isdigit(static_cast<unsigned char>(rest[gap])))
    std::sscanf(rest + gap, std::strspn(rest + gap, "0123456789") > 2 ? "%2d%n%2d%n%12lf%n" : "%2d%n:%2d%n:%12lf%n",
                &hours, &used, &minutes, &used, &date.seconds, &used);
  if (used > 0) rest += gap;
  if (!(date.seconds >= 0 && date.seconds < 62)) return NAN;
  return instantOf(calendar, date) + 3600.0 * hours + 60.0 * minutes - zoneOffset(folded(rest + used));
}

std::string instantText(Calendar calendar, double instant, bool withMilliseconds) {
  const double rounded = withMilliseconds ? std::floor(instant + 5e-4) : std::round(instant);
  const Date date = dateOf(calendar, rounded);
  const auto seconds = static_cast<int>(date.seconds);
  return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}{}", date.year, date.month, date.day, seconds / 3600,
                     seconds / 60 % 60, seconds % 60,
                     withMilliseconds ? fmt::format(".{:03}", std::lround(1000 * (instant - rounded)) % 1000) : "");
}

double secondsIn(const std::string& unit) {
  std::string word = folded(unit);
  if (word.size() > 2 && word.ends_with('s')) word.pop_back();
  if (isOneOf(word, {"ns", "nanosecond"})) return 1e-9;
  if (isOneOf(word, {"us", "microsecond"})) return 1e-6;
  if (isOneOf(word, {"ms", "msec", "millisecond"})) return 1e-3;
  if (isOneOf(word, {"s", "sec", "second"})) return 1;
  if (isOneOf(word, {"min", "minute"})) return 60;
  if (isOneOf(word, {"h", "hr", "hour"})) return 3600;
  if (isOneOf(word, {"d", "day"})) return kDay;
  if (word == "week") return 7 * kDay;
  return word == "common_year" ? 365 * kDay : 0;
}

double decodeTime(Calendar calendar, const std::string& units, double value) {
  const std::string text = folded(units);
  const std::size_t since = text.find(" since ");
  if (since == std::string::npos) return decodeDigits(calendar, text, value);
  const std::string unit = folded(text.substr(0, since));
  const double origin = parseInstant(calendar, text.substr(since + 7));
  if (std::isnan(origin)) return NAN;
  if (isOneOf(unit, {"month", "months"})) return monthsAfter(calendar, origin, value);
  if (isOneOf(unit, {"yr", "year", "years"})) return monthsAfter(calendar, origin, 12 * value);
  const double elapsed = value * secondsIn(unit);
  return secondsIn(unit) > 0 && std::abs(elapsed) < kFurthestYear * 365 * kDay ? origin + elapsed : NAN;
}

}  // namespace isobar::engine::fields
