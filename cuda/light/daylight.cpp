#include "cuda/light/daylight.hpp"

#include <algorithm>

namespace firn {
namespace {

struct SkyMeans {
  Rgb radiance;
  Rgb on_level_ground;
};

SkyMeans integrate_sky(const Daylight& light, float height_m) {
  constexpr int rings = 8;
  constexpr int bearings = 16;
  SkyMeans means;
  for (int ring = 0; ring < rings; ++ring) {
    const float up = (static_cast<float>(ring) + 0.5F) / rings;
    for (int bearing = 0; bearing < bearings; ++bearing) {
      const Vec3 direction = direction_at(2 * pi * static_cast<float>(bearing) / bearings, std::asin(up));
      const Rgb share = light.sky(height_m, direction) * (1.0F / (rings * bearings));
      means = {means.radiance + share, means.on_level_ground + share * (2 * up)};
    }
  }
  return means;
}

/// The mean sunlight on air of one scale height above `base_m`, by equal shares of its mass.
Rgb sunlight_on_layer(const Daylight& light, float base_m, float scale_height_m) {
  constexpr int slices = 64;
  Rgb mean;
  for (int slice = 0; slice < slices; ++slice) {
    const float height_m = base_m - scale_height_m * std::log((static_cast<float>(slice) + 0.5F) / slices);
    mean = mean + light.sunlight(height_m, light.sun.z) * (1.0F / slices);
  }
  return mean;
}

}  // namespace

Daylight make_daylight(const AirModel& air, Vec3 sun, float subject_height_m) {
  // Koschmieder: β = 3.912 / V at 550 nm. Aerosol supplies what molecules do not; air clearer than pure
  // air (V = 289 km) has fewer molecules.
  const Rgb pure_air_per_m{7.5e-6F, 13.558e-6F, 29.0e-6F};
  const Rgb relative_wavelength{638.0F / 550, 1, 455.0F / 550};
  const float total_per_m = 3.912F / (1000 * air.visual_range_km);
  const auto angstrom = [&](float wavelength) { return std::pow(wavelength, -air.angstrom_exponent); };

  Daylight light{};
  light.sun = sun;
  light.molecular_per_m = pure_air_per_m * std::min(1.0F, total_per_m / pure_air_per_m.y);
  light.aerosol_per_m = Rgb{angstrom(relative_wavelength.x), 1, angstrom(relative_wavelength.z)} *
                        std::max(0.0F, total_per_m - pure_air_per_m.y);
  light.aerosol_height_m = air.aerosol_height_m;
  light.aerosol_asymmetry = air.aerosol_asymmetry;
  light.sun_on_molecules = sunlight_on_layer(light, 0, molecular_height_m);
  light.sun_on_aerosol = sunlight_on_layer(light, 0, air.aerosol_height_m);

  // Each pass adds one order of scattering: half of what lights the air is sky, and half is ground.
  constexpr float land_albedo = 0.12F;
  for (int order = 0; order < 4; ++order) {
    const SkyMeans sky = integrate_sky(light, 0);
    const Rgb on_land = light.sunlight(0, sun.z) * std::max(0.0F, sun.z) + sky.on_level_ground;
    light.ambient = (sky.radiance + on_land * land_albedo) * 0.5F;
  }
  light.skylight = integrate_sky(light, subject_height_m / 2).on_level_ground;

  // Sunlit snow comes out just under white. Night stays dark.
  constexpr float darkest_metered = 2e-4F;
  const float on_snow =
      0.8F * luminance(light.sunlight(subject_height_m, sun.z)) + 1.5F * luminance(light.skylight);
  light.exposure = 1.15F / std::max(darkest_metered, on_snow);
  return light;
}

}  // namespace firn
