// What each pixel of a photo shows, from its colour, its texture and its neighbours. No modelled snow enters.
#pragma once

#include "cuda/measure/survey.hpp"

namespace firn {

/// The haze is tabulated by direction and by the logarithm of the path.
inline constexpr int haze_sectors = 6;
inline constexpr int haze_steps = 14;

template <class Colour>
struct HazeOf {
  Colour airlight;
  Colour transmittance;
};
using Haze = HazeOf<Rgb>;

/// The light and the air of a photo, in its own linear colours.
struct PhotoLight {
  Rgb snow = grey(1);  ///< on open, level ground, with no haze
  Rgb shaded_snow = grey(0.2F);
  float tint_spread = 0.1F;  ///< how far ln(blue / red) of the light varies over the ground
  float grain = 0.01F;       ///< the roughness of the sky, which is the camera's noise
  float first_log_path = 0;
  float log_path_step = 1;
  bool sun_is_known = true;
  bool monochrome = false;
};

struct ReadingInputs {
  int width = 0;
  int height = 0;
  Buffer<Surveyed> surveyed;
  Buffer<ColumnRows> columns;
  Buffer<Haze> haze;  ///< each step's sectors in turn
  PhotoLight light;
  float lowest_m = 0;  ///< of the ground in view
  float highest_m = 1;
  bool cover_is_mapped = false;
};

/// The colour of snow is the least certain part of the light, so snow is also read with it this much dimmer
/// and brighter.
inline constexpr float snow_colour_doubt = 1.35F;

/// Chances are in 255ths, and the two limits are sRGB codes of green.
struct alignas(4) PixelReading {
  SurfaceClass kind = SurfaceClass::not_judged;
  std::uint8_t snow_chance = 0;
  std::uint8_t most_snow_chance = 0;
  std::uint8_t least_snow_chance = 0;
  Pixel colour{};
  std::uint8_t fine_limit = 0;  ///< a finer pixel beyond this is rock in snow, or snow on bare ground
};

/// Bayes's rule for each pixel. Each class has a spread of albedos, seen through the haze under the DEM's
/// light and, less probably, under others. The priors come from slope and maps, and then from what the photo
/// itself shows nearby and at the same height. docs/measuring.md gives the method.
FIRN_STAGE(read_ground, Buffer<PixelReading>(const Backend&, const ReadingInputs&));

/// A class's usual colour, as a share of snow's, and one standard deviation of each logarithm.
struct ClassColour {
  float albedo, albedo_spread;
  float blueness, blueness_spread;    ///< ln(blue / red)
  float greenness, greenness_spread;  ///< ln(green / √(red × blue))
};

enum ClassGuess : std::uint8_t {
  as_snow,
  as_ice,
  as_rock,
  as_meadow,
  as_forest,
  as_water,
  as_other,
  guesses
};

/// These are judgements. Water may mirror anything, and `other` stands for buildings, people and the like.
FIRN_SHARED constexpr ClassColour colour_of(int guess) {
  switch (guess) {
    case as_snow:
      return {1, 0.2F, 0, 0.12F, 0, 0.04F};
    case as_ice:
      return {0.5F, 0.4F, 0.25F, 0.3F, 0.05F, 0.09F};
    case as_rock:
      return {0.18F, 0.65F, -0.3F, 0.35F, -0.01F, 0.07F};
    case as_meadow:
      return {0.13F, 0.6F, -0.7F, 0.5F, 0.3F, 0.25F};
    case as_forest:
      return {0.04F, 0.7F, -0.3F, 0.5F, 0.2F, 0.2F};
    case as_water:
      return {0.2F, 1.2F, 0.3F, 0.7F, 0.08F, 0.15F};
    default:
      return {0.2F, 1.5F, -0.1F, 1, 0, 0.3F};
  }
}

/// The colour with that blueness and greenness, whose channels multiply to 1.
FIRN_SHARED Rgb tint_of(float blueness, float greenness) {
  return {expf(-blueness / 2 - greenness / 3), expf(2 * greenness / 3), expf(blueness / 2 - greenness / 3)};
}

/// Bilinear in the table, and fading to clear air before its first step. `across` is a share of the width.
template <class Table>
FIRN_KERNEL Haze haze_at(const Table& table, const PhotoLight& light, float across, float log_path) {
  const float steps =
      clamped((log_path - light.first_log_path) / light.log_path_step - 0.5F, 0.0F, haze_steps - 1.001F);
  const float sectors = clamped(across * haze_sectors - 0.5F, 0.0F, haze_sectors - 1.001F);
  const int first = floor_to_int(steps) * haze_sectors + floor_to_int(sectors);
  const auto between = [&](Rgb Haze::* part) {
    return mix(mix(table[first].*part, table[first + 1].*part, sectors - floorf(sectors)),
               mix(table[first + haze_sectors].*part, table[first + haze_sectors + 1].*part,
                   sectors - floorf(sectors)),
               steps - floorf(steps));
  };
  const float share = log_path < light.first_log_path ? exp2f(log_path - light.first_log_path) : 1;
  return {between(&Haze::airlight) * share, mix(grey(1), between(&Haze::transmittance), share)};
}

}  // namespace firn
