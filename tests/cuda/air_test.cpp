#include <algorithm>

#include "bench/suite/air_cases.hpp"
#include "tests/cuda/backends.hpp"

namespace firn {
namespace {

Daylight daylight_of(const AirModel& air, float sun_deg, float eye_m) {
  return tabulate_air(cpu_backend(), air, {direction_at(0, sun_deg * rad_per_deg), eye_m, 4400});
}

AirSample look(const Daylight& light, const Sightline& line) {
  return sample_air(cpu_backend(), {light}, {cpu_backend(), std::vector{line}}).read().front();
}

/// Relative to each value, or to `floor` where it is smaller.
double worst_error(const bench::Values& tabled, const bench::Values& exact, double floor) {
  double worst = 0;
  for (std::size_t index = 0; index < exact.size(); ++index)
    worst = std::max(worst, std::abs(tabled[index] - exact[index]) / std::max<double>(floor, exact[index]));
  return worst;
}

TEST(Air, TablesAgreeWithBruteForce) {
  for (const float sun_deg : {60.0F, 10.0F, 2.0F, -2.0F, -6.0F}) {
    double transmittance = 0;
    double scattering = 0;
    for (const float eye_m : {2.0F, 2100.0F, 9000.0F}) {
      for (const float range_km : {30.0F, 200.0F}) {
        const Daylight light = daylight_of({.visual_range_km = range_km}, sun_deg, eye_m);
        const std::vector<Sightline> lines = bench::random_sightlines(light.domain, 90);
        const std::vector<AirSample> tabled =
            sample_air(cpu_backend(), {light}, {cpu_backend(), lines}).read();
        const std::vector<AirSample> exact =
            reference::sample_air(light.air, light.domain, {}, lines, cpu_backend().threads);
        for (const auto part : {&AirSample::transmittance, &AirSample::sunlight})
          transmittance = std::max(
              transmittance, worst_error(bench::part_of(tabled, part), bench::part_of(exact, part), 0.01));
        // In the earth's shadow it is nothing, so the floor is a tenth of the brightest line's.
        const bench::Values single = bench::part_of(exact, &AirSample::single);
        scattering = std::max(scattering, worst_error(bench::part_of(tabled, &AirSample::single), single,
                                                      0.1 * std::ranges::max(single)));
      }
    }
    std::printf("sun %3.0f: transmittance within %.2f%%, single scattering within %.2f%%\n", sun_deg,
                100 * transmittance, 100 * scattering);
    EXPECT_LT(transmittance, 0.01) << sun_deg;
    EXPECT_LT(scattering, 0.03) << sun_deg;
  }
}

TEST(Air, RoughTablesAreNearTheFullOnes) {
  for (const float sun_deg : {60.0F, 10.0F, 2.0F, -2.0F}) {
    for (const float range_km : {30.0F, 200.0F}) {
      const Daylight full = daylight_of({.visual_range_km = range_km}, sun_deg, 2100);
      AirDomain domain = full.domain;
      domain.is_rough = true;
      const Buffer<Sightline> lines(cpu_backend(), bench::random_sightlines(domain, 90));
      const std::vector<AirSample> exact = sample_air(cpu_backend(), {full}, lines).read();
      const std::vector<AirSample> rough =
          sample_air(cpu_backend(), {tabulate_air(cpu_backend(), full.air, domain)}, lines).read();
      for (const auto part : {&AirSample::sunlight, &AirSample::skylight, &AirSample::glow}) {
        const bench::Values wanted = bench::part_of(exact, part);
        const double error =
            worst_error(bench::part_of(rough, part), wanted, 0.1 * std::ranges::max(wanted) + 1e-6);
        std::printf("sun %3.0f, %3.0f km: within %.1f%%\n", sun_deg, range_km, 100 * error);
        EXPECT_LT(error, 0.1) << sun_deg << " " << range_km;
      }
    }
  }
}

TEST(Air, LeavesTwoPercentContrastAtTheVisualRange) {
  for (const float range_km : {5.0F, 20.0F}) {
    for (const bool simple : {false, true}) {
      const Daylight light = daylight_of({.visual_range_km = range_km, .simple_haze = simple}, 45, 0);
      EXPECT_NEAR(look(light, {{1, 0, 0}, 1000 * range_km}).transmittance.y, 0.02, 4e-4);
    }
  }
}

TEST(Air, SimpleHazeFadesToTheHorizon) {
  const Daylight light = daylight_of({.visual_range_km = 10, .simple_haze = true}, 30, 0);
  EXPECT_NEAR(look(light, {{1, 0, 0}, 90'000}).glow.z / look(light, {{1, 0, 0}}).glow.z, 1, 0.01);
}

TEST(Air, TheSkyIsBlueAndASummitGlowsRedAboveTheEarthsShadow) {
  const Rgb zenith = look(daylight_of({}, 45, 0), {{0, 0, 1}}).glow;
  EXPECT_GT(zenith.z, 2 * zenith.x);
  const Daylight dusk = daylight_of({.visual_range_km = 260}, -1, 1000);
  const Rgb on_summit = look(dusk, {{1, 0, 0}, 10'000, 4400}).sunlight;
  EXPECT_GT(on_summit.x, 5 * on_summit.z);
  EXPECT_GT(on_summit.x, 0.01);
  EXPECT_EQ(look(dusk, {{1, 0, 0}, 10'000, 300}).sunlight.x, 0);
  const Daylight later = daylight_of({.visual_range_km = 260}, -3, 1000);
  EXPECT_GT(look(later, {direction_at(pi, 0.2F)}).single.x,
            10 * look(later, {direction_at(pi, 0.01F)}).single.x);
}

}  // namespace
}  // namespace firn
