// tests/formats/0.3 and 0.4 hold one survey of a made peak, as those releases stored it in /survey.
#include "host/io/text.hpp"
#include "tests/support/workspace.hpp"

namespace firn {
namespace {

class StoredFormatsOfASurvey : public Workspace {
 protected:
  /// Scenes hold absolute paths, which a user who moves the folder must mend.
  static void unpack(const std::string& release) {
    copy(Path(FIRN_SOURCE_DIR) / "tests/formats" / release, ".", std::filesystem::copy_options::recursive);
    for (const char* scene : {"fit/scene.toml", "measured/scene.toml"})
      write_file(scene, replaced(read_file(scene), "/survey/", "../"));
  }

  static void expect_members(const Json& old, const Json& fresh) {
    for (const auto& [key, value] : old.items()) EXPECT_TRUE(fresh.contains(key)) << key;
  }

  static void expect_photo_opens() {
    const Json camera = Json::parse(read_file("fit/camera.json"));
    for (const std::string scene : {"fit/scene.toml", "measured/scene.toml"})
      EXPECT_NEAR(succeed("render " + scene)["camera"]["heading"], camera["heading"], 1e-3);
    write_file("pixels.csv", "col,row\n160,150\n");
    succeed("locate fit/scene.toml --pixels pixels.csv --out located.csv");
    succeed("render fit/scene.toml --snow-map measured/snow.tif --out mapped.png");
    succeed("measure fit/scene.toml --out again");
    expect_members(Json::parse(read_file("measured/measure.json")),
                   Json::parse(read_file("again/measure.json")));
  }

  const std::string series = "series fit/scene.toml frames/2021-06-25_1100.jpg --time-zone UTC --out record";
};

TEST_F(StoredFormatsOfASurvey, AFitAndAMeasurementOf03Open) {
  unpack("0.3");
  expect_photo_opens();
}

TEST_F(StoredFormatsOfASurvey, AFitAndAMeasurementOf04Open) {
  unpack("0.4");
  expect_photo_opens();
  translate("measured/surface.tif", "newer.tif", "-mo surface_version=7");
  expect_refusal("render fit/scene.toml --seen newer.tif --out newer.png",
                 "newer.tif is damaged, or of a later");
}

TEST_F(StoredFormatsOfASurvey, ASeriesOf03GoesOnAndItsFilesAreKept) {
  unpack("0.3");
  const std::string table = read_file("record/series.csv");
  EXPECT_EQ(succeed(series)["ok"], 3);
  EXPECT_EQ(read_file("record/from-firn-0.3/series.csv"), table);
}

TEST_F(StoredFormatsOfASurvey, ASeriesOf04GoesOnWithItsRowsUnchanged) {
  unpack("0.4");
  const std::string table = read_file("record/series.csv");
  const Json grown = succeed(series);
  EXPECT_EQ(grown["read"], 1);
  EXPECT_EQ(grown["ok"], 3);
  EXPECT_THAT(read_file("record/series.csv"), testing::StartsWith(table));
}

TEST_F(StoredFormatsOfASurvey, AWinterOf04IsDrawnAndTakesInWhat03Saw) {
  unpack("0.4");
  succeed("render fit/scene.toml --snow-map winter/snowpack.nc --time 2021-06-05T11:00Z --out winter.png");
  const Path old = Path(FIRN_SOURCE_DIR) / "tests/formats/0.3";
  succeed("snowpack --dem peak.tif --stations stations.csv --time-zone UTC --out winter --observed " +
          (old / "measured/snow.tif").string() + " --observed " + (old / "record/series.nc").string());
}

}  // namespace
}  // namespace firn
