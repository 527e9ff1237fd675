#include "host/terrain/areas.hpp"

#include <random>

#include "tests/fixtures/test_folder.hpp"

namespace firn {
namespace {

/// For each unknown cell, the first cell of its part, by flooding.
std::vector<int> flooded_parts(const Patch& patch) {
  std::vector<int> firsts(patch.values.size(), -1);
  for (int first = 0; first < std::ssize(firsts); ++first) {
    const std::function<void(int)> flood = [&](int cell) {
      if (is_known(patch.values[cell]) || firsts[cell] >= 0) return;
      firsts[cell] = first;
      patch.for_neighbours(cell, flood);
    };
    flood(first);
  }
  return firsts;
}

TEST(Areas, HaveThePartsAndTheOutlinesThatFloodingFinds) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 200; ++trial) {
    Patch patch{{}, 1 + trial % 19, 1 + trial % 13};
    std::bernoulli_distribution is_void(0.1 * (1 + trial % 10));
    for (int cell = 0; cell < patch.columns * patch.rows; ++cell)
      patch.values.push_back(is_void(random) ? unknown : 1);
    std::vector<int> firsts(patch.values.size(), -1);
    std::vector<int> sides(patch.values.size());
    for (const Area& part : connected_parts(unknown_cells(patch))) {
      for (const auto [row, first, end] : part)
        std::fill_n(&firsts[row * patch.columns + first], end - first,
                    part[0].row * patch.columns + part[0].first);
      for_outline(patch, part, [&](int cell, int beside) {
        EXPECT_TRUE(beside < 0 || is_known(patch.values[beside]));
        ++sides[cell];
      });
    }
    ASSERT_EQ(firsts, flooded_parts(patch)) << trial;
    for (int cell = 0; cell < std::ssize(sides); ++cell) {
      int open = 4;
      patch.for_neighbours(cell, [&](int other) { open -= is_known(patch.values[other]) ? 0 : 1; });
      ASSERT_EQ(sides[cell], is_known(patch.values[cell]) ? 0 : open) << trial;
    }
  }
}

using LargeFiles = TestFolder;

TEST_F(LargeFiles, AreReadInStripsAsInOnePiece) {
  write_dem("small.tif", {ribbed_peak_m});
  translate("small.tif", "large.tif", "-outsize 2203 2101 -r bilinear -co TILED=YES");
  const MapFile strips("large.tif", "the DEM", "");
  for (const Window window : {Window{3, 77, 2200, 2020}, {0, 0, 2203, 2101, 2}, {8, 16, 2195, 2085, 8}}) {
    Patch whole{window, divide_up(window.columns, window.step), divide_up(window.rows, window.step)};
    whole.values.resize(std::size_t{1} * whole.columns * whole.rows);
    require_gdal(read_floats(strips.band(), window, GRIORA_Average, whole));
    const std::vector<float> read = strips.read(window, GRIORA_Average, 3).values;
    ASSERT_EQ(read.size(), whole.values.size());
    EXPECT_TRUE(std::ranges::equal(read, whole.values, [](float one, float other) {
      return std::abs(one - other) < 0.01F;
    })) << window.step;
  }
}

}  // namespace
}  // namespace firn
