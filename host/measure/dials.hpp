// The settings that a photo can calibrate, each as the logarithm of a factor on the scene's own value.
#pragma once

#include <array>

#include "host/scene/scene.hpp"

namespace firn {

enum Dial : std::uint8_t {
  exposure_dial,
  red_balance_dial,
  blue_balance_dial,
  contrast_dial,
  white_level_dial,
  saturation_dial,
  vignette_dial,
  overcast_dial,  ///< added, not a logarithm
  visual_range_dial,
  aerosol_height_dial,
  angstrom_dial,
  asymmetry_dial,
  first_albedo_dial,  ///< each material has three: lightness, redness and blueness
};
inline constexpr int dial_count = first_albedo_dial + 3 * material_count;
using Dials = std::array<double, dial_count>;

/// Whether the pixels must be lit again.
constexpr bool turns_air(int dial) { return dial >= vignette_dial && dial < first_albedo_dial; }
bool turns_colour(int dial);

/// How far each may well be from the scene's value: one standard deviation.
Dials dial_priors();

/// Kept within the settings' physical ranges.
Scene turned(Scene scene, const Dials& dials);

struct CalibratedSetting {
  std::string key;
  std::vector<double> values;
  double uncertainty;  ///< one standard deviation, as a share; in stops for the exposure
  bool determined;
};

/// A setting is determined if the photo has halved its doubt, to 25% or less.
std::vector<CalibratedSetting> calibrated_settings(const Scene& scene, const Dials& doubts);

}  // namespace firn
