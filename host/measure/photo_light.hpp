// The haze and the colour of snow in a photo, from the photo alone.
#pragma once

#include "cuda/measure/ground_reading.hpp"
#include "host/measure/skyline_check.hpp"

namespace firn {

struct PhotoSky {
  bool is_seen = false;
  Rgb horizon;  ///< with no sky in view, a guess from the ground
  std::array<Rgb, haze_sectors> by_sector{};
  float bright = 0;    ///< the green of its brighter parts, which are clouds if it has any
  float dark = 0;      ///< and of its darker parts, which are nearest to the zenith
  float blueness = 1;  ///< ln(blue / red) of the whole
  float grain = 0.01F;
  float brightest_ground_blue = 0;
};

PhotoSky describe_sky(const Plane<Rgb>& colours, const Plane<float>& distance_m, const SkylineCheck& skyline);

struct LightAndHaze {
  PhotoLight light;
  std::vector<Haze> haze;
  float lowest_m = 0;
  float highest_m = 0;
};

/// The darkest ground at a distance shows the light of the air in front of it (Chavez 1988). The brightest
/// slopes give the colour of snow, unless the sky says that snow would be brighter still.
LightAndHaze estimate_light(std::span<const Surveyed> pixels, int width, const SkylineCheck& skyline,
                            const PhotoSky& sky, std::optional<double> sun_elevation_deg, bool monochrome);

}  // namespace firn
