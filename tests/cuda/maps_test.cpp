#include <cstring>

#include "cuda/core/random.hpp"
#include "cuda/maps/layers.hpp"
#include "cuda/maps/sight.hpp"
#include "tests/cuda/backends.hpp"

namespace firn {
namespace {

FIRN_TEST_ON_EVERY_BACKEND(Maps);

constexpr float cell_m = 40;
constexpr int side = 151;

/// Hills in a bowl, with a void of this radius.
Raster holed_ground(Vec2 hole_m, float radius_m) {
  return shaped(side / 2, cell_m, [=](Vec2 at) {
    if (length(at - hole_m) < radius_m) return unknown;
    return 4e-5F * dot(at, at) + 15 * std::sin(at.x / 170) * std::cos(at.y / 230);
  });
}

/// A cell on each node.
MapCells cells_on(const Backend& backend, const Grid& grid) {
  constexpr int span = 256;
  const std::vector corners_m{grid.position_m(0, 0), grid.position_m(span, 0), grid.position_m(0, span),
                              grid.position_m(span, span)};
  return {grid.columns, grid.rows, grid.cell_m, {{2, 2, {}, span}, {backend, corners_m}}};
}

TEST_P(Maps, ASeenCellIsUnknownJustWhereAGapCouldHideIt) {
  int doubted = 0;
  for (int draw = 0; draw < 4; ++draw) {
    const Raster ground_m = holed_ground(bearing_vector(1.7F * static_cast<float>(draw)) * 1200,
                                         300 + 500 * random_unit(draw, 0, 0));
    const Grid& grid = ground_m.grid;
    const RingedTerrain ground{make_terrain(backend, {ground_m}), {9000}};
    const Vec3 eye_m{13, -7, 60};
    std::vector<Vec3> points_m;
    for (int node = 0; node < grid.size(); ++node) {
      const Vec2 at_m = grid.position_m(node % side, node / side);
      points_m.push_back({at_m.x, at_m.y, ground_m.values[node]});
    }
    const std::vector<float> gaps = find_gaps(backend, ground, eye_m, {backend, points_m}).read();
    const std::vector<float> visible =
        find_viewshed(backend, tabulate_sight(backend, ground, eye_m, {}, 2), cells_on(backend, grid), 0, {})
            .read();
    for (int node = 0; node < grid.size(); ++node) {
      if (visible[node] == 0 || !is_known(ground_m.values[node])) continue;
      EXPECT_EQ(is_known(visible[node]), gaps[node] == 0) << draw << " " << node;
      doubted += is_known(visible[node]) ? 0 : 1;
    }
  }
  EXPECT_GT(doubted, 500);
}

TEST_P(Maps, APlanesAspectIsRightAllRoundTheCompass) {
  const Mapping north{{2, 2}, {backend, std::vector(4, Vec2{0, 1})}};
  for (int bearing_deg = 0; bearing_deg < 360; bearing_deg += 15) {
    const Vec2 downhill = bearing_vector(static_cast<float>(bearing_deg) * rad_per_deg);
    const Terrain terrain =
        make_terrain(backend, {shaped(10, cell_m, [=](Vec2 at) { return -0.5F * dot(at, downhill); })});
    for (const float aspect_deg : read_layer(backend, terrain, {}, horn_gradients(backend, terrain),
                                             cells_on(backend, terrain.grids.front()),
                                             {.kind = LayerRule::Kind::aspect_deg, .north = north})
                                      .read()) {
      ASSERT_TRUE(aspect_deg >= 0 && aspect_deg < 360) << aspect_deg;
      ASSERT_NEAR(std::remainder(aspect_deg - bearing_deg, 360), 0, 0.002) << bearing_deg;
    }
  }
}

TEST_P(Maps, APictureOfOneRowOrOneColumnIsSampledWithinItself) {
  const std::vector<float> ramp{0, 10, 20};
  for (const bool is_row : {true, false}) {
    std::vector<ImagePatch> patches;
    for (int step = 0; step < 48; ++step) {
      const float along_px = static_cast<float>(step) / 16;
      patches.push_back({is_row ? Vec2{along_px, 0.9F} : Vec2{0.9F, along_px}});
    }
    const std::vector<float> values =
        sample_values(backend, {is_row ? 3 : 1, is_row ? 1 : 3, {backend, ramp}}, {backend, patches}, {})
            .read();
    for (int step = 0; step < 48; ++step)
      EXPECT_NEAR(values[step], std::clamp(10 * (step / 16.0 - 0.5), 0.0, 20.0), 1e-4) << step;
  }
}

TEST(Twins, ProjectTheirFunctorsBitsForAnyLens) {
  if (!cpu_backend(2).twins) GTEST_SKIP() << "this build has no twins";
  const Raster ground_m = holed_ground({300, 900}, 200);
  for (int draw = 0; draw < 8; ++draw) {
    const CameraModel camera({.position_m = {0, -2000, 700},
                              .heading_deg = 10.0 * draw,
                              .pitch_deg = -15,
                              .hfov_deg = 70,
                              .width = 300,
                              .height = 200,
                              .k1 = draw >= 4 && draw % 4 == 0 ? -0.05 : 0,
                              .lens = {static_cast<Projection>(draw % 4)}});
    const auto footprints_m = [&](const Backend& backend) {
      const RingedTerrain ground{make_terrain(backend, {ground_m, ground_m}), {1500, 9000}};
      return project_cells(backend, tabulate_sight(backend, ground, camera.position_m, {}, 1),
                           cells_on(backend, ground_m.grid), camera, infinity)
          .footprint_m.read();
    };
    const std::vector<float> twin_m = footprints_m(cpu_backend(2));
    const std::vector<float> functor_m = footprints_m(cpu_backend(1, Schedule::shuffled));
    EXPECT_GT(std::ranges::count_if(twin_m, [](float value) { return value > 0; }), 1000) << draw;
    EXPECT_EQ(std::memcmp(twin_m.data(), functor_m.data(), twin_m.size() * sizeof(float)), 0) << draw;
  }
}

}  // namespace
}  // namespace firn
