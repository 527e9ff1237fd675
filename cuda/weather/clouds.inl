// A layer of cloud at any place, the sun's depth in it, and its shadow on the ground.

/// A `CloudVoxel`.
struct LaneVoxel {
  Real inside;
  Real sun_depth;
};

FIRN_KERNEL LaneVoxel mix_voxels(LaneVoxel from, LaneVoxel to, Real share) {
  return {mix(from.inside, to.inside, share), mix(from.sun_depth, to.sun_depth, share)};
}

/// Two neighbours on an axis that repeats after `count`.
struct Wrapped {
  Whole low;
  Whole high;
  Real share;
};

FIRN_KERNEL Wrapped wrapped(Real periods, int count) {
  const auto last = static_cast<float>(count - 1);
  const Real place = (periods - floor_of(periods)) * static_cast<float>(count);
  const Real low = clamped(floor_of(place), 0.0F, last);
  return {whole_of(low), whole_of(pick(low == last, Real(0.0F), low + 1)), place - low};
}

/// In periods across, and from 0 at the base to 1 at the top.
FIRN_KERNEL Real3 place_of_voxel(Items voxels) {
  const Real2 level_and_pillar = places_in_rows(voxels, Clouds::levels);
  const Real row = floor_of(level_and_pillar.y / Clouds::side);
  return {(level_and_pillar.y - row * Clouds::side) * (1.0F / Clouds::side), row * (1.0F / Clouds::side),
          level_and_pillar.x / (Clouds::levels - 1)};
}

FIRN_KERNEL LaneVoxel voxel_at(const View<const CloudVoxel>& voxels, Real3 at) {
  const Wrapped x = wrapped(at.x, Clouds::side);
  const Wrapped y = wrapped(at.y, Clouds::side);
  const Real height = saturate(at.z) * (Clouds::levels - 1);
  const Whole level = smaller(whole_of(height), Whole(Clouds::levels - 2));
  const auto pillar = [&](Whole column, Whole row) {
    const Lookup lower{(row * Clouds::side + column) * Clouds::levels + level};
    return mix_voxels(lower.read<LaneVoxel>(voxels), lower.read<LaneVoxel>(voxels, 1),
                      height - real_of(level));
  };
  return mix_voxels(mix_voxels(pillar(x.low, y.low), pillar(x.high, y.low), x.share),
                    mix_voxels(pillar(x.low, y.high), pillar(x.high, y.high), x.share), y.share);
}

/// Two slow shears keep the periods from lining up.
FIRN_KERNEL Real3 place_in(const CloudView& clouds, Real3 position_m) {
  const auto wave = [](Real turns) { return smoothstep(0, 0.5F, size_of(turns - floor_of(turns) - 0.5F)); };
  const Real2 at = (horizontal(position_m) - clouds.layer.drift_m) * clouds.per_period;
  const Real x = at.x + 0.5F * wave(at.y * 0.29F);
  return {x, at.y + 0.5F * wave(x * 0.23F), (position_m.z - clouds.layer.base_m) * clouds.per_depth};
}

FIRN_KERNEL Real wisp_at(const CloudView& clouds, Real3 position_m, float repeats) {
  constexpr int side = Clouds::wisp_side;
  const float scale = repeats * clouds.per_period;
  const Wrapped x = wrapped((position_m.x - clouds.layer.drift_m.x) * scale, side);
  const Wrapped y = wrapped((position_m.y - clouds.layer.drift_m.y) * scale, side);
  const Wrapped z = wrapped(position_m.z * scale, side);
  const Truth wraps = real_of(z.high) == 0;
  const auto pillar = [&](Whole column, Whole row) {
    const Whole foot = (row * side + column) * side;
    Real2 pair = Lookup{foot + smaller(z.low, Whole(side - 2))}.read_pair(clouds.wisps);
    if (any(wraps)) pair = pick(wraps, Real2{pair.y, Lookup{foot}.read_pair(clouds.wisps).x}, pair);
    return mix(pair.x, pair.y, z.share);
  };
  return mix(mix(pillar(x.low, y.low), pillar(x.high, y.low), x.share),
             mix(pillar(x.low, y.high), pillar(x.high, y.high), x.share), y.share);
}

/// Wisps fade out as a pixel grows to their size. Lanes that are not `wanted` go without them.
FIRN_LARGE LaneVoxel cloud_at(const CloudView& clouds, const Real3& position_m, Real footprint_m,
                              Truth wanted) {
  constexpr float fraying = 0.13F;
  const CloudLayer& layer = clouds.layer;
  LaneVoxel voxel = voxel_at(clouds.voxels, place_in(clouds, position_m));
  voxel.sun_depth =
      voxel.sun_depth + larger(0.0F, layer.base_m - position_m.z) * (layer.extinction_per_m / clouds.sun.z);
  const Real weight =
      (layer.is_fog ? 0.4F : 1) * fraying * saturate(2 - 150 * footprint_m * clouds.per_period);
  const Truth frays = wanted && size_of(voxel.inside) <= 1.5F * fraying + Clouds::soft_edge && weight > 0;
  if (!any(frays)) return voxel;
  const Real finer = saturate(2 - 450 * footprint_m * clouds.per_period);
  Real wisp = wisp_at(clouds, position_m, 9.3F);
  if (any(frays && finer > 0)) wisp = wisp + 0.45F * finer * wisp_at(clouds, position_m, 31.7F);
  return {pick(frays, voxel.inside + weight * wisp, voxel.inside),
          pick(frays, larger(0.0F, voxel.sun_depth - (12 + 3 * voxel.sun_depth) * weight * wisp),
               voxel.sun_depth)};
}

/// The share of the sun that reaches a point. What the cloud scatters forward counts with the beam.
FIRN_LARGE Real sunshine_under(const CloudView& clouds, const Real3& position_m) {
  const CloudLayer& layer = clouds.layer;
  const Truth is_under = position_m.z < layer.top_m;
  if (!clouds.exists() || !any(is_under)) return 1;
  const Real below_m = larger(0.0F, layer.base_m - position_m.z) / clouds.sun.z;
  const Real depth = voxel_at(clouds.voxels, place_in(clouds, position_m + clouds.sun * below_m)).sun_depth +
                     below_m * (layer.is_fog ? layer.extinction_per_m : 0);
  return pick(is_under, mix(exp_of(-0.6F * depth), 1 / (1 + 0.03F * depth), Real(0.14F)), Real(1.0F));
}

/// Steps start short, and grow.
FIRN_KERNEL void run_lanes(const CloudLighter& job, Items voxels) {
  constexpr int steps = 12;
  const CloudLayer& layer = job.layer;
  const Real3 at = place_of_voxel(voxels);
  const Real path_m = smaller((1 - at.z) * layer.depth_m() / job.sun.z, layer.period_m() / 3);
  const Real3 path =
      Real3{job.sun.x / layer.period_m(), job.sun.y / layer.period_m(), job.sun.z / layer.depth_m()} * path_m;
  Real depth = 0;
  for (int step = 0; step < steps; ++step) {
    const float middle = (static_cast<float>(step) + 0.5F) / steps;
    depth =
        depth +
        2 * middle * saturate(voxel_at(job.shapes, at + path * (middle * middle)).inside / Clouds::soft_edge);
  }
  for_each_lane<float>(
      voxels, depth * path_m * layer.extinction_per_m / steps,
      [&](int voxel, float sun_depth) { job.voxels[voxel] = {job.shapes[voxel].inside, sun_depth}; });
}

FIRN_KERNEL void run_lanes(const CloudShadowCaster& job, Items pixels) {
  const auto band_of = [&](Band band) {
    return load_lanes<Real>(job.gbuffer.bands, job.gbuffer.index(band, pixels.first));
  };
  const Real visibility = band_of(Band::sun_visibility);
  const Truth is_lit = visibility > 0;
  if (!any(is_lit)) return;
  Real3 position_m =
      job.camera.position_m + unit(rays_through(job.camera, pixels)) * band_of(Band::distance_m);
  position_m.z = band_of(Band::height_m);
  const Real sunshine = sunshine_under(job.cloud, position_m) * sunshine_under(job.fog, position_m);
  store_lanes(pick(is_lit, visibility * sunshine, visibility), job.gbuffer.bands,
              job.gbuffer.index(Band::sun_visibility, pixels.first));
}
