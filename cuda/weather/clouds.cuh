// Reading a layer of cloud from inside kernels.
#pragma once

#include "cuda/core/kernel.cuh"
#include "cuda/weather/weather.hpp"

namespace firn::FIRN_TARGET {

FIRN_KERNEL CloudVoxel mix_voxels(CloudVoxel from, CloudVoxel to, float share) {
  return {mix(from.inside, to.inside, share), mix(from.sun_depth, to.sun_depth, share)};
}

/// Two neighbours on an axis that repeats after `count`.
struct Wrapped {
  int low;
  int high;
  float share;

  FIRN_KERNEL Wrapped(float periods, int count) {
    const float place = (periods - floorf(periods)) * static_cast<float>(count);
    low = smaller(static_cast<int>(place), count - 1);
    high = low + 1 == count ? 0 : low + 1;
    share = place - static_cast<float>(low);
  }
};

/// `at` is in periods across, and from 0 at the base to 1 at the top.
template <class Voxels>
FIRN_KERNEL CloudVoxel voxel_at(const Voxels& voxels, Vec3 at) {
  const Wrapped x(at.x, Clouds::side);
  const Wrapped y(at.y, Clouds::side);
  const float height = saturate(at.z) * (Clouds::levels - 1);
  const int level = smaller(static_cast<int>(height), Clouds::levels - 2);
  const auto pillar = [&](int column, int row) {
    const int index = (row * Clouds::side + column) * Clouds::levels + level;
    return mix_voxels(voxels[index], voxels[index + 1], height - static_cast<float>(level));
  };
  return mix_voxels(mix_voxels(pillar(x.low, y.low), pillar(x.high, y.low), x.share),
                    mix_voxels(pillar(x.low, y.high), pillar(x.high, y.high), x.share), y.share);
}

struct CloudView {
  CloudLayer layer;
  Vec3 sun;
  View<const CloudVoxel> voxels;
  View<const float> wisps;
  float per_period = 1 / layer.period_m();
  float per_depth = 1 / larger(1.0F, layer.depth_m());

  explicit CloudView(const Clouds& clouds)
      : layer(clouds.layer), sun(clouds.sun), voxels(clouds.voxels), wisps(clouds.wisps) {}

  [[nodiscard]] FIRN_KERNEL bool exists() const { return voxels.size() > 0; }

  /// Two slow shears keep the periods from lining up.
  [[nodiscard]] FIRN_KERNEL Vec3 place_of(Vec3 position_m) const {
    const auto wave = [](float turns) { return smoothstep(0, 0.5F, fabsf(turns - floorf(turns) - 0.5F)); };
    Vec2 at = (horizontal(position_m) - layer.drift_m) * per_period;
    at.x += 0.5F * wave(at.y * 0.29F);
    at.y += 0.5F * wave(at.x * 0.23F);
    return {at.x, at.y, (position_m.z - layer.base_m) * per_depth};
  }

  [[nodiscard]] FIRN_KERNEL float wisp_at(Vec3 position_m, float repeats) const {
    const float scale = repeats * per_period;
    const Wrapped x((position_m.x - layer.drift_m.x) * scale, Clouds::wisp_side);
    const Wrapped y((position_m.y - layer.drift_m.y) * scale, Clouds::wisp_side);
    const Wrapped z(position_m.z * scale, Clouds::wisp_side);
    const auto pillar = [&](int column, int row) {
      const int index = (row * Clouds::wisp_side + column) * Clouds::wisp_side;
      return mix(wisps[index + z.low], wisps[index + z.high], z.share);
    };
    return mix(mix(pillar(x.low, y.low), pillar(x.high, y.low), x.share),
               mix(pillar(x.low, y.high), pillar(x.high, y.high), x.share), y.share);
  }

  /// Wisps fade out as a pixel grows to their size.
  [[nodiscard]] FIRN_KERNEL CloudVoxel at(Vec3 position_m, float footprint_m) const {
    constexpr float fraying = 0.13F;
    CloudVoxel voxel = voxel_at(voxels, place_of(position_m));
    voxel.sun_depth += larger(0.0F, layer.base_m - position_m.z) * layer.extinction_per_m / sun.z;
    const float weight = (layer.is_fog ? 0.4F : 1) * fraying * saturate(2 - 150 * footprint_m * per_period);
    if (fabsf(voxel.inside) > 1.5F * fraying + Clouds::soft_edge || weight == 0) return voxel;
    const float finer = saturate(2 - 450 * footprint_m * per_period);
    const float wisp =
        wisp_at(position_m, 9.3F) + (finer > 0 ? 0.45F * finer * wisp_at(position_m, 31.7F) : 0);
    return {voxel.inside + weight * wisp,
            larger(0.0F, voxel.sun_depth - (12 + 3 * voxel.sun_depth) * weight * wisp)};
  }

  /// The share of the sun that reaches a point. What the cloud scatters forward counts with the beam.
  [[nodiscard]] FIRN_KERNEL float sunshine_at(Vec3 position_m) const {
    if (!exists() || position_m.z >= layer.top_m) return 1;
    const float below_m = larger(0.0F, layer.base_m - position_m.z) / sun.z;
    const float depth = voxel_at(voxels, place_of(position_m + sun * below_m)).sun_depth +
                        (layer.is_fog ? below_m * layer.extinction_per_m : 0);
    return mix(exp_of(-0.6F * depth), 1 / (1 + 0.03F * depth), 0.14F);
  }
};

}  // namespace firn::FIRN_TARGET
