// The shapes of a layer of cloud.
#include "cuda/core/random.hpp"
#include "cuda/weather/clouds.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// Value noise in [−1, 1] that repeats after `count` waves across, and after `high` upwards.
FIRN_KERNEL float repeating_noise(Vec3 periods, int count, int high, int seed) {
  const Wrapped x = wrapped(periods.x, count);
  const Wrapped y = wrapped(periods.y, count);
  const Wrapped z = wrapped(periods.z, high);
  const auto pillar = [&](int column, int row) {
    return mix(random_unit(row * count + column, z.low, seed),
               random_unit(row * count + column, z.high, seed), smoothstep(0, 1, z.share));
  };
  const float across = smoothstep(0, 1, x.share);
  return 2 * mix(mix(pillar(x.low, y.low), pillar(x.high, y.low), across),
                 mix(pillar(x.low, y.high), pillar(x.high, y.high), across), smoothstep(0, 1, y.share)) -
         1;
}

FIRN_KERNEL Vec2 place_of_pillar(int pillar) {
  const int row = pillar / Clouds::side;
  return Vec2{static_cast<float>(pillar % Clouds::side), static_cast<float>(row)} * (1.0F / Clouds::side);
}

/// How cloudy each pillar is. It has a standard deviation of about 1.
struct CloudinessFinder {
  int seed;
  View<float> cloudiness;

  FIRN_KERNEL void operator()(int pillar) const {
    const Vec2 at = place_of_pillar(pillar);
    // The octaves are turned by 45°, which keeps the period, so that the lattice does not show.
    const Vec3 upright{at.x, at.y, 0};
    const Vec3 turned{at.x + at.y, at.x - at.y, 0};
    cloudiness[pillar] =
        1.1F * repeating_noise(turned, 3, 1, seed) + 1.5F * repeating_noise(upright, 8, 1, seed + 1) +
        1.2F * repeating_noise(turned, 11, 1, seed + 2) + 0.7F * repeating_noise(upright, 29, 1, seed + 3);
  }
};

struct CloudShaper {
  static constexpr bool has_wide_items = true;

  CloudLayer layer;
  float threshold;
  View<const float> cloudiness;
  View<CloudVoxel> voxels;

  FIRN_KERNEL void operator()(int voxel) const {
    const Vec3 at = place_of_voxel(Items{voxel});
    const float here = cloudiness[voxel / Clouds::levels];
    const float excess = here - threshold;
    // Folded noise has round tops between sharp creases, as billows do.
    const Vec3 round{at.x, at.y, at.z * layer.depth_m() / layer.period_m()};
    const float billows = 0.3F * fabsf(repeating_noise(round, 31, 31, layer.seed + 4)) +
                          0.17F * fabsf(repeating_noise(round, 67, 67, layer.seed + 5)) - 0.15F;
    const float top =
        excess > 0 ? 0.1F + (0.58F + 0.08F * here) * excess / (0.7F + excess) : 0.1F + 0.3F * excess;
    const float inside = layer.is_fog ? 0.75F + 0.05F * here + 0.6F * billows - at.z
                                      : smaller(top - at.z + billows, at.z - 0.05F + 0.25F * billows);
    voxels[voxel] = {smaller(inside, 0.95F - at.z), 0};
  }
};

struct WispMaker {
  int seed;
  View<float> wisps;

  FIRN_KERNEL void operator()(int item) const {
    constexpr int side = Clouds::wisp_side;
    const int row = item / side / side;
    const Vec3 at = Vec3{static_cast<float>(item / side % side), static_cast<float>(row),
                         static_cast<float>(item % side)} *
                    (1.0F / side);
    wisps[item] = 1.3F * fabsf(repeating_noise(at, 6, 6, seed + 6)) +
                  0.7F * fabsf(repeating_noise(at, 15, 15, seed + 7)) - 0.65F;
  }
};

}  // namespace

Clouds form_clouds(const Backend& backend, const CloudLayer& layer, Vec3 sun) {
  constexpr int pillars = Clouds::side * Clouds::side;
  constexpr float lowest_sun = 0.04F;
  Clouds clouds{layer,
                unit({sun.x, sun.y, larger(lowest_sun, sun.z)}),
                {backend, pillars * Clouds::levels},
                {backend, Clouds::wisp_side * Clouds::wisp_side * Clouds::wisp_side}};
  Buffer<float> cloudiness(backend, pillars);
  Buffer<CloudVoxel> shapes(backend, clouds.voxels.size());
  // The logistic curve stands in for the normal distribution.
  const float cover = clamped(layer.cover, 0.001F, 0.999F);
  const float threshold = std::log((1 - cover) / cover) / 1.5F - 0.33F;
  launch(backend, "find cloudiness", pillars, CloudinessFinder{layer.seed, cloudiness});
  launch(backend, "shape clouds", shapes.size(), CloudShaper{layer, threshold, cloudiness, shapes});
  launch_lanes(backend, "light clouds", shapes.size(),
               CloudLighter{layer, clouds.sun, shapes, clouds.voxels});
  launch(backend, "make wisps", clouds.wisps.size(), WispMaker{layer.seed, clouds.wisps});
  return clouds;
}

void cast_cloud_shadows(const Backend& backend, const Cloudscape& weather, GBuffer& gbuffer) {
  if (weather.cloud.voxels.size() + weather.fog.voxels.size() == 0) return;
  const int pixels = gbuffer.camera.pixels();
  launch_lanes(
      backend, "cast cloud shadows", pixels,
      CloudShadowCaster{
          CloudView(weather.cloud), CloudView(weather.fog), gbuffer.camera, {gbuffer.bands, pixels}});
}

}  // namespace firn::FIRN_TARGET
