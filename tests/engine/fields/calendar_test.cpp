#include "engine/fields/calendar.h"

#include <gtest/gtest.h>

#include <cmath>
#include <ctime>
#include <random>

namespace isobar::engine::fields {
namespace {

std::string decoded(const std::string& calendar, const std::string& units, double value) {
  const Calendar named = calendarNamed(calendar).value();
  const double instant = decodeTime(named, units, value);
  return std::isnan(instant) ? "none" : instantText(named, instant);
}

TEST(Calendars, GregorianDatesAreTheSystems) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::time_t seconds = static_cast<std::time_t>(random() % 60'000'000'000) - 30'000'000'000;
    std::string text(19, ' ');
    std::strftime(text.data(), 20, "%F %T", std::gmtime(&seconds));
    ASSERT_EQ(decoded("proleptic_gregorian", "seconds since 1970-01-01", seconds), text);
  }
}

TEST(Calendars, EveryInstantComesBackFromItsText) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 6000; ++trial) {
    const auto calendar = static_cast<Calendar>(trial % 6);
    const double instant = static_cast<double>(random() % 200'000'000'000) - 1e11;
    ASSERT_EQ(parseInstant(calendar, instantText(calendar, instant)), instant) << instantText(calendar, instant);
  }
}

TEST(Calendars, DifferInTheirLeapDays) {
  EXPECT_EQ(decoded("standard", "days since 1900-02-28", 1), "1900-03-01 00:00:00");
  EXPECT_EQ(decoded("julian", "days since 1900-02-28", 1), "1900-02-29 00:00:00");
  EXPECT_EQ(decoded("365_day", "days since 2000-02-28", 1), "2000-03-01 00:00:00");
  EXPECT_EQ(decoded("366_day", "days since 2001-02-28", 1), "2001-02-29 00:00:00");
  EXPECT_EQ(decoded("360_day", "days since 2001-02-28", 362), "2002-02-30 00:00:00");
  EXPECT_EQ(decoded("gregorian", "days since 1582-10-04", 1), "1582-10-15 00:00:00");
  EXPECT_EQ(decoded("", "hours since 1-1-1 00:00:0.0", 17067072),
            "1948-01-01 00:00:00");  // As NCEP's reanalysis has it.
  EXPECT_EQ(decoded("standard", "days since 1582-10-10", 0), "none");
}

TEST(Calendars, TakeUnitsAsFilesSpellThem) {
  EXPECT_EQ(decoded("", "Hours since 2000-01-01T06:30:00Z", 1.5), "2000-01-01 08:00:00");
  EXPECT_EQ(decoded("", "min since 1992-10-8 15:15:42.2 -6:00", 1), "1992-10-08 21:16:42");
  EXPECT_EQ(decoded("", "s since 2000-01-01 00:00:00+0530", 0), "1999-12-31 18:30:00");
  EXPECT_EQ(decoded("", "days since 2000-1-1 UTC", -1), "1999-12-31 00:00:00");
  EXPECT_EQ(decoded("", "days since 20000102", 1), "2000-01-03 00:00:00");
  EXPECT_EQ(decoded("", "days since 20000102T063015Z", 1), "2000-01-03 06:30:15");
  EXPECT_EQ(decoded("", "months since 2000-01-01", 13.5), "2001-02-15 00:00:00");
  EXPECT_EQ(decoded("", "day as %Y%m%d.%f", 19790131.75), "1979-01-31 18:00:00");
  EXPECT_EQ(decoded("", "month as %Y%m.%f", 197902), "1979-02-01 00:00:00");
  for (const char* units :
       {"days since 1-JAN-1901", "furlongs since 2000-01-01", "days since yesterday", "days since 200001021", "days"})
    EXPECT_EQ(decoded("", units, 1), "none") << units;
  EXPECT_EQ(decoded("", "days since 2000-01-01", 1e30), "none");
}

}  // namespace
}  // namespace isobar::engine::fields
