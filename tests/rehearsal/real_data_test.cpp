// Whole jobs on real data, and the bounds on their shape. Those named AtLength run only when asked for.
#include "tests/rehearsal/rehearsal.hpp"

namespace firn {
namespace {

using RealJobs = RealData;
using RealJobsAtLength = RealData;

const std::string rainier =
    " --dem data/rainier/rainier_30m.tif --dem data/rainier/puget_160m.tif --glaciers "
    "data/rainier/glaciers.shp";
const std::string columbia = " data/columbia/AK01b_20080811_193452.jpg --dem data/columbia/columbia_100m.tif";

TEST_F(RealJobs, APhysicalPicture) {
  const BothRuns runs = run_on_both(
      "render --at 46.9466,-121.6232,2400 --look-at rainier --hfov 40 --time 2020-07-01T17:00Z --snowline "
      "2000 "
      "--size 1920x1280 --out {}.png" +
      rainier);
  expect_same_picture("cpu.png", "cuda.png");
  EXPECT_LE(runs.shape["modelled_ms"], 25);
  expect_wide_launches(runs.shape);
}

TEST_F(RealJobs, AFit) {
  const BothRuns runs = run_on_both("fit --at 61.125174,-147.125815,446.3 --out {}" + columbia);
  expect_same_camera(runs);
  EXPECT_LE(runs.shape["modelled_ms"], 8);
  EXPECT_LE(runs.shape["launches"], 60);
  EXPECT_LE(runs.shape["copies"], 40);
  expect_wide_launches(runs.shape);
}

TEST_F(RealJobsAtLength, SnowOnTenMetreCells) {
  translate("data/rainier/rainier_30m.tif", "fine.tif", "-tr 10 10 -r cubic -ot Float32");
  const BothRuns runs = run_on_both("snow --dem fine.tif --snowline 2000 --out {}.tif");
  for (const auto& [account, expected] : runs.cpu.at("budget").items()) {
    if (account.ends_with("_m3")) {
      EXPECT_NEAR(runs.cuda["budget"][account], expected,
                  1e-5 * runs.cpu["budget"].at("fallen_m3").get<double>());
    }
  }
  EXPECT_LE(runs.shape["modelled_ms"], 80);
  expect_wide_launches(runs.shape);
}

TEST_F(RealJobsAtLength, APositionSearch) {
  const BothRuns runs = run_on_both("possearch --at 61.137,-147.105 --out {}" + columbia);
  expect_same_camera(runs);
  EXPECT_LE(runs.shape["copies"], 300);
  expect_wide_launches(runs.shape);
}

TEST_F(RealJobsAtLength, AMeasurement) {
  const BothRuns runs = run_on_both(
      "measure --photo data/oetztal/hintereisferner.jpg --dem data/oetztal/rofental_50m.asc "
      "--dem data/oetztal/oetztal_90m.tif --dem-crs EPSG:32632 --glaciers data/oetztal/glaciers_50m.asc "
      "--time 2018-07-19T11:00+02:00 --at 46.7959,10.7828,3245 --heading 275.95 --pitch -8.63 --roll 0.23 "
      "--hfov 78.88 --region 0.25,0.05,1,0.85 --out {}");
  EXPECT_NEAR(Json::parse(read_file("cuda/measure.json")).at("snowline_m"),
              Json::parse(read_file("cpu/measure.json")).at("snowline_m"), 10);
  expect_wide_launches(runs.shape);
}

TEST_F(RealJobsAtLength, ASheet) {
  write_file("sheet.toml", R"(peaks = ["rainier"]
distances = [5, 20, 80]
seasons = ["september", "late-may"]
seen_from = "kerry-park"
lights = ["clear-noon", "clear-evening", "hazy-afternoon", "alpenglow"]
)");
  const BothRuns runs = run_on_both("sheet sheet.toml --out {}" + rainier);
  ASSERT_EQ(runs.cuda["computed"], 24);
  for (const Json& cell : runs.cuda["cells"])
    expect_same_picture("cpu/" + cell["image"].get<std::string>(),
                        "cuda/" + cell["image"].get<std::string>());
  expect_wide_launches(runs.shape);
}

}  // namespace
}  // namespace firn
