#include "bench/reference/reference.hpp"
#include "cuda/light/horizon.hpp"
#include "tests/cuda/backends.hpp"

namespace firn {
namespace {

FIRN_TEST_ON_EVERY_BACKEND(Horizon);

TEST_P(Horizon, OfAPlaneIsItsSlopeAlongEveryBearing) {
  const Vec2 gradient{0.4F, 0.2F};
  const Terrain plane =
      make_terrain(backend, {shaped(30, 10, [&](Vec2 at) { return 1000 + dot(gradient, at); })});
  for (int bearing = 0; bearing < 360; bearing += 15) {
    const float bearing_rad = static_cast<float>(bearing) * rad_per_deg;
    const float tangent = plane.read(horizon_tangents(backend, plane, bearing_rad), 0).sample({});
    EXPECT_NEAR(tangent, dot(gradient, bearing_vector(bearing_rad)), 1e-3) << bearing;
  }
}

TEST_P(Horizon, FindsARidgeOnACoarserGridLoweredByCurvature) {
  const auto ridge = [](Vec2 at) { return at.x >= 40'000 ? 2000.0F : 0.0F; };
  const Terrain terrain = make_terrain(backend, {shaped(20, 50, ridge), shaped(100, 500, ridge)});
  const float tangent = terrain.read(horizon_tangents(backend, terrain, pi / 2), 0).sample({});
  EXPECT_NEAR(tangent, (2000 - square(40'000) * drop_per_m2(standard_refraction)) / 40'000, 1e-3);
}

TEST_P(Horizon, ASlopeSeesItsShareOfTheSky) {
  for (const float slope_deg : {0.0F, 30.0F, 55.0F}) {
    const Terrain plane = make_terrain(
        backend, {shaped(30, 10, [&](Vec2 at) { return at.x * std::tan(slope_deg * rad_per_deg); })});
    const float sky_view =
        plane.read(expose_to_sky(backend, plane, melt_season_suns(47, 0, 0), 32).sky_view, 0).sample({});
    EXPECT_NEAR(sky_view, (1 + std::cos(slope_deg * rad_per_deg)) / 2, 0.005);
  }
}

TEST(Haze, TheWeightedPathMatchesNumericalIntegration) {
  double worst = 0;
  for (const float from_m : {0.0F, 102.0F, 2129.0F, 9000.0F}) {
    for (const float to_m : {0.0F, 102.0F, 2129.5F, 4392.0F}) {
      for (const float length_m : {9500.0F, 14'900.0F, 29'900.0F, 74'000.0F, 150'000.0F}) {
        for (const float scale_m : {1200.0F, 1500.0F, 8000.0F}) {
          const double summed_m =
              reference::weighted_path_m(from_m, to_m, length_m, scale_m, standard_refraction, 4000);
          worst = std::max(worst, std::abs(weighted_path_m(from_m, to_m, length_m, scale_m,
                                                           drop_per_m2(standard_refraction)) /
                                               summed_m -
                                           1));
        }
      }
    }
  }
  std::printf("the worst relative error is %.1e\n", worst);
  EXPECT_LT(worst, 1e-3);
}

}  // namespace
}  // namespace firn
