// A ray's way through cloud, fog and shadowed haze.

/// A ray over the round earth.
struct CurvedRay {
  Real3 eye_m;
  Real3 direction;
  Real bend;  ///< it gains this × distance² in height
};

FIRN_KERNEL Real3 point_along(const CurvedRay& ray, Real along_m) {
  return ray.eye_m + ray.direction * along_m + Real3{0, 0, ray.bend * square(along_m)};
}

/// The distances between which a ray lies below a height. They are equal if it never does.
FIRN_KERNEL Real2 stretch_below(const CurvedRay& ray, Real height_m) {
  const Real above_m = ray.eye_m.z - height_m;
  const Real root2 = square(ray.direction.z) - 4 * ray.bend * above_m;
  const Real half = -(ray.direction.z + with_sign_of(root_of(larger(0.0F, root2)), ray.direction.z)) / 2;
  return pick(root2 > 0,
              Real2{smaller(half / ray.bend, above_m / half), larger(half / ray.bend, above_m / half)},
              Real2{});
}

/// Sums along a ray, each weighted by what the eye gets from there.
struct CloudSums {
  Real transmittance = 1;
  Real distance_m = 0;
  Real beam = 0;       ///< of sunlight that is scattered only a few times
  Real scattered = 0;  ///< of that which has diffused through the cloud
  Real openness = 0;   ///< to the sky
};

/// The distance inside is taken as straight between samples, so that steps leave no bands.
FIRN_KERNEL Real density_between(Real before, Real after) {
  const auto filled = [](Real inside) {
    const Real edge = saturate(inside / Clouds::soft_edge);
    return Clouds::soft_edge * square(edge) / 2 + larger(0.0F, inside - Clouds::soft_edge);
  };
  return pick(size_of(after - before) > 1e-3F, (filled(after) - filled(before)) / (after - before),
              saturate(before / Clouds::soft_edge));
}

FIRN_KERNEL void march_through(const CloudView& clouds, const CurvedRay& ray, float rad_per_px, Real from_m,
                               Real to_m, CloudSums& sums) {
  constexpr int most_steps = 160;
  const CloudLayer& layer = clouds.layer;
  const auto goes_on = [&] { return from_m < to_m && sums.transmittance > 0.01F; };
  if (!any(goes_on())) return;
  LaneVoxel before = cloud_at(clouds, point_along(ray, from_m), from_m * rad_per_px, goes_on());
  for (int step = 0; step < most_steps && any(goes_on()); ++step) {
    const Truth moves = goes_on();
    const Real room = pick(layer.is_fog && before.inside > 0, Real(0.3F), smaller(-before.inside, 0.4F));
    const Real step_m =
        smaller(to_m - from_m, larger(layer.depth_m() * larger(0.035F, room), from_m * 0.005F) *
                                   (1 + static_cast<float>(step * step) / (48 * 48)));
    const Real3 position_m = point_along(ray, from_m + step_m);
    const LaneVoxel after = cloud_at(clouds, position_m, (from_m + step_m) * rad_per_px, moves);
    if (const Truth meets = moves && larger(before.inside, after.inside) > 0; any(meets)) {
      const Real depth = density_between(before.inside, after.inside) * step_m * layer.extinction_per_m;
      const Real share = sums.transmittance * opacity_of(depth);
      // The light comes from about one optical depth past the surface.
      const Real entry = pick(before.inside < 0, before.inside / (before.inside - after.inside), Real(0.0F));
      const Real place = mix(entry, Real(1.0F), 1 / (2 + depth));
      const Real sun_depth = larger(0.0F, mix(before.sun_depth, after.sun_depth, place));
      const auto gained = [&](Real value) { return pick(meets, share * value, Real(0.0F)); };
      sums = {sums.transmittance - gained(1), sums.distance_m + gained(from_m + place * step_m),
              sums.beam + gained(exp_of(-0.45F * sun_depth)),
              sums.scattered + gained(1 / (1 + 0.11F * sun_depth)),
              sums.openness + gained(saturate((position_m.z - layer.base_m) * clouds.per_depth))};
    }
    before = after;
    from_m = pick(moves, from_m + step_m, from_m);
  }
}

FIRN_KERNEL Real sunshine_past(const Ground& shadow_tops, Real3 position_m) {
  const Real above_m =
      position_m.z - read_or_unknown(shadow_tops.grid, shadow_tops.height_m, horizontal(position_m));
  return pick(is_known(above_m), smoothstep(-120, 60, above_m), Real(1.0F));
}

struct MetLayer {
  LaneVeil veil;
  Real distance_m = 0;
};

FIRN_LARGE MetLayer meet_layer(const VeilTracer& job, const CloudView& clouds, const CurvedRay& ray,
                               Real end_m) {
  if (!clouds.exists()) return {};
  const Real2 in_layer_m = stretch_below(ray, clouds.layer.top_m);
  const Real2 under_m = clouds.layer.is_fog ? Real2{} : stretch_below(ray, clouds.layer.base_m);
  const Real first_m = larger(0.0F, in_layer_m.x);
  const Real last_m = smaller(end_m, in_layer_m.y);
  CloudSums sums;
  for (int part = 0; part < 2; ++part)
    march_through(clouds, ray, job.model.camera.rad_per_px, part == 0 ? first_m : larger(first_m, under_m.y),
                  part == 0 ? smaller(last_m, under_m.x) : last_m, sums);
  const Real opacity = 1 - sums.transmittance;
  const Truth is_met = opacity > 1e-4F;
  if (!any(is_met)) return {};
  const Real away_m = pick(is_met, larger(1.0F, sums.distance_m / opacity), Real(1.0F));
  const Real3 position_m = point_along(ray, away_m);
  const LaneAirSample air =
      clouded(job.model, ground_sample(job.model.air, {ray.direction, away_m, position_m.z}));
  // Droplets scatter mostly forward, so cloud has a silver lining against the sun.
  const Real spread = 1.36F - 1.2F * dot(ray.direction, clouds.sun);
  const Real phase = 0.24F + 0.045F / (spread * root_of(spread));
  const Real sunshine = sunshine_past(job.shadow_tops, position_m) *
                        (clouds.layer.is_fog ? sunshine_under(job.cloud, position_m) : Real(1.0F));
  const Real3 colour =
      air.sunlight * (sunshine * (phase * sums.beam + (0.1F + 0.5F * clouds.sun.z) * sums.scattered)) +
      air.skylight * (0.6F * opacity + 0.5F * sums.openness);
  const Real solid = smaller(1.0F, opacity / 0.99F);
  return {{pick(is_met, (colour * air.transmittance * (1 / opacity) + air.glow) * solid, Real3{}),
           pick(is_met, 1 - solid, Real(1.0F))},
          pick(is_met, away_m, Real(0.0F))};
}

/// The sunlight that the clear air would scatter once before `end_m`, but for the shadows in it.
FIRN_KERNEL Real3 shadowed_glow(const VeilTracer& job, const CurvedRay& ray, Real end_m) {
  constexpr int samples = 20;
  const Medium& medium = job.model.air.medium;
  const Real ceiling_m = larger(medium.domain.highest_m, job.cloud.exists() ? job.cloud.layer.top_m : 0.0F);
  end_m = larger(1.0F, smaller(smaller(end_m, medium.domain.range_m), stretch_below(ray, ceiling_m).y));
  if (!any(end_m > 1)) return {};
  Real weights = 0;
  Real shadowed = 0;
  Real depth = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const float middle = (static_cast<float>(sample) + 0.5F) / samples;
    const Real3 position_m = point_along(ray, end_m * (middle * middle));
    const Real own = end_m * (2 * middle / samples) *
                     (medium.extinction.aerosol_per_m.y * exp_of(-position_m.z * medium.per_aerosol_height) +
                      medium.extinction.molecular_per_m.y * exp_of(-position_m.z * (1 / molecular_height_m)));
    const Real weight = own / (1 + depth * (1 + depth));
    depth = depth + own;
    weights = weights + weight;
    shadowed = shadowed + weight * (1 - sunshine_past(job.shadow_tops, position_m) *
                                            sunshine_under(job.cloud, position_m));
  }
  const Truth has_shadow = end_m > 1 && shadowed > 0;
  if (!any(has_shadow)) return {};
  const Real3 single = veil_before(job.model.air, {ray.direction, end_m, point_along(ray, end_m).z}).single;
  return pick(has_shadow, single * (shadowed / weights * (1 - medium.air.overcast)), Real3{});
}

FIRN_KERNEL void run_lanes(const VeilTracer& job, Items pixels) {
  const ShadingModel& model = job.model;
  const Real3 direction = unit(rays_through(model.camera, pixels));
  const CurvedRay ray{
      model.camera.position_m, direction,
      larger(1e-12F, drop_per_m2(model.air.medium.domain.refraction) * (1 - square(direction.z)))};
  const Real end_m = smaller(farthest_cloud_m, load_lanes<Real>(job.distance_m, pixels.first));
  const MetLayer high = meet_layer(job, job.cloud, ray, end_m);
  const MetLayer low = meet_layer(job, job.fog, ray, end_m);
  const Truth fog_is_first = low.distance_m < high.distance_m;
  const Real before_high = pick(fog_is_first, low.veil.transmittance, Real(1.0F));
  const Real before_low = pick(fog_is_first, Real(1.0F), high.veil.transmittance);
  const Real through = high.veil.transmittance * low.veil.transmittance;
  const Real high_share = (1 - high.veil.transmittance) * before_high;
  // The haze is followed as far as the eye sees on average.
  const Real seen_m =
      through * end_m + high_share * high.distance_m + (1 - through - high_share) * low.distance_m;
  const Real3 glow = high.veil.glow * before_high + low.veil.glow * before_low;
  for_each_lane<Veil>(
      pixels, LaneVeil{(glow - shadowed_glow(job, ray, seen_m)) * gain_towards(model, direction), through},
      [&](int pixel, const Veil& veil) { job.veils[pixel] = veil; });
}
