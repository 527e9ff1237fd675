// Every command at a small size, through the compiled CUDA code.
#include <fmt/format.h>

#include "host/io/text.hpp"
#include "tests/rehearsal/rehearsal.hpp"
#include "tests/support/small_sheet.hpp"

namespace firn {
namespace {

using Commands = SmallSheet;

/// A photo from the middle of a basin.
class CommandsOnAPhoto : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write_dem("range.tif", {.height_m = ringed_basin_m, .cell = 90, .cells = 141});
    succeed("render --heading 70 --pitch 3 --hfov 45 --size 360x240 --snowline 1700 --out photo.png" + here);
  }

  const std::string here = " --dem range.tif --time 2020-07-01T10:00Z --at " + beside({});
  const std::string search =
      "possearch photo.png --dem range.tif --hfov 40:50 --radius 0.6 --at " + beside({150, 100});
};

TEST_F(Commands, TheBenchChecksEveryKernel) {
  const Ran ran =
      Process("--check --backend cuda --cells 200 --size 240x160", 0, rehearsed("firn-bench")).wait();
  EXPECT_EQ(ran.code, 0) << ran.out << ran.log;
  EXPECT_THAT(ran.out, HasSubstr("fit-end-to-end  cuda"));
}

TEST_F(Commands, TheKernelsPassTheirTestsWithIndicesChecked) {
  const Ran ran = Process("--gtest_filter='*/cuda'", 0, rehearsed("firn-kernel-tests")).wait();
  EXPECT_EQ(ran.code, 0) << ran.out << ran.log;
  EXPECT_THAT(ran.out, HasSubstr("OK ] On/Kernels.MatchTheReference/cuda"));
}

TEST_F(Commands, RenderDrawsTheSameInEveryStyle) {
  for (const char* style : {"physical", "paint", "ridges", "depth", "hillshade"}) {
    run_on_both(
        fmt::format("render --dem peak.tif --at {0} --heading 45 --size 300x200 --snowline 1800 "
                    "--style {1} --out {1}-{{}}.png",
                    beside({-5000, -5000}), style));
    expect_same_picture(fmt::format("{}-cpu.png", style), fmt::format("{}-cuda.png", style));
  }
}

TEST_F(Commands, SnowLiesAsDeep) {
  run_on_both("snow --dem peak.tif --snowline 1500 --out {}.tif");
  const std::vector<float> expected_m = read_band("cpu.tif", 1);
  EXPECT_GT(std::ranges::max(expected_m, {}, [](float depth_m) { return larger(0.0F, depth_m); }), 5);
  EXPECT_THAT(read_band("cuda.tif", 1),
              testing::Pointwise(testing::NanSensitiveFloatNear(0.02F), expected_m));
}

TEST_F(Commands, ASheetIsTheSameOnTwoRanks) {
  const BothRuns runs = run_on_both("sheet sheet.toml --out {}", 2);
  ASSERT_EQ(runs.cuda["computed"], 12);
  expect_same_picture("cpu/sheet.png", "cuda/sheet.png");
}

TEST_F(Commands, ASeedGivesTheSameLandformToTheBit) {
  run_on_both("landform " + shell_word(configs_folder() / "landforms/meadow.toml") + " --out {}");
  for (const char* map : {"height.tif", "material.tif"})
    EXPECT_TRUE(read_band(Path("cuda") / map, 1) == read_band(Path("cpu") / map, 1)) << map;
}

TEST_F(CommandsOnAPhoto, FitFindsTheSameCamera) {
  const BothRuns runs = run_on_both("fit photo.png --hfov 30:70 --out {}" + here);
  EXPECT_NEAR(runs.cuda["heading"], 70, 0.1);
  expect_same_camera(runs);
  EXPECT_LE(runs.shape["launches"], 60);
  EXPECT_LE(runs.shape["copies"], 40);
}

TEST_F(CommandsOnAPhoto, PossearchFindsTheSameStandpoint) {
  const BothRuns runs = run_on_both(search + " --step 200 --out {}");
  expect_same_camera(runs);
  EXPECT_LT(distance_m({runs.cuda["lat"], runs.cuda["lon"]}, {runs.cpu["lat"], runs.cpu["lon"]}), 1);
  EXPECT_LE(runs.shape["copies"], 300);
}

TEST_F(CommandsOnAPhoto, ARegionsSearchFindsTheSameStandpoint) {
  const BothRuns runs =
      run_on_both("possearch photo.png --dem range.tif --hfov 42:48 --radius 6.1 --step 400 --out {} --at " +
                  beside({150, 100}));
  EXPECT_LT(distance_m({runs.cuda["lat"], runs.cuda["lon"]}, {runs.cpu["lat"], runs.cpu["lon"]}),
            runs.cpu["uncertainty_m"]);
  for (const Json& found : {runs.cuda, runs.cpu})
    EXPECT_LT(distance_m({found["lat"], found["lon"]}, MadeDem().centre), found["uncertainty_m"]);
}

TEST_F(CommandsOnAPhoto, MeasureReadsTheSameSnowAndAir) {
  run_on_both("measure --photo photo.png --heading 70 --pitch 3 --hfov 45 --out {}" + here);
  const Json expected = Json::parse(read_file("cpu/measure.json"));
  const Json measured = Json::parse(read_file("cuda/measure.json"));
  EXPECT_NEAR(measured.at("snowline_m"), expected.at("snowline_m"), 10);
  EXPECT_NEAR(measured.at("visual_range_km").get<double>() / expected.at("visual_range_km").get<double>(), 1,
              0.02);
}

// What goes wrong on real machines.

std::string losing_gpu_on(int rank, int launches) {
  return rehearsed() + fmt::format("[ $OMPI_COMM_WORLD_RANK != {} ] || export FIRN_REHEARSAL_LAUNCHES={}\n",
                                   rank, launches);
}

TEST_F(Commands, ARankThatLosesItsGpuRetiresAndTheOthersFinish) {
  const std::string line = "sheet sheet.toml --backend cuda --no-cache --json --out ";
  ASSERT_EQ(Process(line + "whole", 0, rehearsed()).wait().code, 0);
  for (const auto& [rank, launches] : {std::pair{1, 200}, {0, 0}, {0, 200}}) {
    const std::string folder = fmt::format("lost-{}-{}", rank, launches);
    const Ran ran = Process(line + folder, 2, losing_gpu_on(rank, launches)).wait();
    ASSERT_EQ(ran.code, 0) << ran.log;
    EXPECT_EQ(ran.json()["computed"], 12);
    EXPECT_THAT(ran.json()["ranks"][rank].value("retired", ""), HasSubstr("device is lost"));
    EXPECT_THAT(ran.log, HasSubstr(fmt::format("rank {} has lost its GPU", rank)));
    EXPECT_EQ(read_file(folder + "/sheet.png"), read_file("whole/sheet.png"));
  }
}

TEST_F(Commands, WithNoGpuLeftASheetStopsAndLaterResumes) {
  const std::string line = "sheet sheet.toml --backend cuda --json";
  const Ran lost = Process(line, 2, rehearsed() + "export FIRN_REHEARSAL_LAUNCHES=300").wait();
  EXPECT_EQ(lost.code, 1);
  EXPECT_THAT(lost.log, HasSubstr("No rank has a working GPU left"));
  const Json resumed = Process(line, 0, rehearsed()).wait().json();
  EXPECT_GT(resumed["reused"], 0);
  EXPECT_EQ(resumed["reused"].get<int>() + resumed["computed"].get<int>(), 12);
}

TEST_F(CommandsOnAPhoto, PossearchOutlivesTheGpuOfRankZero) {
  const std::string line = search + " --step 500 --json";
  const Ran ran = Process(line + " --backend cuda", 2, losing_gpu_on(0, 0)).wait();
  ASSERT_THAT(ran.code, testing::AnyOf(0, 3)) << ran.log;
  EXPECT_THAT(ran.log, HasSubstr("final fit on the CPU"));
  // The loss must change nothing. Between backends, rounding may break a tie in a walk either way.
  expect_same_camera({Process(line + " --backend cuda", 0, rehearsed()).wait().json(), ran.json()});
}

TEST_F(Commands, AnOldDriverIsNamedWithItsRemedy) {
  const Ran ran = Process("render --dem demo", 0, rehearsed() + "export FIRN_REHEARSAL_DRIVER=11040").wait();
  EXPECT_EQ(ran.code, 1);
  for (const char* words :
       {"driver is older than the toolkit: it runs CUDA 11.4", "rebuild firn", "--backend cpu"})
    EXPECT_THAT(ran.log, HasSubstr(words));
}

}  // namespace
}  // namespace firn
