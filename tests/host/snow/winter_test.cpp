#include "tests/fixtures/made_site.hpp"

namespace firn {
namespace {

using Winters = MadeSite;

TEST_F(Winters, LevelGroundMeltsOutAtTheSnowline) {
  PreparedSite site = open({.height_m = [](Vec2) { return 2000.0F; }, .cells = 61});
  const Winter& winter = site.winter({});
  const auto depth_m = [&](double snowline_m) {
    const std::vector<float> depths_m = melt(winter, {snowline_m}, backend, report).pack.depth_m.read();
    return depths_m[depths_m.size() / 2];
  };
  EXPECT_GT(depth_m(1900), 0.3);
  EXPECT_NEAR(depth_m(2000), 0, 0.1);
  EXPECT_EQ(depth_m(2100), 0);
}

TEST_F(Winters, AreKeptUntilTheirModelChanges) {
  PreparedSite site = open({.height_m = ribbed_peak_m, .cell = 60, .cells = 61});
  const std::string westerly = encode_snow(site.winter({}).snow);
  const double prepared_s = report.seconds().at("snow_prepare");
  site.winter({});
  EXPECT_EQ(report.seconds().at("snow_prepare"), prepared_s);
  EXPECT_NE(encode_snow(site.winter({.wind_from_deg = 90}).snow), westerly);
  EXPECT_EQ(encode_snow(site.winter({}).snow), westerly);
}

TEST_F(Winters, OfAPartOfALargeSiteAreThoseOfTheWholeThere) {
  const auto ranges_m = [](Vec2 at_m) {
    return 2200 + 500 * std::sin(at_m.x / 1100) * std::cos(at_m.y / 1700 + at_m.x / 5000);
  };
  PreparedSite site = open({.height_m = ranges_m, .cell = 120, .cells = 1401});
  const SnowModel model{.horizon_bearings = 8};
  const Vec2 place_m{20'000, -31'000};
  const Winter part = site.winter_around({place_m, place_m + Vec2{3000, 2000}}, model);
  const Winter& whole = site.winter(model);
  EXPECT_LT(part.grids.cover.size(), whole.grids.cover.size() / 4);
  const auto depths_m = [&](const Winter& winter) {
    return winter.grids.terrain.read(melt(winter, {2100}, backend, report).pack.depth_m, 0);
  };
  const Raster part_m = depths_m(part);
  const Raster whole_m = depths_m(whole);
  float deepest_m = 0;
  for (float share = 0; share <= 1; share += 1.0F / 64) {
    const Vec2 at_m = place_m + Vec2{3000, 2000} * share;
    EXPECT_NEAR(part_m.sample(at_m), whole_m.sample(at_m), 0.03) << share;
    deepest_m = std::max(deepest_m, whole_m.sample(at_m));
  }
  EXPECT_GT(deepest_m, 0.5);
}

}  // namespace
}  // namespace firn
