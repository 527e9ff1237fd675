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

struct PhysicalShader {
  GBufferView<const float> gbuffer;
  Camera camera;
  float drop;
  Daylight light;
  Materials materials;
  View<Rgb> radiance;

  [[nodiscard]] FIRN_KERNEL Rgb albedo(int pixel, Vec3 normal, Vec2 position_m, float footprint_m) const {
    const float edges = ground_detail(position_m, footprint_m, 16 * materials.seed);
    const float tone = ground_detail(position_m, footprint_m, 16 * materials.seed + 8);
    const float ice = gbuffer.at(Band::ice, pixel);
    const float tree = gbuffer.at(Band::tree, pixel);
    const float water = gbuffer.at(Band::water, pixel);
    const float bare = saturate(gbuffer.at(Band::bare, pixel) / larger(0.01F, 1 - ice - tree - water));
    const Rgb stone = mix(materials.scree, materials.rock, smoothstep(0.86F, 0.76F, normal.z + 0.1F * tone));
    Rgb colour = mix(materials.meadow, stone, in_patches(bare, tone)) * (1 + 0.45F * tone);
    colour = mix(colour, materials.ice * (1 + 0.3F * tone), in_patches(ice, edges));
    colour = mix(colour, materials.snow, in_patches(gbuffer.at(Band::snow_cover, pixel), edges));
    colour = mix(colour, materials.forest * (1 + 0.7F * tone), in_patches(tree, -edges));
    return mix(colour, materials.water, smoothstep(0.4F, 0.6F, water));
  }

  [[nodiscard]] FIRN_KERNEL Rgb leaving_ground(int pixel, Vec3 direction, float distance_m) const {
    const Vec3 normal = gbuffer.normal(pixel);
    const Vec2 offset_m = horizontal(direction) * distance_m;
    const float footprint_m =
        distance_m * camera.rad_per_px / sqrtf(larger(0.1F, fabsf(dot(normal, direction))));
    const Rgb colour = albedo(pixel, normal, horizontal(camera.position_m) + offset_m, footprint_m);

    const Vec3 sun = sun_at(light.sun, offset_m);
    const Rgb sunlight = light.sunlight(gbuffer.at(Band::height_m, pixel), sun.z);
    const float sky_view = gbuffer.at(Band::sky_view, pixel);
    // What is not sky is ground: about as snowy as this spot, and lit like level ground half in shadow.
    const float around = mix(0.1F, 0.7F, gbuffer.at(Band::snow_cover, pixel));
    const Rgb bounced = (sunlight * (0.6F * larger(0.0F, sun.z) + 0.05F) + light.skylight) * around;
    const float direct = larger(0.0F, dot(normal, sun)) * gbuffer.at(Band::sun_visibility, pixel);
    const Rgb diffuse = colour * (sunlight * direct + mix(bounced, light.skylight, sky_view));

    const float water = smoothstep(0.4F, 0.6F, gbuffer.at(Band::water, pixel));
    if (water == 0) return diffuse;
    // Schlick's Fresnel term. Ripples tilt the mirror towards the eye, so it shows sky from higher up.
    const Vec3 mirrored = unit({direction.x, direction.y, fabsf(direction.z) + 0.2F});
    const float grazing = 1 - mirrored.z;
    return mix(diffuse, light.sky(0, mirrored), water * (0.02F + 0.98F * square(square(grazing)) * grazing));
  }

  [[nodiscard]] FIRN_KERNEL Rgb through_air(Rgb leaving, Vec3 direction, float distance_m,
                                            float height_m) const {
    const float eye_m = camera.position_m.z;
    const Veil veil =
        light.veil(direction, weighted_path_m(eye_m, height_m, distance_m, molecular_height_m, drop),
                   weighted_path_m(eye_m, height_m, distance_m, light.aerosol_height_m, drop));
    return leaving * veil.transmittance + veil.glow;
  }

  [[nodiscard]] FIRN_KERNEL Rgb seen(int pixel) const {
    const Vec3 direction = unit(camera.ray(camera.centre_of(pixel)));
    const float distance_m = gbuffer.at(Band::distance_m, pixel);
    if (distance_m == infinity) return light.sky(camera.position_m.z, direction);
    if (is_known(distance_m)) {
      return through_air(leaving_ground(pixel, direction, distance_m), direction, distance_m,
                         gbuffer.at(Band::height_m, pixel));
    }
    // Unknown ground is a featureless grey, hazed as if it lay at sea level.
    const float to_sea_level_m =
        smaller(200'000.0F, fabsf(camera.position_m.z) / larger(1e-6F, -direction.z));
    return through_air(grey(0.06F / light.exposure), direction, to_sea_level_m, 0);
  }

  FIRN_KERNEL void operator()(int pixel) const { radiance[pixel] = seen(pixel) * light.exposure; }
};

}  // namespace

Buffer<Rgb> shade_physical(const Backend& backend, const GBuffer& gbuffer, const Daylight& light,
                           const Materials& materials) {
  Buffer<Rgb> radiance(backend, gbuffer.camera.pixels());
  launch(backend, "shade physical", radiance.size(),
         PhysicalShader{{gbuffer.bands, gbuffer.camera.pixels()},
                        gbuffer.camera,
                        drop_per_m2(gbuffer.refraction),
                        light,
                        materials,
                        radiance});
  return radiance;
}

}  // namespace firn::FIRN_TARGET
