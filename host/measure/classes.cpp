#include "host/measure/classes.hpp"

namespace firn {
namespace {

PixelClass class_of(const Appearance& look, bool snowy) {
  using enum PixelClass;
  const bool lit = look.direct * luminance(look.beam) > 0.5F * luminance(look.ambient);
  if (snowy) return lit ? snow_lit : snow_shaded;
  const PixelClass stone = lit ? rock_lit : rock_shaded;
  const std::array<PixelClass, ground_materials> by_material{ice, stone, stone, meadow, forest, water};
  return by_material.at(std::ranges::max_element(look.ground) - std::begin(look.ground));
}

/// The photo tells the class, and the terrain whether it is lit, and whether bare ground is rock or meadow.
PixelClass class_in_photo(Appearance look, SurfaceClass kind) {
  switch (kind) {
    case SurfaceClass::snow:
      return class_of(look, true);
    case SurfaceClass::ice:
      return PixelClass::ice;
    case SurfaceClass::forest:
      return PixelClass::forest;
    case SurfaceClass::water:
      return PixelClass::water;
    case SurfaceClass::bare:
      for (const Material hidden : {Material::ice, Material::forest, Material::water})
        look.ground[static_cast<int>(hidden)] = -1;
      return class_of(look, false);
    default:
      return PixelClass::unmeasured;
  }
}

}  // namespace

Classes classify_pixels(const PhotoModel& model, const PhotoModel& guessed, const Calibration& calibration) {
  const PhotoView& photo = model.photo;
  const SunAndSnowline under{calibration.sun, calibration.snowline.snowline_m};
  const LitGround ground = model.light(under);
  const std::shared_ptr<const Appearance> rendered =
      model.terms(ground, {calibration.radiometry}, photo.ground_pixels).on_host();
  const std::vector<float> cover = guessed.light(under).gbuffer.read(Band::snow_cover);
  const std::vector<float> distance_m = photo.cast.distance_m.read();
  const std::vector<float> height_m = ground.gbuffer.read(Band::height_m);

  const std::size_t count = distance_m.size();
  std::vector<PixelClass> only_sky(count, PixelClass::unmeasured);
  for (const int pixel : photo.sky_pixels) only_sky[pixel] = PixelClass::sky;
  Classes classes{only_sky, only_sky, std::vector(count, unknown), std::vector<float>(count),
                  std::vector(count, unknown)};
  std::vector<Sightings> seen(count);
  for (std::size_t sample = 0; sample < photo.ground_pixels.size(); ++sample) {
    const int pixel = photo.ground_pixels[sample];
    const Appearance& look = rendered.get()[sample];
    const SurfaceClass kind = model.readings[pixel].kind;
    const float snow = snow_in(kind);
    classes.photo_snow[pixel] = snow;
    classes.model_snow[pixel] = cover[pixel];
    classes.in_photo[pixel] = class_in_photo(look, kind);
    classes.in_render[pixel] = class_of(look, look.snow > 0.5F);
    classes.haze_path_km[pixel] =
        weighted_path_m(photo.cast.camera.position_m.z, height_m[pixel], distance_m[pixel],
                        calibration.radiometry.air.aerosol_height_m,
                        drop_per_m2(photo.cast.reach.refraction)) /
        1000;
    if (is_known(snow)) ++(snow > 0 ? seen[pixel].snow : seen[pixel].bare);
  }
  const Backend& backend = model.backend;
  const Buffer<Sightings> sightings(backend, seen);
  const std::vector<float>& heights_m = calibration.snowline.curve.heights_m;
  classes.snow = score_thresholds(backend, {backend, classes.model_snow}, sightings, {0.5F}).front();
  classes.height_alone = {heights_m, score_thresholds(backend, {backend, height_m}, sightings, heights_m)};
  return classes;
}

}  // namespace firn
