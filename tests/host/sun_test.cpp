#include "host/light/sun.hpp"

#include <gtest/gtest.h>

#include "firn/errors.hpp"
#include "host/snow/climate.hpp"

namespace firn {
namespace {

Instant at(const std::string& text) { return instant_of(parse_time(text)); }

SunPosition at_noon(const std::string& date, LatLon place) {
  return sun_position(solar_noon(parse_time(date).date, place.lon_deg), place, {0, 10});
}

TEST(Sun, MatchesTheSolarPositionAlgorithmsExample) {
  const SunPosition sun = sun_position(at("2003-10-17T12:30:30-07:00"), {39.742476, -105.1786}, {820, 11});
  std::printf("the zenith is off by %.4f and the azimuth by %.4f degrees\n",
              90 - sun.elevation_deg - 50.11162, sun.azimuth_deg - 194.34024);
  EXPECT_NEAR(90 - sun.elevation_deg, 50.11162, 0.01);
  EXPECT_NEAR(sun.azimuth_deg, 194.34024, 0.01);
}

TEST(Sun, StandsWhereTheSolsticesPutItInTheTropicsTheSouthAndPolarNight) {
  EXPECT_NEAR(std::remainder(at_noon("2020-06-21", {3, 37}).azimuth_deg, 360), 0, 0.05);
  EXPECT_NEAR(at_noon("2020-06-21", {3, 37}).elevation_deg, 90 - (23.437 - 3), 0.02);
  EXPECT_NEAR(at_noon("2020-12-21", {3, 37}).azimuth_deg, 180, 0.05);
  EXPECT_NEAR(at_noon("2020-12-21", {-43.6, 170}).elevation_deg, 90 - (43.6 - 23.437), 0.02);
  EXPECT_NEAR(at_noon("2020-12-21", {78, 15}).elevation_deg, 12 - 23.437, 0.02);
  EXPECT_NEAR(at_noon("1850-06-21", {46, 8}).elevation_deg, 44 + 23.457, 0.02);
  const double morning_deg = sun_position(at("2020-12-21T08:00+13:00"), {-43.6, 170}).azimuth_deg;
  EXPECT_NEAR(morning_deg, 105, 10);
}

TEST(Time, ReadsWhatPeopleWrite) {
  for (const char* text :
       {"2020-07-01T12:05-07:00", "2020-07-01 12:05:00 -0700", "2020:07:01 19:05:00Z", "2020-7-1t19:05 UTC",
        "2020-07-02T00:35:00.000+05:30", " 2020/07/01 12:05 UTC-7 "}) {
    EXPECT_EQ(at(text).unix_s, 1'593'630'300) << text;
  }
  for (const char* text : {"01/07/2020", "2020-02-30", "2020-07-01T25:00", "2020-07-01 7:30 pm",
                           "2020-07-01T12:00 PDT", "noon", "2020-07-01T12:00z1"}) {
    EXPECT_THROW(parse_time(text), InputError) << text;
  }
}

TEST(Time, SaysWhatItAssumes) {
  Report report;
  EXPECT_EQ(format_time(complete_time(parse_time("2020-08-01 18:00"), {47, -122}, report)),
            "2020-08-01T18:00:00-08:00");
  EXPECT_EQ(format_time(complete_time({}, {47, -120}, report)).substr(0, 15), "2020-07-01T12:0");
  EXPECT_EQ(format_time(complete_time({}, {-44, 179}, report)).substr(0, 15), "2020-01-01T12:0");
  EXPECT_EQ(report.notes().size(), 3);
}

TEST(Climate, TheSnowlineFollowsTheSeasonOfItsHemisphere) {
  const auto snowline_m = [](double lat_deg, const char* date) {
    return typical_snowline_m(lat_deg, parse_time(date).date);
  };
  EXPECT_NEAR(snowline_m(47, "2020-01-15"), 675, 150);
  EXPECT_NEAR(snowline_m(47, "2020-09-15"), 2675, 150);
  EXPECT_GT(snowline_m(-44, "2020-03-01"), snowline_m(-44, "2020-08-01") + 1000);
  EXPECT_EQ(snowline_m(0, "2020-03-01"), snowline_m(0, "2020-08-01"));
}

}  // namespace
}  // namespace firn
