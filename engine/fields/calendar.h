#pragma once

// The calendars of the CF conventions. An instant is seconds from the start of year 0 of its calendar.

#include <cstdint>
#include <optional>
#include <string>

namespace isobar::engine::fields {

/// Standard is Julian until 4 October 1582 and Gregorian from the next day, the 15th. Those three share their instants.
enum class Calendar { Standard, Gregorian, Julian, NoLeap, AllLeap, Days360 };

/// By any of its names in CF or MPAS. An empty name is the standard calendar.
std::optional<Calendar> calendarNamed(const std::string& name);
std::string calendarName(Calendar calendar);
bool shareInstants(Calendar a, Calendar b);

struct Date {
  std::int64_t year = 0;
  int month = 1;
  int day = 1;
  double seconds = 0;
};

/// NaN if the calendar has no such day.
double instantOf(Calendar calendar, const Date& date);
Date dateOf(Calendar calendar, double instant);

/// "1979-1-31", "1979-01-31T18:00:00.5Z", "1979-01-31_18:00:00", "1979-01-31 18:00 -6:00". NaN for anything else.
double parseInstant(Calendar calendar, const std::string& text);

/// "1979-01-31 18:00:00", rounded to the second or to the millisecond.
std::string instantText(Calendar calendar, double instant, bool withMilliseconds = false);

/// 0 if it is not a unit of time with one length.
double secondsIn(const std::string& unit);

/// The instant that a time coordinate means, by units such as "hours since 1900-1-1" or "day as %Y%m%d.%f". Months
/// and years are the calendar's own. NaN if the units or the value make no sense.
double decodeTime(Calendar calendar, const std::string& units, double value);

}  // namespace isobar::engine::fields
