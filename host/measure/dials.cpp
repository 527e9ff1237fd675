#include "host/measure/dials.hpp"

#include <algorithm>

#include "host/io/json.hpp"

namespace firn {
namespace {

float scaled(float value, double dial, double lowest, double highest) {
  return static_cast<float>(
      std::clamp(value * std::exp(dial), std::min<double>(value, lowest), std::max<double>(value, highest)));
}

/// Changes the hue and keeps the luminance.
Rgb tinted(Rgb colour, double red, double blue) {
  const Rgb tint = colour * Rgb{static_cast<float>(std::exp(red)), 1, static_cast<float>(std::exp(blue))};
  return tint * (luminance(colour) / larger(1e-9F, luminance(tint)));
}

}  // namespace

bool turns_colour(int dial) {
  return dial == red_balance_dial || dial == blue_balance_dial || dial == angstrom_dial ||
         dial == saturation_dial || (dial >= first_albedo_dial && (dial - first_albedo_dial) % 3 != 0);
}

Dials dial_priors() {
  Dials priors{1.5, 0.25, 0.25, 0.12, 0.1, 0.15, 0.2, 0.4, 1.1, 0.25, 0.3, 0.08};
  for (int dial = first_albedo_dial; dial < dial_count; ++dial) {
    // Snow varies least, and so anchors the exposure and the white balance.
    const auto material = static_cast<Material>((dial - first_albedo_dial) / 3);
    const double variety = material == Material::snow ? 0.06 : material == Material::ice ? 0.3 : 0.6;
    priors[dial] = turns_colour(dial) ? variety / 3 : variety;
  }
  return priors;
}

Scene turned(Scene scene, const Dials& dials) {
  Film& film = scene.picture.film;
  scene.picture.exposure_stops =
      clamped(scene.picture.exposure_stops + static_cast<float>(dials[exposure_dial] / std::numbers::ln2),
              -20.0F, 20.0F);
  film.white_balance = tinted(film.white_balance, std::clamp(dials[red_balance_dial], -1.0, 1.0),
                              std::clamp(dials[blue_balance_dial], -1.0, 1.0));
  film.contrast = scaled(film.contrast, dials[contrast_dial], 0.5, 2);
  film.white_level = scaled(film.white_level, dials[white_level_dial], 0.2, 4);
  film.saturation = scaled(film.saturation, dials[saturation_dial], 0.3, 2);
  scene.picture.vignette = scaled(1 + scene.picture.vignette, dials[vignette_dial], 1, 3) - 1;
  AirModel& air = scene.air;
  air.overcast = saturate(air.overcast + static_cast<float>(dials[overcast_dial]));
  air.visual_range_km = scaled(air.visual_range_km, dials[visual_range_dial], 2, 2000);
  air.aerosol_height_m = scaled(air.aerosol_height_m, dials[aerosol_height_dial], 500, 5000);
  air.angstrom_exponent = scaled(air.angstrom_exponent, dials[angstrom_dial], 0, 2.5);
  air.aerosol_asymmetry = scaled(air.aerosol_asymmetry, dials[asymmetry_dial], 0.4, 0.85);
  for (int dial = first_albedo_dial; Rgb & albedo : scene.materials.albedos) {
    // Ground that could be as bright as snow would explain the snow away.
    const float brightest =
        &albedo == &scene.materials.albedos[ground_materials] ? 1 : larger(0.5F, luminance(albedo));
    albedo = tinted(albedo, dials[dial + 1], dials[dial + 2]) * static_cast<float>(std::exp(dials[dial]));
    albedo = albedo * (1 / std::max({1.0F, albedo.x, albedo.y, albedo.z, luminance(albedo) / brightest}));
    dial += 3;
  }
  return scene;
}

std::vector<CalibratedSetting> calibrated_settings(const Scene& scene, const Dials& doubts) {
  const Dials priors = dial_priors();
  std::vector<CalibratedSetting> settings;
  const auto add = [&](const std::string& key, int dial, std::vector<double> values, int decimals) {
    for (double& value : values) value = rounded(value, decimals);
    const double doubt = doubts[dial] / (dial == exposure_dial ? std::numbers::ln2 : 1);
    settings.push_back({key, values, rounded(doubt, 3), doubts[dial] < std::min(0.25, priors[dial] / 2)});
  };
  const auto channels = [](Rgb colour) { return std::vector<double>{colour.x, colour.y, colour.z}; };
  const Film& film = scene.picture.film;
  add("exposure", exposure_dial, {scene.picture.exposure_stops}, 3);
  add("white_balance", red_balance_dial, channels(film.white_balance), 3);
  add("film.contrast", contrast_dial, {film.contrast}, 3);
  add("film.white_level", white_level_dial, {film.white_level}, 3);
  add("film.saturation", saturation_dial, {film.saturation}, 3);
  add("film.vignette", vignette_dial, {scene.picture.vignette}, 3);
  add("overcast", overcast_dial, {scene.air.overcast}, 3);
  add("visual_range", visual_range_dial, {scene.air.visual_range_km}, 1);
  add("air.aerosol_height_m", aerosol_height_dial, {scene.air.aerosol_height_m}, 0);
  add("air.angstrom_exponent", angstrom_dial, {scene.air.angstrom_exponent}, 3);
  add("air.aerosol_asymmetry", asymmetry_dial, {scene.air.aerosol_asymmetry}, 3);
  for (int material = 0; material < material_count; ++material) {
    add(std::string("albedo.") + material_names.at(material), first_albedo_dial + 3 * material,
        channels(scene.materials.albedos[material]), 4);
  }
  return settings;
}

}  // namespace firn
