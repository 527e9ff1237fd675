#include "cuda/light/mirror.hpp"
#include "cuda/light/shading_model.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct WaterMirror {
  ShadingModel model;
  CameraModel camera;
  View<const float> distance_m;
  View<const Rgb> shown;
  View<Rgb> radiance;

  /// The pixel that shows a point; or −1.
  [[nodiscard]] FIRN_KERNEL int pixel_of(Vec3 offset_m) const {
    const Vec2 at_px = camera.project(offset_m);
    if (!(at_px.y >= 0 && at_px.y < static_cast<float>(camera.height))) return -1;
    return floor_to_int(at_px.y) * camera.width + clamped(floor_to_int(at_px.x), 0, camera.width - 1);
  }

  [[nodiscard]] FIRN_KERNEL bool is_behind_ground(Vec3 offset_m) const {
    const int pixel = pixel_of(offset_m);
    return pixel >= 0 && square(distance_m[pixel]) < dot(offset_m, offset_m);
  }

  /// In steps that grow by a third, and then by halving the last.
  [[nodiscard]] FIRN_KERNEL Vec3 end_of(Vec3 start_m, Vec3 direction) const {
    constexpr float farthest_m = 200'000;
    float clear_m = 0;
    // A shorter step would not leave the water's own pixel.
    float along_m = length(start_m) * larger(0.02F, camera.rad_per_px / direction.z);
    for (; along_m < farthest_m && !is_behind_ground(start_m + direction * along_m); along_m *= 1.33F)
      clear_m = along_m;
    for (int halving = 0; halving < 5 && clear_m > 0 && along_m < farthest_m; ++halving) {
      const float middle_m = (clear_m + along_m) / 2;
      const bool is_behind = is_behind_ground(start_m + direction * middle_m);
      along_m = is_behind ? middle_m : along_m;
      clear_m = is_behind ? clear_m : middle_m;
    }
    return start_m + direction * along_m;
  }

  FIRN_KERNEL void operator()(int pixel) const {
    const float water = smoothstep(0.4F, 0.6F, model.gbuffer.at(Band::water, pixel));
    if (!(water > 0 && model.gbuffer.at(Band::distance_m, pixel) < infinity)) return;
    const Vec3 direction = unit(model.camera.ray(model.camera.centre_of(pixel)));
    const float away_m = model.gbuffer.at(Band::distance_m, pixel);
    const Vec2 position_m = horizontal(model.camera.position_m + direction * away_m);
    const float footprint_m = model.brush * away_m * model.camera.rad_per_px / larger(0.02F, -direction.z);
    const float ripple = 0.008F * resolved(1.2F, footprint_m) * value_noise(position_m * (1 / 1.2F), 1) +
                         0.005F * resolved(14, footprint_m) * value_noise(position_m * (1.0F / 14), 2);
    const int met = pixel_of(
        end_of(direction * away_m, unit({direction.x, direction.y, larger(0.001F, ripple - direction.z)})));
    if (met < 0) return;
    const Vec3 mirrored = mirrored_by_ripples(direction);
    const Rgb kept =
        veil_before(model.air, {direction, away_m, model.gbuffer.at(Band::height_m, pixel)}).transmittance;
    radiance[pixel] =
        radiance[pixel] + (shown[met] - sky_radiance(model, mirrored) * gain_towards(model, direction)) *
                              kept * (water * water_reflectance(mirrored));
  }
};

}  // namespace

void mirror_in_water(const Backend& backend, const GBuffer& gbuffer, const Daylight& light,
                     const Materials& materials, const Reflected& reflected, Buffer<Rgb>& radiance) {
  launch(
      backend, "mirror in water", radiance.size(),
      WaterMirror{
          {gbuffer, light, materials}, reflected.camera, reflected.distance_m, reflected.radiance, radiance});
}

}  // namespace firn::FIRN_TARGET
