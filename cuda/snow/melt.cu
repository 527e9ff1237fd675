#include "cuda/core/kernel.cuh"
#include "cuda/snow/snow.hpp"

namespace firn::FIRN_TARGET {
namespace {

struct Melter {
  View<const float> height_m;
  View<const float> winter_m;
  View<const float> insolation;
  View<const CoverShares> ground;
  MeltModel model;
  float melt_at_snowline_m;
  View<float> depth_m;
  View<float> cover;
  View<float> firn;
  View<float> bare_ice;
  View<float> visible;

  FIRN_KERNEL void operator()(int cell) const {
    constexpr float least_factor = 0.05F;
    const float warmth =
        larger(least_factor, 1 + model.gradient_per_km * (model.snowline_m - height_m[cell]) / 1000);
    const float sunshine = powf(larger(least_factor, insolation[cell]), model.insolation_power);
    const float melt_m = melt_at_snowline_m * warmth * mix(sunshine, 1.0F, model.warm_air_share);
    const CoverShares shares = ground[cell];
    const float left_m = larger(0.0F, winter_m[cell] - melt_m) * (1 - shares.water);
    const float covered = saturate(left_m / model.full_cover_depth_m);
    depth_m[cell] = left_m;
    cover[cell] = covered;
    firn[cell] = shares.ice * covered;
    bare_ice[cell] = shares.ice * (1 - covered);
    visible[cell] = covered * (1 - shares.tree);
  }
};

}  // namespace

SnowPack apply_melt(const Backend& backend, const Terrain& terrain, const PreparedSnow& prepared,
                    const Buffer<CoverShares>& cover, const SnowModel& model, const MeltModel& melt) {
  const auto field = [&] { return Buffer<float>(backend, cover.size()); };
  SnowPack pack{field(), field(), field(), field(), field()};
  launch(backend, "melt", cover.size(),
         Melter{terrain.height_m, prepared.winter.depth_m, prepared.exposure.insolation, cover, melt,
                model.accumulation_m(melt.snowline_m), pack.depth_m, pack.cover, pack.firn, pack.bare_ice,
                pack.visible});
  return pack;
}

}  // namespace firn::FIRN_TARGET
