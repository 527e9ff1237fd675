#include "host/snow/climate.hpp"

#include <gtest/gtest.h>

#include "host/io/time.hpp"
#include "host/snow/treelines.hpp"

namespace firn {
namespace {

TEST(Climate, TheSnowlineFollowsTheSeasonOfItsHemisphere) {
  const auto snowline_m = [](double lat_deg, const char* date) {
    return typical_snowline_m(lat_deg, parse_time(date).date);
  };
  EXPECT_NEAR(snowline_m(47, "2020-01-15"), 675, 150);
  EXPECT_NEAR(snowline_m(47, "2020-09-15"), 2675, 150);
  EXPECT_GT(snowline_m(-44, "2020-03-01"), snowline_m(-44, "2020-08-01") + 1000);
  EXPECT_EQ(snowline_m(0, "2020-03-01"), snowline_m(0, "2020-08-01"));
}

TEST(Climate, TreelinesFollowTheNearestRangesAndElseTheLatitude) {
  EXPECT_NEAR(typical_treeline_m({35.37, 138.72}), 2500, 50) << "Fuji";
  EXPECT_NEAR(typical_treeline_m({46.82, 10.8}), 2200, 50) << "the Rofental";
  EXPECT_NEAR(typical_treeline_m({46.2, -121.5}), 2050, 300) << "Mount Adams, which is not in the table";
  EXPECT_NEAR(typical_treeline_m({35.7, 138.2}), 2600, 300) << "the Akaishi, likewise";
  EXPECT_EQ(typical_treeline_m({47, -30}), 1900) << "the Atlantic";
}

TEST(Climate, SnowSettlesFromOctoberToJune) {
  const auto days = [](double lat_deg, const char* date) {
    return days_after_new_year(lat_deg, parse_time(date).date);
  };
  EXPECT_NEAR(days(47, "2021-04-01"), 90, 2);
  EXPECT_NEAR(days(-44, "2021-10-01"), 92, 2);
  EXPECT_NEAR(days(47, "2020-12-01"), -31, 2);
  EXPECT_EQ(days(47, "2021-09-01"), 181);
}

}  // namespace
}  // namespace firn
