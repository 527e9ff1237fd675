// One atmosphere for sky, sunlight and haze: molecules, aerosol and ozone over a round earth, in tables after
// Hillaire (2020). Radiance is scaled so that white ground facing the sun above the air would be 1. Terrain
// casts no shadow into the air.
#pragma once

#include "cuda/air/haze.hpp"
#include "cuda/core/buffer.hpp"

namespace firn {

inline constexpr float molecular_height_m = 8000;
inline constexpr float air_top_m = 100'000;
inline constexpr float aerosol_albedo = 0.9F;

/// Extinction at sea level, at 680, 550 and 440 nm.
struct Extinction {
  Rgb molecular_per_m;
  Rgb aerosol_per_m;
};
Extinction extinction_of(const AirModel& air);

/// The part of the world that the tables serve.
struct AirDomain {
  Vec3 sun;  ///< the unit vector to the sun, at the eye
  float eye_m = 0;
  float highest_m = 0;
  float range_m = 150'000;
  float refraction = standard_refraction;
  bool is_rough = false;  ///< a third of the steps, but for the skylight; enough to compare suns
};

/// Light scattered towards the eye. The first two are of sunlight scattered once, before its phase function.
template <class Colour>
struct ScatterOf {
  Colour molecular{};
  Colour aerosol{};
  Colour multiple{};
};
using Scatter = ScatterOf<Rgb>;

/// The sky's light on open white ground.
template <class Colour>
struct SkylightOf {
  Colour level{};
  Colour upright{};  ///< twice the mean over walls that face every way
  Colour sunward{};  ///< how much more than that mean a wall gets that faces the sun
};
using Skylight = SkylightOf<Rgb>;

struct Daylight {
  AirModel air;
  Extinction extinction;
  AirDomain domain;
  Buffer<Vec3> columns;  ///< of molecules, aerosol and ozone out to space, by height and elevation
  Buffer<Rgb>
      multiple;  ///< the mean radiance from all orders of scattering, by height and the sun's elevation
  Buffer<Scatter> sky;   ///< by elevation, and bearing from the sun
  Buffer<Scatter> haze;  ///< for each unit of opacity, by the ground's height, range and bearing from the sun
  Buffer<Skylight> skylight;  ///< by height and the sun's elevation
  float cloud_radiance = 0;
  float exposure = 1;
  Rgb balance{1, 1, 1};  ///< part of the way to making the subject's snow white, as the eye adapts
  float vignette = 0;    ///< exposure falls as 1 / (1 + vignette × tan²), off the camera's axis
};

FIRN_STAGE(tabulate_air, Daylight(const Backend&, const AirModel&, const AirDomain&));

/// A line of sight from the eye, and the ground that it ends on.
template <class Number, class Vector>
struct SightlineOf {
  Vector direction{};
  Number distance_m = infinity;  ///< infinity for sky
  Number height_m = 0;
  Vector normal{0, 0, 1};
};
using Sightline = SightlineOf<float, Vec3>;

/// The eye receives radiance × transmittance + glow.
template <class Colour>
struct AirSampleOf {
  Colour transmittance{};
  Colour glow{};
  Colour single{};  ///< the part of the glow that was scattered once
  Colour sunlight{};
  Colour skylight{};  ///< on the ground's slope, were nothing but that slope to hide the sky
};
using AirSample = AirSampleOf<Rgb>;

/// Every line under each of the lights in turn.
FIRN_STAGE(sample_air,
           Buffer<AirSample>(const Backend&, const std::vector<Daylight>&, const Buffer<Sightline>&));

/// The tables, exposed so that neither sunlit snow on the subject nor the sky behind it burns out.
Daylight make_daylight(const Backend& backend, const AirModel& air, const AirDomain& domain,
                       float heading_rad, float subject_range_m);
/// Gives tables of one domain that exposure, with one wait for the backend.
void expose_daylights(const Backend& backend, float heading_rad, float subject_range_m,
                      std::vector<Daylight>& lights);

}  // namespace firn
