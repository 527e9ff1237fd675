// From the veils of a small picture to the pixels of a large one.

/// A `Veil`.
struct LaneVeil {
  Real3 glow;
  Real transmittance = 1;
};

FIRN_KERNEL LaneVeil veil_at(const VeilReader& reader, Items pixels) {
  const Real2 middle_px = places_in_rows(pixels, reader.camera.width) + Vec2{0.5F, 0.5F};
  const Real2 at_px =
      (middle_px - reader.camera.centre_px) * reader.scale + reader.centre_px - Vec2{0.5F, 0.5F};
  const Real2 corner{floor_of(at_px.x), floor_of(at_px.y)};
  const Real own_m = smaller(farthest_cloud_m, load_lanes<Real>(reader.distance_m, pixels.first));
  LaneVeil sum{{}, 0};
  Real weights = 0;
  FIRN_UNROLL
  for (int tap = 0; tap < 4; ++tap) {
    const float right = tap % 2 == 1 ? 1 : 0;
    const float down = tap / 2 == 1 ? 1 : 0;
    const Lookup other{whole_of(clamped(corner.y + down, 0.0F, static_cast<float>(reader.height - 1))) *
                           reader.width +
                       whole_of(clamped(corner.x + right, 0.0F, static_cast<float>(reader.width - 1)))};
    const Real other_m = smaller(farthest_cloud_m, other.read<Real>(reader.veiled_m));
    const Real nearness =
        (1 - size_of(corner.x + right - at_px.x)) * (1 - size_of(corner.y + down - at_px.y));
    const Real weight = (0.001F + nearness) / (square(0.03F * own_m) + square(other_m - own_m) + 1);
    const auto veil = other.read<LaneVeil>(reader.veils);
    sum = {sum.glow + veil.glow * weight, sum.transmittance + veil.transmittance * weight};
    weights = weights + weight;
  }
  return {sum.glow * (1 / weights), sum.transmittance / weights};
}

/// A shadow in the haze takes at most three quarters of a pixel's light.
FIRN_KERNEL Real3 veiled(Real3 radiance, const LaneVeil& veil) {
  const Real3 kept = radiance * veil.transmittance;
  const Real3 sum = kept + veil.glow;
  return {larger(kept.x / 4, sum.x), larger(kept.y / 4, sum.y), larger(kept.z / 4, sum.z)};
}

FIRN_KERNEL void run_lanes(const VeilDrawer& job, Items pixels) {
  store_lanes(veiled(load_lanes<Real3>(job.radiance, pixels.first), veil_at(job.reader, pixels)),
              job.radiance, pixels.first);
}
