// Sun, sky and haze as one closed form: molecules and aerosol that thin with height, each lit as it is at a
// typical height, plus a uniform glow that stands for light scattered more than once. Radiance is scaled so
// that white ground facing the sun above the air would be 1. Limits: no clouds, and twilight is approximate.
#pragma once

#include "cuda/light/haze.hpp"

namespace firn {

struct AirModel {
  float visual_range_km = 200;  ///< Koschmieder's, at 2% contrast and sea level
  float aerosol_height_m = 1500;
  float angstrom_exponent = 1.14F;
  float aerosol_asymmetry = 0.65F;
};

inline constexpr float molecular_height_m = 8000;

FIRN_SHARED Rgb transmittance_of(Rgb depth) { return {expf(-depth.x), expf(-depth.y), expf(-depth.z)}; }

/// What the air does to a line of sight: the eye receives radiance × transmittance + glow.
struct Veil {
  Rgb transmittance;
  Rgb glow;
};

struct Daylight {
  Vec3 sun;  ///< the unit vector to the sun, at the camera
  Rgb molecular_per_m;
  Rgb aerosol_per_m;
  float aerosol_height_m;
  float aerosol_asymmetry;
  Rgb sun_on_molecules;
  Rgb sun_on_aerosol;
  Rgb ambient;   ///< the mean radiance that reaches the air from sky and ground
  Rgb skylight;  ///< the radiance of white, level, open ground lit by the sky alone
  float exposure;

  /// The sun's light at a height where its elevation has the sine `up`.
  [[nodiscard]] FIRN_SHARED Rgb sunlight(float height_m, float up) const {
    // Ozone is a layer 15 km deep at a height of 25 km (Hillaire 2020).
    const float ozone_m = 15'000 / sqrtf(square(up) + 2 * 25'000 / earth_radius_m);
    return transmittance_of(molecular_per_m * path_to_space_m(height_m, up, molecular_height_m) +
                            aerosol_per_m * path_to_space_m(height_m, up, aerosol_height_m) +
                            Rgb{1.5e-6F, 1.881e-6F, 0.085e-6F} * ozone_m);
  }

  /// Rayleigh's and Henyey and Greenstein's phase functions, times π for the scale of radiance.
  [[nodiscard]] FIRN_SHARED Veil veil(Vec3 direction, float molecular_path_m, float aerosol_path_m) const {
    const float cosine = dot(direction, sun);
    const float spread = 1 + square(aerosol_asymmetry) - 2 * aerosol_asymmetry * cosine;
    const float molecular_phase = 3.0F / 16 * (1 + square(cosine));
    const float aerosol_phase = (1 - square(aerosol_asymmetry)) / (4 * spread * sqrtf(spread));
    const Rgb molecular = molecular_per_m * molecular_path_m;
    const Rgb aerosol = aerosol_per_m * aerosol_path_m;
    const Rgb depth = molecular + aerosol + grey(1e-12F);
    const Rgb source =
        (molecular * sun_on_molecules * molecular_phase + aerosol * sun_on_aerosol * aerosol_phase) / depth +
        ambient;
    const Rgb transmittance = transmittance_of(depth);
    return {transmittance, source * (grey(1) - transmittance)};
  }

  [[nodiscard]] FIRN_SHARED Rgb sky(float height_m, Vec3 direction) const {
    return veil(direction, path_to_space_m(height_m, direction.z, molecular_height_m),
                path_to_space_m(height_m, direction.z, aerosol_height_m))
        .glow;
  }
};

/// `subject_height_m` is that of the ground which the exposure should suit.
Daylight make_daylight(const AirModel& air, Vec3 sun, float subject_height_m);

}  // namespace firn
