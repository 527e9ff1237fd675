#include "host/photo/photo.hpp"
#include "tests/support/small_sheet.hpp"

namespace firn {
namespace {

using Sheets = SmallSheet;
constexpr const char* line = "sheet sheet.toml --out out";

TEST_F(Sheets, EachCellFramesTheSummitAndItsSceneReproducesIt) {
  const Json sheet = succeed(line);
  ASSERT_EQ(sheet["cells"].size(), 12);
  for (const Json& cell : {sheet["cells"][1], sheet["cells"][11]}) {
    succeed("render out/" + cell["scene"].get<std::string>() + " --out again.png --gbuffer bands.tif");
    EXPECT_EQ(read_file("again.png"), read_file("out/" + cell["image"].get<std::string>()));
    const double distance_km = cell["axes"]["distance_km"];
    EXPECT_NEAR(cell["summit_km"].get<double>(), distance_km, 0.13 * distance_km);
    EXPECT_GT(read_band("bands.tif", 2)[31 * 150 + 75], 2800);
    EXPECT_FALSE(is_known(read_band("bands.tif", 2)[28 * 150 + 75]));
  }
  EXPECT_EQ(sheet["cells"][11]["name"], "7km_late-may_alpenglow");
  EXPECT_NEAR(sheet["cells"][11]["sun"]["elevation"].get<double>(), 0.5, 0.15);
  EXPECT_GT(read_photo("out/sheet.png").height, 400);
}

TEST_F(Sheets, OnlyWhatChangedIsComputedAgain) {
  succeed(line);
  EXPECT_EQ(succeed(line)["computed"], 0);
  write_sheet("[light.alpenglow]\nvisual_range = 90");
  for (const Json sheet = succeed(line); const Json& cell : sheet["cells"])
    EXPECT_EQ(cell["status"], cell["column"] == 2 ? "computed" : "reused");
  EXPECT_EQ(succeed(std::string(line) + " --lights clear-noon")["computed"], 0);
  EXPECT_FALSE(std::filesystem::exists("out/cells/5km_september_alpenglow.png"));
  write_dem("peak.tif",
            {.height_m = [](Vec2 at_m) { return ribbed_peak_m(at_m) + 1; }, .cell = 60, .cells = 301});
  EXPECT_EQ(succeed(line)["computed"], 12);
}

TEST_F(Sheets, ADamagedResultIsComputedAgain) {
  succeed(line);
  const std::string before = read_file("out/sheet.png");
  for (const auto& file : std::filesystem::directory_iterator("out/state"))
    std::filesystem::resize_file(file, 60);
  EXPECT_EQ(succeed(line)["computed"], 12);
  EXPECT_EQ(read_file("out/sheet.png"), before);
}

TEST_F(Sheets, ACellWithNoStandpointOrLostInHazeSaysSoAndTheRestFinish) {
  write_sheet("[light.hazy-afternoon]\nvisual_range = 1");
  const Ran ran = firn(std::string(line) + " --json --distances 7,60 --seasons july");
  EXPECT_EQ(ran.code, 1);
  const Json cells = ran.json()["cells"];
  EXPECT_EQ(cells[0]["summit_visible"], true);
  EXPECT_THAT(cells[1]["warning"].get<std::string>(), HasSubstr("under 2% contrast"));
  EXPECT_THAT(cells[3]["reason"].get<std::string>(), HasSubstr("no standpoint in the data at 60 km"));
  EXPECT_THAT(read_file("out/index.html"),
              testing::AllOf(HasSubstr("under 2% contrast"), HasSubstr("no standpoint")));
}

TEST_F(Sheets, StandpointsFollowTheViewpointPreferAKnollAndAvoidIceAndWalls) {
  const auto standpoint_m = [](const std::string& more) {
    const Json camera = succeed(
        "sheet sheet.toml --distances 6 --seasons july --lights clear-noon --style depth --seen-from " +
        beside({8000, 0}) + more)["cells"][0]["camera"];
    return Frame(MadeDem().centre).to_frame({camera["lat"], camera["lon"]});
  };
  const auto with = [](const std::function<float(Vec2)>& more_m) {
    return MadeDem{
        .height_m = [=](Vec2 at_m) { return ribbed_peak_m(at_m) + more_m(at_m); }, .cell = 60, .cells = 301};
  };
  EXPECT_LT(length(standpoint_m("") - Vec2{6000, 0}), 700);
  const Vec2 knoll_m{5900, 900};
  write_dem("knoll.tif", with([=](Vec2 at_m) { return std::max(0.0F, 500 - length(at_m - knoll_m)); }));
  EXPECT_LT(length(standpoint_m(" --dem knoll.tif") - knoll_m), 80);
  write_dem("ice.tif",
            {.height_m = [](Vec2 at_m) { return at_m.x > 3000 ? 1.0F : 0.0F; }, .cell = 60, .cells = 301});
  EXPECT_LT(standpoint_m(" --glaciers ice.tif").x, 3000);
  write_dem("wall.tif", with([](Vec2 at_m) {
              return std::abs(at_m.x - 4900) < 100 && std::abs(at_m.y) < 1500 ? 900.0F : 0.0F;
            }));
  EXPECT_GT(std::abs(standpoint_m(" --dem wall.tif").y), 1500);
}

TEST_F(Sheets, TitlesAndNamesStayText) {
  write_sheet("title = '<script>&\"'\n[light.'a/<b>']\nsun = '90,20'\n");
  EXPECT_EQ(succeed(std::string(line) + " --lights a/<b>")["cells"][0]["image"],
            "cells/5km_september_a--b-.png");
  const std::string page = read_file("out/index.html");
  EXPECT_THAT(page, HasSubstr("&lt;script&gt;&amp;&quot;"));
  EXPECT_THAT(page, testing::Not(testing::AnyOf(HasSubstr("<script>"), HasSubstr("<b>"))));
}

TEST_F(Sheets, ADryRunListsTheCellsAndWritesNothing) {
  const Json before = succeed(std::string(line) + " --dry-run");
  EXPECT_EQ(before["cells"].size(), 12);
  EXPECT_GT(before["estimate"]["core_seconds"], 0);
  EXPECT_FALSE(std::filesystem::exists("out"));
  succeed(line);
  EXPECT_EQ(succeed(std::string(line) + " --dry-run")["estimate"]["core_seconds"], 0);
}

TEST_F(Sheets, EveryShippedSheetIsValid) {
  for (const auto& file : std::filesystem::directory_iterator(configs_folder() / "sheets")) {
    EXPECT_GE(succeed("sheet \"" + file.path().string() + "\" --dry-run --dem peak.tif")["cells"].size(), 16)
        << file;
  }
}

TEST_F(Sheets, MistakesAreRefusedBeforeAnyWork) {
  for (const auto& [more, words] : {std::pair{"[axes]\nwind_frm = [1]", "did you mean wind-from"},
                                    {"[axes]\nsnowline = [1000, 'high']", "for the snowline high"},
                                    {"[axes]\nsnowline = [1, 1]", "twice"},
                                    {"[axes]\nthreads = [1, 2]", "cannot be an axis"},
                                    {"[light.alpenglo]\nexposure = 1", "does not use it"},
                                    {"at = 'rainier'", "not both"},
                                    {"glaciers = 'none.shp'", "does not exist"},
                                    {"peaks = ['ranier']", "did you mean rainier"},
                                    {"version = 2", "upgrade firn"}}) {
    write_sheet(more);
    expect_refusal(line, words);
  }
  expect_refusal("sheet --dem demo", "there is no sheet file");
}

}  // namespace
}  // namespace firn
