// Stages with two schedules must give the same in a GPU's shape as in the CPU's, and in a batch as alone.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "cuda/core/random.hpp"
#include "cuda/core/ranking.hpp"
#include "cuda/core/upload.hpp"
#include "cuda/fit/shading_score.hpp"
#include "cuda/fit/shape_search.hpp"
#include "cuda/snow/convolution.hpp"
#include "cuda/snow/snow.hpp"
#include "tests/cuda/backends.hpp"

namespace firn {
namespace {

using testing::NanSensitiveFloatNear;
using testing::Pointwise;

FIRN_TEST_ON_EVERY_BACKEND(Schedules);

const Backend serial = cpu_backend(1);

/// Hills with a hole of unknown ground, beside a flat sea.
float coast_m(Vec2 at) {
  if (length(at - Vec2{100, 50}) < 40) return unknown;
  return larger(0.0F, 0.2F * at.x + 60 + 150 * value_noise(at * 0.005F, 1) + 15 * value_noise(at * 0.07F, 2));
}

Terrain nested_coast(const Backend& backend) {
  return make_terrain(backend, {shaped(50, 10, coast_m), shaped(45, 50, coast_m)});
}

TEST_P(Schedules, LongSlidesAreRoutedAlike) {
  const auto routed_m = [](const Backend& on) {
    const Terrain terrain = nested_coast(on);
    std::vector<float> hold_m;
    for (int cell = 0; cell < terrain.height_m.size(); ++cell)
      hold_m.push_back(1.5F * random_unit(cell, 0, 1));
    return route_snow(on, terrain, {on, std::vector<float>(hold_m.size(), 1)}, {on, hold_m},
                      {.pit_fill_m = 1e6})
        .depth_m.read();
  };
  const std::vector<float> expected_m = routed_m(serial);
  EXPECT_GT(std::ranges::max(expected_m), 30);
  EXPECT_THAT(routed_m(backend),
              Pointwise(NanSensitiveFloatNear(backend.target == Target::cpu ? 0 : 1e-3F), expected_m));
}

TEST_P(Schedules, ASlideOfAHundredCellsDeliversAllItsSnow) {
  const Terrain trough = make_terrain(
      backend, {shaped(60, 10, [](Vec2 at) { return std::abs(at.x + 500) + 50 * std::abs(at.y); })});
  const Grid& grid = trough.grids.front();
  std::vector<float> fallen_m(grid.size());
  fallen_m[grid.index(110, 60)] = 3;
  const std::vector<float> depth_m =
      route_snow(backend, trough, {backend, fallen_m}, {backend, std::vector<float>(grid.size())}, {})
          .depth_m.read();
  EXPECT_NEAR(depth_m[grid.index(10, 60)], 3, 1e-4);
}

TEST_P(Schedules, AnImpulseSpreadsAsAnExponential) {
  const Terrain terrain = make_terrain(backend, {shaped(50, 10, [](Vec2) { return 0.0F; })});
  const Grid& grid = terrain.grids.front();
  std::vector<float> impulse(grid.size());
  impulse[grid.index(98, 3)] = 1;
  const std::vector<float> spread = convolve_exponential(backend, terrain, {backend, impulse}, 500).read();
  for (int node = 0; node < grid.size(); ++node)
    ASSERT_NEAR(spread[node], std::exp(-(std::abs(node % 101 - 98) + std::abs(node / 101 - 3)) / 50.0), 1e-5)
        << node;
}

TEST_P(Schedules, HorizonsAreAlikeTowardsAnyBearing) {
  const Terrain terrain = nested_coast(backend);
  const Terrain expected = nested_coast(serial);
  for (const float bearing_deg : {0.0F, 17.0F, 45.0F, 100.0F, 163.0F, 200.0F, 270.0F, 301.0F}) {
    EXPECT_THAT(horizon_tangents(backend, terrain, bearing_deg * rad_per_deg).read(),
                Pointwise(NanSensitiveFloatNear(1e-4F),
                          horizon_tangents(serial, expected, bearing_deg * rad_per_deg).read()))
        << bearing_deg;
  }
}

TEST_P(Schedules, ManyBearingsInOneLaunchGiveTheSameSky) {
  const auto sky_view = [](const Backend& on) {
    return expose_to_sky(on, nested_coast(on), melt_season_suns(47, 0, 0), 90).sky_view.read();
  };
  EXPECT_THAT(sky_view(backend), Pointwise(NanSensitiveFloatNear(1e-4F), sky_view(serial)));
}

std::vector<float> elevations_of(const std::vector<Crest>& crests) {
  std::vector<float> elevations_rad;
  for (const Crest crest : crests) elevations_rad.push_back(crest.elevation_rad);
  return elevations_rad;
}

TEST_P(Schedules, PanoramasAreSweptAndMatchedInABatchAsAlone) {
  const RingedTerrain rings{nested_coast(backend), {450, 2000}};
  const RingedTerrain serial_rings{nested_coast(serial), rings.outer_m};
  Patterns patterns{{{700, 0, 1, 0, 1}, {90, 0, 1, -2, 1, -2}, {700, 0, 1, 1, 1, 1}},
                    {BendGroup{.weight = 0.5F}}};
  for (int lag = 0; Bend & bend : patterns.groups.front().bends) {
    ++lag;
    bend = {-lag, 0, lag, 0.01F, 100, 4};
  }
  // Few bearings are cut into stretches, and many are not.
  for (const auto& [bearings, screened] : {std::pair{300, 0}, {17'000, 12}}) {
    std::vector<Lookout> lookouts;
    std::vector<Crest> expected;
    std::vector<float> expected_scores;
    for (const float x_m : {-203.0F, 4.0F, 151.0F}) {
      const Sweep sweep{{x_m, 7, 260}, 0, 2 * pi / static_cast<float>(bearings), bearings};
      lookouts.push_back({&rings, {}, sweep});
      const Buffer<Crest> alone = sweep_silhouettes(serial, {{&serial_rings, {}, sweep}});
      std::ranges::copy(alone.read(), std::back_inserter(expected));
      for (const Match& match : best_matches(serial, match_patterns(serial, alone, 1, patterns, 0), 10))
        expected_scores.push_back(match.score);
    }
    const std::vector<float> expected_rad = elevations_of(expected);
    const std::vector<float> swept_rad = elevations_of(sweep_silhouettes(backend, lookouts).read());
    const int differing = std::transform_reduce(
        swept_rad.begin(), swept_rad.end(), expected_rad.begin(), 0, std::plus(), [](float one, float other) {
          return is_known(one) != is_known(other) || std::abs(one - other) > 1e-5F ? 1 : 0;
        });
    // A GPU's sines round differently, which now and then adds or drops a ridge.
    EXPECT_LE(differing, backend.target == Target::cpu ? 0 : bearings / 100);
    std::vector<float> scores;
    for (const Match& match :
         best_matches(backend, match_patterns(backend, {backend, expected}, 3, patterns, screened), 10))
      scores.push_back(match.score);
    EXPECT_THAT(scores, Pointwise(NanSensitiveFloatNear(1e-4F), expected_scores));
  }
}

TEST_P(Schedules, TheLargestOfEachListComeInOrderWithTiesByIndex) {
  for (const auto& [length, count] : {std::pair{1, 1}, {5, 9}, {64, 8}, {700, 1}, {700, 37}, {4099, 600}}) {
    std::vector<float> values;
    for (int item = 0; item < 3 * length; ++item)
      values.push_back(item % 11 == 3 ? unknown : std::floor(50 * random_unit(item, 0, 2)) - 25);
    std::vector<int> expected;
    for (int list = 0; list < 3; ++list) {
      std::vector<int> order(length);
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, std::greater(), [&, length = length](int index) {
        return larger(-infinity, values[list * length + index]);
      });
      expected.insert(expected.end(), order.begin(), order.begin() + std::min(count, length));
    }
    std::vector<int> indices;
    for (const Ranked ranked : largest_values(backend, {backend, values}, 3, count).read())
      indices.push_back(ranked.index);
    EXPECT_EQ(indices, expected) << length << " " << count;
  }
}

TEST_P(Schedules, AnUploadDeliversTablesOfAnySize) {
  Upload upload(backend);
  std::vector<std::pair<std::vector<int>, Buffer<int>>> tables;
  for (const int size : {3, 0, 200'000, 1, 100'000, 300'000, 5}) {
    std::vector<int> values(size);
    std::iota(values.begin(), values.end(), size);
    tables.emplace_back(values, upload.add(values));
  }
  upload.send();
  for (const auto& [values, there] : tables) EXPECT_TRUE(there.read() == values) << values.size();
}

TEST_P(Schedules, ShotsAreCastInABatchAsAlone) {
  const RingedTerrain rings{nested_coast(backend), {450, 2000}};
  const RingedTerrain serial_rings{nested_coast(serial), rings.outer_m};
  std::vector<Shot> shots;
  std::vector<float> expected_m;
  for (const int width : {40, 1, 97}) {
    const CameraModel camera({.position_m = {-300, 7, 400},
                              .heading_deg = 1.0 * width,
                              .pitch_deg = -20,
                              .width = width,
                              .height = 30});
    shots.push_back({&rings, camera});
    std::ranges::copy(cast_distances(serial, serial_rings, camera).read(), std::back_inserter(expected_m));
  }
  EXPECT_THAT(cast_shots(backend, shots).read(), Pointwise(NanSensitiveFloatNear(0.05F), expected_m));
}

TEST_P(Schedules, ShadingScoresTheTrueViewAndIgnoresALakesRounding) {
  const RingedTerrain hills{nested_coast(backend), {450, 2000}};
  const auto lake_at = [&](float level_m) {
    return RingedTerrain{make_terrain(backend, {shaped(50, 100, [&](Vec2) { return level_m; })}), {4000}};
  };
  const RingedTerrain low = lake_at(0);
  const RingedTerrain high = lake_at(3333.3F);
  const auto looking = [](double heading_deg, float eye_m) {
    return CameraModel({.position_m = {-300, 7, eye_m},
                        .heading_deg = heading_deg,
                        .pitch_deg = -30,
                        .width = 120,
                        .height = 80});
  };
  Thumbnail photo{cast_distances(backend, hills, looking(60, 500)).read()};
  photo.usable.resize(photo.lightness.size(), 1);
  for (float& value : photo.lightness) value = value < infinity ? 200 * std::log(value) : 0;
  const std::vector<Shot> shots{{&hills, looking(60, 500)},
                                {&hills, looking(120, 500)},
                                {&low, looking(60, 200)},
                                {&high, looking(60, 3533.3F)}};
  const std::vector<float> scores = score_shading(backend, shots, cast_shots(backend, shots), photo);
  EXPECT_GT(scores[0], 500);
  EXPECT_LT(scores[1], scores[0] / 50);
  EXPECT_NEAR(scores[3], scores[2], 0.05) << "the two lakes differ only in how their heights are rounded";
}

}  // namespace
}  // namespace firn
