// The light on the ground, and each pixel's radiance.
#include "bench/reference/ground_look.hpp"

namespace firn::reference {
namespace {

Triple irradiance(const Sample& at, const GroundLook& spot, Triple ray, Triple sun, Triple sunlight,
                  Triple skylight) {
  const double facing = spot.normal.dot(sun);
  const double shaded = std::min(1.0, 6 * spot.sunken) * ramp(-0.1, 0.1, spot.sunken - at.normal().dot(sun));
  const double direct = spot.area * (1 - shaded) *
                        std::max(0.0, std::lerp(facing, (0.8 * facing + 0.14) * (0.9 - 0.35 * ray.dot(sun)),
                                                std::min(1.0, spot.ground[4])));
  const double opposite =
      std::max(0.0, Triple(-spot.normal.x, -spot.normal.y, spot.normal.z + 1).normalised().dot(sun));
  const Triple around =
      skylight * (std::min(1.0, 2 * at[Band::sky_view] / (1 + at[Band::normal_z])) * (1 + spot.relief / 5)) +
      (sunlight * (0.7 * opposite) + skylight) *
          ((0.1 + 0.65 * at[Band::snow_cover]) * (1 - at[Band::sky_view]));
  const Triple beam =
      Triple(1, 1, 1) * direct + Triple(0.015, 0.035, 0.055) * (spot.snow * ramp(0.3, 0, std::abs(facing)));
  return (sunlight * beam * at[Band::sun_visibility] + around * (1 - 0.4 * spot.sunken)) *
         (Triple(1, 1, 1) + Triple(0.17, -0.03, -0.17) * (spot.redness * (1 - spot.snow)));
}

}  // namespace

Values shade_physical(const Values& gbuffer, const Pose& pose, const Daylight& light,
                      const AirSampler& sample_air, const Materials& materials, double brush, int threads) {
  const Lens lens(pose);
  const int pixels = pose.width * pose.height;
  const auto as_floats = [](Triple value) {
    return Vec3{static_cast<float>(value.x), static_cast<float>(value.y), static_cast<float>(value.z)};
  };
  std::vector<GroundLook> spots(pixels);
  // Each pixel's own line, then each one's mirror image in water.
  std::vector<Sightline> lines(2 * spots.size());
  for_each_item(threads, pixels, [&](int pixel) {
    const Sample at{gbuffer, static_cast<std::size_t>(pixel)};
    const Triple ray = lens.ray(pixel);
    const double distance_m = at[Band::distance_m];
    lines[pixel] = {as_floats(ray), gbuffer[pixel]};
    lines[pixels + pixel] = {as_floats(Triple(ray.x, ray.y, std::abs(ray.z) + 0.12).normalised())};
    if (std::isnan(distance_m))
      lines[pixel].distance_m =
          static_cast<float>(std::min(2e5, (1 + std::abs(pose.position_m.z)) / std::max(1e-6, -ray.z)));
    if (!std::isfinite(distance_m)) return;
    spots[pixel] = look_of_ground(at, ray * distance_m + pose.position_m, ray,
                                  brush * distance_m * lens.pixel_rad(), materials);
    lines[pixel].height_m = static_cast<float>(at[Band::height_m]);
    lines[pixel].normal = as_floats(spots[pixel].normal);
  });
  const std::vector<AirSample> samples = sample_air(lines);
  const double cloud = light.air.overcast;
  const Triple white(1, 1, 1);
  const auto glow = [&](const AirSample& air) {
    return blend(air.glow, (white + air.transmittance * -1.0F) * (0.8 * light.cloud_radiance), cloud);
  };
  const Triple axis =
      lens.ray(pose.width / 2.0 + pose.centre_shift_px.x, pose.height / 2.0 + pose.centre_shift_px.y);
  return paint(threads, pixels, [&](int pixel) {
    const Sample at{gbuffer, static_cast<std::size_t>(pixel)};
    const GroundLook& spot = spots[pixel];
    const AirSample& air = samples[pixel];
    const Triple ray = lens.ray(pixel);
    Triple leaving = white * (0.06 / light.exposure);
    if (std::isfinite(at[Band::distance_m])) {
      Triple albedo;
      for (int material = 0; material < ground_materials; ++material)
        albedo = albedo + Triple(materials.albedos.by_material[material]) * spot.ground.at(material);
      leaving =
          blend(albedo, Triple(materials.albedos.by_material[ground_materials]) * spot.snow_tone, spot.snow) *
              irradiance(at, spot, ray, local_sun(light.domain.sun, ray * at[Band::distance_m]),
                         Triple(air.sunlight) * (1 - cloud),
                         blend(air.skylight, white * light.cloud_radiance, cloud)) +
          glow(samples[pixels + pixel]) *
              (spot.ground[5] * (0.02 + 0.98 * std::pow(1 - lines[pixels + pixel].direction.z, 5)));
    }
    return (leaving * air.transmittance + glow(air)) * light.balance *
           (light.exposure / (1 + light.vignette * (std::pow(ray.dot(axis), -2) - 1)));
  });
}

}  // namespace firn::reference
