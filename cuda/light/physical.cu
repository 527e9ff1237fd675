#include "cuda/cast/gbuffer_view.cuh"
#include "cuda/core/random.hpp"
#include "cuda/light/shade.hpp"

namespace firn::FIRN_TARGET {
namespace {

/// Noise from 128 m down to the pixel's footprint, in about [−1, 1]. Octaves fade before they would alias.
FIRN_KERNEL float ground_detail(Vec2 position_m, float footprint_m, int seed) {
  float sum = 0;
  float wavelength_m = 128;
  float amplitude = 0.3F;
  for (int octave = 0; octave < 8 && wavelength_m > footprint_m; ++octave) {
    sum += amplitude * saturate(wavelength_m / footprint_m - 1) *
           value_noise(position_m * (1 / wavelength_m), seed + octave);
    position_m = {0.8F * position_m.x - 0.6F * position_m.y, 0.6F * position_m.x + 0.8F * position_m.y};
    wavelength_m /= 2;
    amplitude *= octave < 2 ? 1.15F : 0.8F;
  }
  return sum;
}

/// Turns a cell's share of something into patches of it. Shares of 0 and 1 stay as they are.
FIRN_KERNEL float in_patches(float share, float detail) {
  return smoothstep(0.36F, 0.64F, share + 2.4F * detail * share * (1 - share));
}

struct Explainer {
  GBufferView<const float> gbuffer;
  Camera camera;
  float drop;
  Daylight light;
  Materials materials;

  Explainer(const GBuffer& source, const Daylight& sunshine, const Materials& given)
      : gbuffer{source.bands, source.camera.pixels()},
        camera(source.camera),
        drop(drop_per_m2(source.refraction)),
        light(sunshine),
        materials(given) {}

  FIRN_KERNEL void find_materials(int pixel, Vec3 normal, Vec2 position_m, float footprint_m,
                                  Appearance& look) const {
    const float edges = ground_detail(position_m, footprint_m, 16 * materials.seed);
    const float tone = ground_detail(position_m, footprint_m, 16 * materials.seed + 8);
    const float open =
        1 - gbuffer.at(Band::ice, pixel) - gbuffer.at(Band::tree, pixel) - gbuffer.at(Band::water, pixel);
    const float bare = in_patches(saturate(gbuffer.at(Band::bare, pixel) / larger(0.01F, open)), tone);
    const float cliff = smoothstep(0.86F, 0.76F, normal.z + 0.1F * tone);
    const float water = smoothstep(0.4F, 0.6F, gbuffer.at(Band::water, pixel));
    const float forest = (1 - water) * in_patches(gbuffer.at(Band::tree, pixel), -edges);
    const float ice = (1 - water - forest) * in_patches(gbuffer.at(Band::ice, pixel), edges);
    const float land = (1 - water - forest - ice) * (1 + 0.45F * tone);
    look = {{ice * (1 + 0.3F * tone), land * bare * cliff, land * bare * (1 - cliff), land * (1 - bare),
             forest * (1 + 0.7F * tone), water},
            (1 - water - forest) * in_patches(gbuffer.at(Band::snow_cover, pixel), edges)};
  }

  [[nodiscard]] FIRN_KERNEL Appearance leaving_ground(int pixel, Vec3 direction, float distance_m) const {
    const Vec3 normal = gbuffer.normal(pixel);
    const Vec2 offset_m = horizontal(direction) * distance_m;
    const float footprint_m =
        distance_m * camera.rad_per_px / sqrtf(larger(0.1F, fabsf(dot(normal, direction))));
    Appearance look;
    find_materials(pixel, normal, horizontal(camera.position_m) + offset_m, footprint_m, look);

    const Vec3 sun = sun_at(light.sun, offset_m);
    look.beam = light.sunlight(gbuffer.at(Band::height_m, pixel), sun.z);
    // What is not sky is ground: about as snowy as this spot, and lit like level ground half in shadow.
    const float around = mix(0.1F, 0.7F, gbuffer.at(Band::snow_cover, pixel));
    const Rgb bounced = (look.beam * (0.6F * larger(0.0F, sun.z) + 0.05F) + light.skylight) * around;
    look.direct = larger(0.0F, dot(normal, sun)) * gbuffer.at(Band::sun_visibility, pixel);
    look.ambient = mix(bounced, light.skylight, gbuffer.at(Band::sky_view, pixel));
    if (look.share(Material::water) == 0) return look;
    // Schlick's Fresnel term. Ripples tilt the mirror towards the eye, so it shows sky from higher up.
    const Vec3 mirrored = unit({direction.x, direction.y, fabsf(direction.z) + 0.2F});
    const float grazing = 1 - mirrored.z;
    look.glow = light.sky(0, mirrored) *
                (look.share(Material::water) * (0.02F + 0.98F * square(square(grazing)) * grazing));
    return look;
  }

  [[nodiscard]] FIRN_KERNEL Appearance through_air(Appearance look, Vec3 direction, float distance_m,
                                                   float height_m) const {
    const float eye_m = camera.position_m.z;
    const Veil veil =
        light.veil(direction, weighted_path_m(eye_m, height_m, distance_m, molecular_height_m, drop),
                   weighted_path_m(eye_m, height_m, distance_m, light.aerosol_height_m, drop));
    look.beam = look.beam * veil.transmittance * light.exposure;
    look.ambient = look.ambient * veil.transmittance * light.exposure;
    look.glow = (look.glow * veil.transmittance + veil.glow) * light.exposure;
    return look;
  }

  [[nodiscard]] FIRN_KERNEL Appearance at(int pixel) const {
    const Vec3 direction = unit(camera.ray(camera.centre_of(pixel)));
    const float distance_m = gbuffer.at(Band::distance_m, pixel);
    if (distance_m == infinity) return {.glow = light.sky(camera.position_m.z, direction) * light.exposure};
    if (is_known(distance_m))
      return through_air(leaving_ground(pixel, direction, distance_m), direction, distance_m,
                         gbuffer.at(Band::height_m, pixel));
    // Unknown ground is a featureless grey, hazed as if it lay at sea level.
    const float to_sea_level_m =
        smaller(200'000.0F, fabsf(camera.position_m.z) / larger(1e-6F, -direction.z));
    return through_air({.glow = grey(0.06F / light.exposure)}, direction, to_sea_level_m, 0);
  }
};

struct PhysicalShader {
  Explainer explainer;
  View<Rgb> radiance;

  FIRN_KERNEL void operator()(int pixel) const {
    radiance[pixel] = explainer.at(pixel).radiance(explainer.materials);
  }
};

struct PixelExplainer {
  Explainer explainer;
  View<const int> pixels;
  View<Appearance> looks;

  FIRN_KERNEL void operator()(int item) const { looks[item] = explainer.at(pixels[item]); }
};

}  // namespace

Buffer<Rgb> shade_physical(const Backend& backend, const GBuffer& gbuffer, const Daylight& light,
                           const Materials& materials) {
  Buffer<Rgb> radiance(backend, gbuffer.camera.pixels());
  launch(backend, "shade physical", radiance.size(), PhysicalShader{{gbuffer, light, materials}, radiance});
  return radiance;
}

Buffer<Appearance> explain_pixels(const Backend& backend, const GBuffer& gbuffer, const Daylight& light,
                                  const Materials& materials, const Buffer<int>& pixels) {
  Buffer<Appearance> looks(backend, pixels.size());
  launch(backend, "explain pixels", looks.size(), PixelExplainer{{gbuffer, light, materials}, pixels, looks});
  return looks;
}

}  // namespace firn::FIRN_TARGET
