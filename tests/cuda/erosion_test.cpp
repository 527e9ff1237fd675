#include "cuda/erosion/erosion.hpp"

#include "cuda/core/random.hpp"
#include "tests/cuda/backends.hpp"

namespace firn {
namespace {

FIRN_TEST_ON_EVERY_BACKEND(Erosion);

Raster rough_hill() {
  return shaped(32, 0.5F, [](Vec2 at) {
    return 0.2F * at.x + 9 * std::exp(-dot(at, at) / 60) + 0.4F * value_noise(at * 0.5F, 1);
  });
}

/// The volume gained, and the volume moved.
std::pair<double, double> change_m3(const Raster& before_m, const std::vector<float>& after_m) {
  std::pair<double, double> sums;
  for (std::size_t node = 0; node < after_m.size(); ++node) {
    const double change = (double{after_m[node]} - before_m.values[node]) * square(before_m.grid.cell_m);
    sums = {sums.first + change, sums.second + std::abs(change)};
  }
  return sums;
}

TEST_P(Erosion, AConeRelaxesToItsAngleOfReposeOnEverySide) {
  const Raster cone = shaped(30, 1, [](Vec2 at) { return larger(0.0F, 30 - 2 * length(at)); });
  const Raster heap{cone.grid,
                    slump(backend, cone.grid, {backend, cone.values},
                          {.passes = 2000, .rock_repose_deg = 33, .soil_repose_deg = 33, .rate = 1})
                        .read()};
  for (int bearing_deg = 0; bearing_deg < 360; bearing_deg += 15) {
    const Vec2 out = bearing_vector(static_cast<float>(bearing_deg) * rad_per_deg);
    EXPECT_NEAR(degrees(std::atan((heap.sample(out * 5) - heap.sample(out * 17)) / 12)), 33, 1)
        << bearing_deg;
  }
  const auto [gained_m3, moved_m3] = change_m3(cone, heap.values);
  EXPECT_LT(std::abs(gained_m3), 1e-4 * moved_m3);
}

TEST_P(Erosion, DropletsConserveMassCountingWhatLeaves) {
  const Raster hill = rough_hill();
  for (const int radius : {1, 2, 4}) {
    const Rained rained =
        rain_on(backend, hill.grid, {backend, hill.values}, {.count = 3000, .radius_cells = radius}, 7);
    const auto [gained_m3, moved_m3] = change_m3(hill, rained.height_m.read());
    EXPECT_GT(rained.left_grid_m3, 0.01 * moved_m3);
    EXPECT_NEAR(gained_m3, -rained.left_grid_m3, 1e-5 * moved_m3);
  }
}

TEST(Droplets, NoSettingDigsARunawayPit) {
  const Raster hill = rough_hill();
  const auto [lowest_m, highest_m] = std::ranges::minmax(hill.values);
  for (int corner = 0; corner < 16; ++corner) {
    const auto either = [corner](int bit, auto low, auto high) {
      return (corner >> bit & 1) == 0 ? low : high;
    };
    const DropletModel model{.count = 20 * hill.grid.size(),
                             .steps = either(0, 10, 200),
                             .radius_cells = either(1, 1, 4),
                             .water = 1,
                             .inertia = either(2, 0.0F, 0.99F),
                             .capacity = 32,
                             .erode = 1,
                             .deposit = either(3, 0.0F, 1.0F),
                             .evaporation = 0,
                             .gravity = 100};
    for (const float height_m :
         rain_on(cpu_backend(1), hill.grid, {cpu_backend(1), hill.values}, model, 1).height_m.read())
      ASSERT_TRUE(height_m > lowest_m - 0.5F && height_m < highest_m + 0.5F)
          << height_m << " at corner " << corner;
  }
}

}  // namespace
}  // namespace firn
