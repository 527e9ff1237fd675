#include "tests/support/workspace.hpp"

namespace firn {
namespace {

TEST_F(RealData, CastsMatchTheMarcher) { EXPECT_TRUE(bench::cast_accuracy(trial())); }

TEST_F(RealData, SnowIsConservedBoundedAndRoutedAsBySorting) { EXPECT_TRUE(bench::snow_accuracy(trial())); }

TEST_F(RealData, SnowLiesWhereSurveysAndSatellitesSawIt) {
  EXPECT_TRUE(bench::observed_snow_scores(trial()));
}

TEST_F(RealData, SummerSnowKeepsToGlaciersAndGullies) { EXPECT_TRUE(bench::observed_forms(trial())); }

TEST_F(RealData, PhotosAreMeasured) { EXPECT_TRUE(bench::measure_photos(trial())); }

TEST_F(RealData, LabelledSnowAndIceAreRead) { EXPECT_TRUE(bench::measure_labels(trial())); }

TEST_F(RealData, NoFogNightOrOtherPlaceIsBelieved) { EXPECT_TRUE(bench::measure_webcam(trial())); }

TEST_F(RealData, AirAndLightOrderTheSheetsTones) { EXPECT_TRUE(bench::pictures_light(trial())); }

TEST_F(RealData, PhotosAreFittedFromTheirPositions) { EXPECT_TRUE(bench::fit_photos(trial())); }

TEST_F(RealData, AFitHardlyChangesWhenTheCameraMovesACentimetre) {
  EXPECT_TRUE(bench::fit_steadiness(trial()));
}

TEST_F(RealData, NoDeceptionIsBelieved) { EXPECT_TRUE(bench::fit_deceptions(trial())); }

TEST_F(RealData, SpoiltRendersAreFitted) { EXPECT_TRUE(bench::fit_renders(trial())); }

TEST_F(RealData, OrdinaryPhotosAreFitted) { EXPECT_TRUE(bench::fit_ordinary(trial())); }

TEST_F(RealData, ControlPointsAreFitted) { EXPECT_TRUE(bench::fit_points(trial())); }

// The photos' bound holds for all 14, and not only for the test's sample. The aim of 2 px is missed on most
// of them and on two renders, which `firn-figures fit-archive` reports.
TEST_F(RealData, ACroppedPrintIsFittedWithinTheSkylinesOwnMisfit) {
  const bench::PrintGaps gaps = bench::fit_prints(trial());
  ASSERT_FALSE(gaps.photos_px.empty());
  EXPECT_THAT(gaps.photos_px, testing::Each(testing::Lt(12)));
  EXPECT_THAT(gaps.renders_px, testing::Each(testing::Lt(2)));
}

TEST_F(RealData, RainierIsSeenFromKerryParkOutsideTheDem) {
  succeed(
      "render --dem data/rainier/rainier_30m.tif --dem data/rainier/puget_160m.tif --glaciers "
      "data/rainier/glaciers.shp "
      "--at kerry-park --look-at rainier --hfov 6 --size 121x81 --gbuffer bands.tif");
  constexpr int below_the_summit = 43 * 121 + 60;
  EXPECT_NEAR(read_band("bands.tif", 1)[below_the_summit], 96'000, 1500);
  EXPECT_GT(read_band("bands.tif", 2)[below_the_summit], 3900);
}

}  // namespace
}  // namespace firn
