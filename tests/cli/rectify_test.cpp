#include "tests/support/map_scene.hpp"
#include "tests/support/process.hpp"

namespace firn {
namespace {

using Rectifying = MapScene;

constexpr const char* in_greys = " --unlit --no-legend --drape-scale grey --drape-range 0:1 --style ridges";

TEST_F(Rectifying, ADrapedChequerComesBackWithinHalfACell) {
  constexpr int square_cells = 5;
  const auto chequer = [](int column, int row) {
    return static_cast<float>((column / square_cells + row / square_cells) % 2);
  };
  write_raster("chequer.tif", chequer);
  succeed(std::string("render scene.toml --size 2400x1600 --drape chequer.tif --out photo.png") + in_greys);
  const Json made = succeed("rectify scene.toml --photo photo.png");
  EXPECT_EQ(MapFile("ortho.tif", "", "").geotransform(), place);
  succeed("terrain scene.toml --layers viewshed");
  const std::vector<float> grey = read_band("ortho.tif", 2);
  const std::vector<float> alpha = read_band("ortho.tif", 4);
  const std::vector<float> visible = read_band("terrain.tif", 1);
  const std::vector<float> footprint_m = read_band("ortho_geometry.tif", 2);
  const std::vector<float> incidence_deg = read_band("ortho_geometry.tif", 3);
  // Elsewhere the photo itself lacks the answer: a pixel is over half a cell long, or straddles a silhouette.
  const auto is_resolved = [&](int cell) {
    const auto [row, column] = std::div(cell, side);
    return std::min(row, column) > 0 && std::max(row, column) < side - 1 &&
           std::min({alpha[cell - 1], alpha[cell + 1], alpha[cell - side], alpha[cell + side]}) > 0 &&
           footprint_m[cell] / std::sqrt(std::cos(radians(incidence_deg[cell]))) < 15;
  };
  int resolved = 0;
  int seen = 0;
  int wrong = 0;
  int wrong_resolved = 0;
  int unlike_viewshed = 0;
  for (int cell = 0; cell < side * side; ++cell) {
    unlike_viewshed += (alpha[cell] > 0) != (visible[cell] > 0) ? 1 : 0;
    if (alpha[cell] == 0) continue;
    ++seen;
    // An edge that is half a cell out of place turns the cell beside it.
    const bool is_wrong = chequer(cell % side, cell / side) > 0 ? grey[cell] < 128 : grey[cell] > 128;
    wrong += is_wrong ? 1 : 0;
    resolved += is_resolved(cell) ? 1 : 0;
    wrong_resolved += is_wrong && is_resolved(cell) ? 1 : 0;
  }
  fmt::print("{} of {} seen cells are wrong, and {} of the {} that the photo resolves\n", wrong, seen,
             wrong_resolved, resolved);
  EXPECT_NEAR(made["seen_share"], 1.0 * seen / side / side, 1e-4);
  EXPECT_GT(seen, side * side / 4);
  EXPECT_LT(wrong, seen / 100);
  EXPECT_GT(resolved, seen / 2);
  EXPECT_EQ(wrong_resolved, 0);
  EXPECT_LT(unlike_viewshed, seen / 200);
  EXPECT_EQ(alpha[60 * side + 112], 0) << "behind the peak";
}

TEST_F(Rectifying, LevelGroundHasItsGeometryAndFinePatternsAreAveraged) {
  write_dem("dem.tif", {[](Vec2) { return 1000; }});
  Image stripes{1000, 1000};
  for (int pixel = 0; pixel < 1000 * 1000; ++pixel)
    stripes.pixels.push_back({static_cast<std::uint8_t>(pixel % 2 * 200), 7, 90});
  write_image("stripes.png", stripes, {});
  const std::string line = fmt::format(
      "rectify --dem dem.tif --crs EPSG:32632 --at {},3000 --heading 0 --pitch -90 --hfov 90 --photo "
      "stripes.png",
      on_map(100, 100));
  EXPECT_EQ(succeed(line)["sampling"], "nearest") << "it has two colours";
  EXPECT_THAT(read_band("ortho.tif", 1), testing::Each(testing::AnyOf(0, 200)));
  succeed(line + " --sampling average");
  constexpr int aside = side * side / 2 + 50;
  EXPECT_NEAR(read_band("ortho.tif", 1)[aside], 100, 8);
  EXPECT_EQ(read_band("ortho.tif", 3)[aside], 90);
  EXPECT_NEAR(read_band("ortho_geometry.tif", 1)[aside], 2500, 1);
  EXPECT_NEAR(read_band("ortho_geometry.tif", 2)[aside], 4, 0.01);
  EXPECT_NEAR(read_band("ortho_geometry.tif", 3)[aside], degrees(std::atan(0.75)), 0.05);
  EXPECT_NEAR(succeed(line)["seen_share"], std::pow(4000.0 / 30 / side, 2), 1e-3);
  const std::vector<float> alpha = read_band("ortho.tif", 4);
  for (int row = 35; row <= 165; ++row)
    EXPECT_EQ(std::ranges::count(std::span(alpha).subspan(row * side + 35, 131), 0), 0)
        << "the grid's lines hide nothing";
  EXPECT_NEAR(succeed(line + " --region 0,0,0.5,1 --sampling average")["seen_share"],
              std::pow(4000.0 / 30 / side, 2), 0.01);
  EXPECT_EQ(read_band("ortho.tif", 4)[aside], 0);
  expect_refusal(line + " --max-footprint 3 --out none.tif", "raise --max-footprint");
}

TEST_F(Rectifying, ClassesAndValuesKeepTheirKindOnAnyGrid) {
  Image classes{300, 200, {}, true};
  for (int pixel = 0; pixel < 300 * 200; ++pixel)
    classes.pixels.push_back({static_cast<std::uint8_t>(pixel % 3 * 100), 0, 0});
  write_image("classes.png", classes, {});
  const Json made =
      succeed(fmt::format("rectify scene.toml --photo classes.png --cell 10 --crs EPSG:32632 --bbox {},{}",
                          on_map(49.5, 149.5), on_map(149.5, 99.5)));
  EXPECT_EQ(made["columns"], 300);
  EXPECT_EQ(made["rows"], 150);
  const MapFile ortho("ortho.tif", "", "");
  EXPECT_NEAR(ortho.geotransform()[0], place[0] + 1500, 1e-3);
  EXPECT_EQ(ortho.dataset().GetRasterBand(1)->GetColorTable()->GetColorEntry(2)->c1, 200);
  EXPECT_EQ(ortho.dataset().GetRasterBand(2)->GetColorInterpretation(), GCI_AlphaBand);
  EXPECT_THAT(read_band("ortho.tif", 1),
              testing::AllOf(testing::Each(testing::AnyOf(0, 1, 2)), testing::Contains(2)));

  // A picture of each pixel's own height comes back as the DEM.
  succeed("render scene.toml --style depth --gbuffer bands.tif");
  translate("bands.tif", "heights.tif", "-b 2");
  succeed("rectify scene.toml --photo heights.tif");
  std::vector<float> errors_m = read_band("ortho.tif", 1);
  std::ranges::transform(errors_m, read_band("dem.tif", 1), errors_m.begin(),
                         [](float one, float other) { return std::abs(one - other); });
  EXPECT_LT(quantile(errors_m, 0.98F), 2);
  EXPECT_EQ(succeed("rectify scene.toml --photo heights.tif --crs EPSG:4326")["crs"], "EPSG:4326");
  expect_refusal("rectify scene.toml --photo heights.tif --out none.tif --heading 200 --pitch 30",
                 "shows no ground");
  expect_refusal("rectify scene.toml --photo dem.tif --out none.tif", "check the photo");
  expect_refusal("rectify scene.toml --photo heights.tif --out none.tif --bbox 450000,5140000,460000,5150000",
                 "--crs");
  expect_refusal("rectify scene.toml --photo heights.tif --out none.tif --cell 0.05", "limit");
}

TEST_F(Rectifying, ALargePhotoFitsInAGigabyte) {
  succeed("render scene.toml --style hillshade --size 600x400 --out photo.png");
  translate("photo.png", "large.jpg", "-outsize 6000 4000 -r bilinear");
  Process process("rectify scene.toml --photo large.jpg --cell 1.5 --backend cpu --threads 2 --json");
  EXPECT_GE(process.wait().json()["columns"], 4000);
  EXPECT_LT(process.peak_mb(), 1000);
}

TEST_F(Rectifying, ADrapeIsLitHasALegendAndAnOverlayIsHiddenByThePeak) {
  write_raster("half.tif", [](int column, int) { return column < 100 ? 0.5F : unknown; });
  const std::string line = "render scene.toml --size 300x200 --sun 90,15 --snowline 9000 ";
  succeed(line + "--out plain.png");
  succeed(line + "--out lit.png --drape half.tif --drape-scale grey --drape-range 0:1 --no-legend");
  succeed(line + "--out unlit.png --drape half.tif --drape-scale grey --drape-range 0:1 --no-legend --unlit");
  succeed(line + "--out keyed.png --drape half.tif --drape-scale grey --drape-range 0:1 --unlit");
  const auto green = [](const char* file, int x, int y) { return read_band(file, 2)[y * 300 + x]; };
  EXPECT_NEAR(green("unlit.png", 60, 150), 128, 1);
  EXPECT_EQ(green("unlit.png", 280, 150), green("plain.png", 280, 150));
  EXPECT_LT(green("lit.png", 130, 90), green("lit.png", 20, 195) + 1) << "the peak's west side is in shadow";
  EXPECT_NE(green("lit.png", 130, 90), green("plain.png", 130, 90));
  EXPECT_NE(read_band("keyed.png", 2), read_band("unlit.png", 2));

  write_file("front.csv", fmt::format("x,y\n{}\n", on_map(95, 125)));
  write_file("behind.csv", fmt::format("x,y\n{}\n", on_map(110, 70)));
  succeed(line + "--out front.png --overlay front.csv");
  EXPECT_NE(read_band("front.png", 2), read_band("plain.png", 2));
  EXPECT_THAT(succeed(line + "--out behind.png --overlay behind.csv")["notes"].dump(),
              HasSubstr("the ground hides it"));
  EXPECT_EQ(read_band("behind.png", 2), read_band("plain.png", 2));
  expect_refusal(line + "--drape half.tif --drape-band depth", "one of made");
  write_dem("far.tif", {.height_m = ribbed_peak_m, .centre = {45, 8}});
  expect_refusal(line + "--drape far.tif", "covers none of the ground");
}

TEST_F(Rectifying, TerrainNamesItsBandsAndRefusesWhatItCannotMap) {
  succeed(
      "terrain --dem dem.tif --layers slope,horizon,insolation --bearings 4 --from 2021-03-01 --to "
      "2021-03-02");
  const MapFile file("terrain.tif", "", "");
  EXPECT_EQ(file.geotransform(), place);
  std::vector<std::string> bands;
  for (GDALRasterBand* band : file.dataset().GetBands())
    bands.push_back(fmt::format("{} {}", band->GetDescription(), band->GetUnitType()));
  EXPECT_THAT(bands, testing::ElementsAre("slope degree", "horizon_000 degree", "horizon_090 degree",
                                          "horizon_180 degree", "horizon_270 degree", "insolation Wh/m2"));
  expect_refusal("terrain --dem dem.tif", "--layers");
  expect_refusal("terrain --dem dem.tif --layers slop", "slope");
  expect_refusal("terrain --dem dem.tif --layers viewshed", "--at");
  expect_refusal("terrain --dem dem.tif --layers viewshed --at " + on_map(5, 5), "--crs");
  expect_refusal("terrain --dem dem.tif --layers slope --bbox 9,47,9.1,47.1", "no DEM has ground");
  expect_refusal("terrain --dem dem.tif --layers slope --out dem.tif", "is an input");
}

}  // namespace
}  // namespace firn
