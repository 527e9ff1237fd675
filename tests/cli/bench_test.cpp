#include "host/io/text.hpp"
#include "tests/support/process.hpp"

namespace firn {
namespace {

class BenchProgram : public Workspace {
 protected:
  static int bench(const std::string& flags) {
    return run_shell(shell_word(FIRN_PROGRAM "-bench") + " --backend cpu " + flags + " >out 2>log");
  }
};

TEST_F(BenchProgram, RowsNameWhatRanOnAGridOfTheUsersOwn) {
  std::vector<float> heights_m;
  for (int node = 0; node < 90 * 80; ++node)
    heights_m.push_back(ribbed_peak_m(Grid{90, 80, {-2700, -2400}, 60}.position_m(node % 90, node / 90)));
  write_file("=my \"grid\".raw", {reinterpret_cast<const char*>(heights_m.data()), 4 * heights_m.size()});
  ASSERT_EQ(bench("--grid '=my \"grid\".raw' --cells 90 --cell 60 --size 96x64 --kernel cast,routing "
                  "--threads 1 --repeat 3 --warmup 0 --csv rows.csv --json"),
            0)
      << read_file("log");
  const Json json = Json::parse(read_file("out"));
  EXPECT_EQ(json["terrain"], "the file =my \"grid\".raw");
  for (const char* key : {"commit", "compiler", "gpu", "driver"}) EXPECT_NE(json[key], "");
  const Json& last = json["rows"].back();
  EXPECT_EQ(json["rows"][0]["runner"], "reference");
  EXPECT_EQ(last["code"], "functor");
  EXPECT_EQ(last["runs"], 3);
  EXPECT_EQ(last["items"], 96 * 64);
  EXPECT_EQ(last["verdict"], "ok");
  EXPECT_NEAR(last["bytes_per_item"], 4 + 4.0 * 90 * 80 / (96 * 64), 1e-3);
  EXPECT_EQ(std::ranges::count(read_file("rows.csv"), '\n'), json["rows"].size() + 1);
}

TEST_F(BenchProgram, TakesADemAndTimesWholeJobs) {
  ASSERT_EQ(bench("--dem demo --cells 120 --size 96x64 --kernel cast --repeat 1 --json"), 0)
      << read_file("log");
  const Json cast = Json::parse(read_file("out"));
  EXPECT_NEAR(cast["columns"], 120, 2);
  EXPECT_EQ(cast["rows"].back()["verdict"], "ok");

  ASSERT_EQ(bench("--jobs --kernel locate,viewshed --size 300x200 --cells 300 --threads 1 --repeat 1 --json"),
            0)
      << read_file("log");
  const Json rows = Json::parse(read_file("out"))["rows"];
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0]["job"], "locate");
  for (const Json& row : rows) {
    EXPECT_GT(row["outside_kernels_percent"], 0) << row;
    EXPECT_LT(row["outside_kernels_percent"], 100) << row;
    EXPECT_GT(row["cpp_ms"], 0) << row;
    EXPECT_NEAR(row["time_ratio"], row["median_ms"].get<double>() / row["small_ms"].get<double>(), 1e-3);
  }
}

TEST_F(BenchProgram, EveryKernelRepeatsItsBits) {
  ASSERT_EQ(bench("--races --size 60 --repeat 3 --json"), 0) << read_file("log");
  const Json rows = Json::parse(read_file("out"))["rows"];
  EXPECT_GT(rows.size(), 50U);
  for (const Json& row : rows) EXPECT_EQ(row["agreeing"], 1) << row;
}

TEST_F(BenchProgram, AViewshedIsJudgedByLinesOfSightAndNotByItsPeer) {
  if (run_shell("command -v gdal_viewshed >out") != 0) GTEST_SKIP() << "gdal-bin is not installed";
  ASSERT_EQ(bench("--peers --kernel file-viewshed --cells 200 --size 48x32 --repeat 1 --json"), 0)
      << read_file("log");
  const Json rows = Json::parse(read_file("out"))["rows"];
  EXPECT_EQ(rows[1]["runner"], "gdal_viewshed");
  EXPECT_GT(rows[1]["agreeing"], 0);
  EXPECT_EQ(rows.back()["verdict"], "ok");
  EXPECT_GT(rows.back()["agreeing"], 0.98);
}

TEST_F(BenchProgram, BadOptionsAreRefused) {
  for (const char* flags :
       {"--repeat 0", "--size 10xten", "--kernel nothing --size 40", "--json missing/a.json", "--csv --json",
        "--grid absent", "--check --peers", "--races --repeat 1", "--cells"}) {
    EXPECT_EQ(bench(flags), 2) << flags;
    EXPECT_THAT(read_file("log"), HasSubstr("; ")) << flags;
  }
}

}  // namespace
}  // namespace firn
