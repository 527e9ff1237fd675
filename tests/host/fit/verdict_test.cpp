#include "host/fit/verdict.hpp"

#include <gmock/gmock.h>

namespace firn {
namespace {

using testing::HasSubstr;

Candidate scoring(float score, float explained = 0.9F) {
  return {.pose = {.width = 600, .height = 400}, .trace = 0, .skyline = score, .explained = explained};
}

TEST(Verdicts, ConfidenceNeedsAScoreAMarginAndARatio) {
  EXPECT_TRUE(judge_skyline(scoring(60), {scoring(20)}).confident());
  EXPECT_TRUE(judge_skyline(scoring(21), {}).confident());
  EXPECT_EQ(judge_skyline(scoring(18), {scoring(1)}).name(), "ambiguous");
  EXPECT_EQ(judge_skyline(scoring(21), {scoring(12)}).name(), "ambiguous")
      << "the ratio holds, but not the margin";
  EXPECT_EQ(judge_skyline(scoring(100), {scoring(70)}).name(), "ambiguous")
      << "the margin holds, but not the ratio";
}

TEST(Verdicts, AHighScoreDoesNotExcuseASkylineThatDisagrees) {
  EXPECT_THAT(judge_skyline(scoring(90, 0.4F), {}).reason, HasSubstr("too little of the photo agrees"));
  EXPECT_EQ(judge_skyline(scoring(90, 0.2F), {}).name(), "failed");
  EXPECT_EQ(judge_skyline({.trace = 0, .skyline = 1, .surface = 80, .explained = 1}, {}).name(), "ambiguous");
  EXPECT_THAT(judge_skyline({}, {}).reason, HasSubstr("no skyline"));
}

TEST(Verdicts, ShadingDoesNotCarryAnUnlikelyCameraWithAWeakSkyline) {
  Candidate rolled = scoring(9);
  rolled.surface = 45;
  EXPECT_TRUE(judge_skyline(rolled, {}).confident());
  rolled.prior = -5;
  EXPECT_EQ(judge_skyline(rolled, {}).name(), "ambiguous");
}

TEST(Verdicts, TreesExcuseASkylineThatTheyHide) {
  Candidate behind_trees = scoring(60, 0.25F);
  behind_trees.hidden = 0.7F;
  EXPECT_TRUE(judge_skyline(behind_trees, {}).confident());
  behind_trees.hidden = 0.3F;
  EXPECT_EQ(judge_skyline(behind_trees, {}).name(), "failed");
}

TEST(Verdicts, TheSameViewIsNoRivalUnlessItPointsElsewhereAndScoresAlike) {
  const auto verdict_with = [](float score, double heading_deg) {
    Candidate neighbour = scoring(score);
    neighbour.pose.heading_deg = heading_deg;
    return judge_skyline(scoring(60), {}, {neighbour}).name();
  };
  EXPECT_EQ(verdict_with(59, 0.5), "confident");
  EXPECT_EQ(verdict_with(50, 2), "confident");
  EXPECT_EQ(verdict_with(59, 2), "ambiguous");
}

TEST(Verdicts, TheGroundAloneNeedsALongerLead) {
  EXPECT_TRUE(judge_ground({.surface = 60}, {scoring(20)}, {}).confident());
  EXPECT_FALSE(judge_ground({.surface = 60}, {scoring(30)}, {}).confident());
  EXPECT_FALSE(judge_ground({.surface = 35}, {}, {}).confident());
  const auto turned = [](double heading_deg, float score) {
    return Candidate{.pose = {.heading_deg = heading_deg, .hfov_deg = 35, .width = 600, .height = 800},
                     .surface = score};
  };
  EXPECT_FALSE(judge_ground(turned(0, 60), {}, {turned(2, 59)}).confident());
  EXPECT_TRUE(judge_ground(turned(0, 60), {}, {turned(0, 60), turned(0.5, 59), turned(2, 50)}).confident());
}

TEST(Verdicts, ShadingAloneDoesNotOutrankAWholeSkyline) {
  const Candidate wall{.trace = 1, .skyline = 2, .surface = 660, .explained = 0.56F};
  EXPECT_TRUE(is_shaded_by_chance(wall, {.trace = 0, .skyline = 60, .surface = 120, .explained = 1}));
  EXPECT_FALSE(is_shaded_by_chance(wall, {.trace = 0, .skyline = 60, .surface = 120, .explained = 0.6F}));
}

}  // namespace
}  // namespace firn
