// The shapes of a layer of cloud, the sun's depth in it, and its shadow on the ground.
#include "cuda/cast/gbuffer_view.cuh"
#include "cuda/core/random.hpp"
#include "cuda/weather/clouds.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// Value noise in [−1, 1] that repeats after `count` waves across, and after `high` upwards.
FIRN_KERNEL float repeating_noise(Vec3 periods, int count, int high, int seed) {
  const Wrapped x(periods.x, count);
  const Wrapped y(periods.y, count);
  const Wrapped z(periods.z, high);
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

FIRN_KERNEL Vec3 place_of_voxel(int voxel) {
  const Vec2 at = place_of_pillar(voxel / Clouds::levels);
  return {at.x, at.y, static_cast<float>(voxel % Clouds::levels) / (Clouds::levels - 1)};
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
    const Vec3 at = place_of_voxel(voxel);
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

/// Steps start short, and double.
struct CloudLighter {
  static constexpr bool has_wide_items = true;

  CloudLayer layer;
  Vec3 sun;
  View<const CloudVoxel> shapes;
  View<CloudVoxel> voxels;

  FIRN_KERNEL void operator()(int voxel) const {
    constexpr int steps = 12;
    const Vec3 at = place_of_voxel(voxel);
    const float path_m = smaller((1 - at.z) * layer.depth_m() / sun.z, layer.period_m() / 3);
    const Vec3 path =
        Vec3{sun.x / layer.period_m(), sun.y / layer.period_m(), sun.z / layer.depth_m()} * path_m;
    float depth = 0;
    for (int step = 0; step < steps; ++step) {
      const float middle = (static_cast<float>(step) + 0.5F) / steps;
      depth += 2 * middle * saturate(voxel_at(shapes, at + path * square(middle)).inside / Clouds::soft_edge);
    }
    voxels[voxel] = {shapes[voxel].inside, depth * path_m * layer.extinction_per_m / steps};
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

struct CloudShadowCaster {
  static constexpr bool has_wide_items = true;

  CloudView cloud;
  CloudView fog;
  CameraModel camera;
  GBufferView<float> gbuffer;

  FIRN_KERNEL void operator()(int pixel) const {
    float& visibility = gbuffer.at(Band::sun_visibility, pixel);
    if (!(visibility > 0)) return;
    Vec3 position_m =
        camera.position_m + unit(camera.ray(camera.centre_of(pixel))) * gbuffer.at(Band::distance_m, pixel);
    position_m.z = gbuffer.at(Band::height_m, pixel);
    visibility *= cloud.sunshine_at(position_m) * fog.sunshine_at(position_m);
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
  launch(backend, "light clouds", shapes.size(), CloudLighter{layer, clouds.sun, shapes, clouds.voxels});
  launch(backend, "make wisps", clouds.wisps.size(), WispMaker{layer.seed, clouds.wisps});
  return clouds;
}

void cast_cloud_shadows(const Backend& backend, const Cloudscape& weather, GBuffer& gbuffer) {
  if (weather.cloud.voxels.size() + weather.fog.voxels.size() == 0) return;
  const int pixels = gbuffer.camera.pixels();
  launch(backend, "cast cloud shadows", pixels,
         CloudShadowCaster{
             CloudView(weather.cloud), CloudView(weather.fog), gbuffer.camera, {gbuffer.bands, pixels}});
}

}  // namespace firn::FIRN_TARGET
