#include "host/io/time.hpp"

#include <gtest/gtest.h>

namespace firn {
namespace {

double unix_s(const std::string& text) {
  const CivilTime time = parse_time(text);
  return midnight_utc(time.date).unix_s + time.clock_s.value() - time.zone_s.value();
}

TEST(Time, ReadsWhatPeopleWrite) {
  for (const char* text :
       {"2020-07-01T12:05-07:00", "2020-07-01 12:05:00 -0700", "2020:07:01 19:05:00Z", "2020-7-1t19:05 UTC",
        "2020-07-02T00:35:00.000+05:30", " 2020/07/01 12:05 UTC-7 "}) {
    EXPECT_EQ(unix_s(text), 1'593'630'300) << text;
  }
  for (const char* text : {"01/07/2020", "2020-02-30", "2020-07-01T25:00", "2020-07-01 7:30 pm",
                           "2020-07-01T12:00 PDT", "noon", "2020-07-01T12:00z1"}) {
    EXPECT_THROW(parse_time(text), InputError) << text;
  }
}

TEST(Time, LeavesOutWhatWasNotWritten) {
  EXPECT_FALSE(parse_time("2020-07-01").clock_s);
  EXPECT_EQ(parse_time("2020-07-01T19:30").clock_s, 70'200);
  EXPECT_FALSE(parse_time("2020-07-01T19:30").zone_s);
  EXPECT_EQ(format_time(parse_time("1872-02-29T09:30:15-02:30")), "1872-02-29T09:30:15-02:30");
}

TEST(Time, AZoneMayBeAFixedOffset) {
  const CivilTime summer = parse_time("2021-07-01T12:00");
  for (const char* zone : {"+01:00", "+1", "UTC+1", "utc +0100", "GMT+1", "Etc/GMT-1"})
    EXPECT_EQ(offset_in_zone_s(zone, summer), 3600) << zone;
  EXPECT_EQ(offset_in_zone_s("−03:30", summer), -12'600);
  for (const char* zone : {"+", "+1h", "+15:00"}) EXPECT_ANY_THROW(offset_in_zone_s(zone, summer)) << zone;
}

}  // namespace
}  // namespace firn
