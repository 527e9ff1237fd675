#include "host/io/gdal.hpp"
#include "tests/support/workspace.hpp"

namespace firn {
namespace {

using SnowCommand = Workspace;

TEST_F(SnowCommand, WritesDepthAndCoverOnTheDemsOwnPixels) {
  write_dem("peak.tif", {[](Vec2 at_m) { return at_m.x > 2000 ? unknown : ribbed_peak_m(at_m); }});
  const Json json = succeed("snow --dem peak.tif --snowline 1500");
  EXPECT_EQ(json["snowline_m"], 1500);
  EXPECT_LT(json["budget"]["relative_error"], 1e-4);
  std::array<std::array<double, 6>, 2> transforms{};
  open_dataset("peak.tif", "", GDAL_OF_RASTER)->GetGeoTransform(transforms[0].data());
  open_dataset("snow.tif", "", GDAL_OF_RASTER)->GetGeoTransform(transforms[1].data());
  EXPECT_EQ(transforms[0], transforms[1]);
  const std::vector<float> heights_m = read_band("peak.tif", 1);
  const std::vector<float> depth_m = read_band("snow.tif", 1);
  const std::vector<float> cover = read_band("snow.tif", 2);
  const std::vector<float> used_m = read_band("snow.tif", 8);
  for (std::size_t cell = 0; cell < heights_m.size(); ++cell) {
    ASSERT_EQ(is_known(depth_m[cell]), is_known(heights_m[cell])) << cell;
    if (!is_known(depth_m[cell])) continue;
    ASSERT_NEAR(used_m[cell], heights_m[cell], 0.2);
    ASSERT_EQ(cover[cell] > 0, depth_m[cell] > 0);
  }
  EXPECT_GT(succeed("snow --dem peak.tif --snowline 1100")["covered_share"], json["covered_share"]);
}

TEST_F(SnowCommand, TheLeeOfATrueWindGetsMoreWhateverTheGrid) {
  const LatLon centre{70, 10};
  write_dem("dome.tif", {[](Vec2 at_m) { return 2000 - 0.2F * length(at_m); }, centre, "EPSG:3413"});
  const auto deepest_m = [&](const std::string& box) {
    succeed("snow --dem dome.tif --wind-from 270 --cell 50 --bbox " + box);
    return std::ranges::max(read_band("snow.tif", 6));
  };
  const float north_m = deepest_m("9.999,70.013,10.001,70.014");
  EXPECT_NEAR(north_m, deepest_m("9.999,69.986,10.001,69.987"), 0.05 * north_m);
  EXPECT_GT(deepest_m("10.038,69.9995,10.041,70.0005"), 2 * deepest_m("9.959,69.9995,9.962,70.0005"));
}

TEST_F(SnowCommand, RefusesABoxThatIsElsewhereBackwardsOrTooFine) {
  write_dem("peak.tif", {ribbed_peak_m});
  expect_refusal("snow --dem peak.tif --bbox 9,47,9.1,47.1", "no DEM has ground");
  expect_refusal("snow --dem peak.tif --bbox 46.4,8.3,46.6,8.5", "no DEM has ground");
  expect_refusal("snow --dem peak.tif --bbox 8.5,46.4,8.3,46.6", "west before east");
  expect_refusal("snow --dem peak.tif --cell 0.1", "larger --cell");
  expect_refusal("snow --dem peak.tif --out snow.png", ".tif");
}

}  // namespace
}  // namespace firn
