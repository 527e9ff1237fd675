FIRN_KERNEL Real sun_up_along(const Medium& medium, const AirRayOf<Real>& ray, Real along_m, Real there_m) {
  return ((medium.radius_m + ray.height_m) * ray.sun_up + along_m * ray.sun_cosine) /
         (medium.radius_m + there_m);
}

FIRN_KERNEL Real distance_after_m(const AirPathOf<Real>& path, int steps_done, int steps) {
  const float share = static_cast<float>(steps_done) / static_cast<float>(steps);
  return path.length_m * mix(Real(share), Real(share * share), path.widening);
}

/// Over steps `begin` to `end` of a path's `steps`. Each takes its middle's light.
FIRN_LARGE MarchedOf<Real3> march(const Marcher& marcher, const AirPathOf<Real>& path, int steps, int begin,
                                  int end) {
  constexpr float darkest = 1e-6F;
  const Medium& medium = marcher.medium;
  MarchedOf<Real3> sum{};
  Real done_m = distance_after_m(path, begin, steps);
  for (int step = begin + 1; step <= end && any(sum.transmittance.x > 0); ++step) {
    const Real step_m = distance_after_m(path, step, steps) - done_m;
    const Real there_m = height_along_m(medium, path.ray.height_m, path.ray.up, done_m + step_m * 0.5F);
    const Real sun_up = sun_up_along(medium, path.ray, done_m + step_m * 0.5F, there_m);
    done_m = done_m + step_m;
    const Real3 molecular = medium.extinction.molecular_per_m * exp_of(there_m * (-1 / molecular_height_m));
    const Real3 aerosol = medium.extinction.aerosol_per_m *
                          exp_of(-clamped(there_m * medium.per_aerosol_height, -10.0F, 40.0F));
    const Real3 total = molecular + aerosol + ozone_in(ozone_density(there_m));
    const Real3 stopped =
        sum.transmittance *
        Real3{opacity_of(total.x * step_m), opacity_of(total.y * step_m), opacity_of(total.z * step_m)};
    const Real3 per_extinction = stopped / total;
    const Real3 by_molecules = per_extinction * molecular;
    const Real3 by_aerosol = per_extinction * aerosol * aerosol_albedo;
    const Real3 sunlight = sunlight_at(medium, marcher.columns, there_m, sun_up);
    const auto diffuse = interpolate<MultipleLattice, Real3>(
        marcher.multiple, {0.5F + (sun_up - medium.domain.sun.z) * (0.5F / sun_span),
                           root_of(larger(0.0F, there_m) * (1 / air_top_m))});
    const Real3 left = sum.transmittance - stopped;
    sum = {{sum.scatter.molecular + by_molecules * sunlight, sum.scatter.aerosol + by_aerosol * sunlight,
            sum.scatter.multiple + (by_molecules + by_aerosol) * diffuse},
           pick(left.x < darkest, Real3(), left),
           sum.opacity + stopped};
  }
  return sum;
}

template <class Rays>
FIRN_KERNEL void run_lanes(const RayMarcher<Rays>& job, Items rays) {
  const auto paths =
      each_lane<AirPathOf<Real>>(rays, [&](int ray) { return job.rays.path(job.marcher, ray); });
  struct Ended {
    AirPathOf<Real> path;
    MarchedOf<Real3> sum;
  };
  struct OneEnded {
    AirPath path;
    Marched sum;
  };
  const Ended ended{paths, march(job.marcher, paths, job.rays.steps, 0, job.rays.steps)};
  for_each_lane<OneEnded>(rays, ended, [&](int ray, const OneEnded& one) {
    job.rays.finish(job.marcher, ray, one.path, one.sum);
  });
}

FIRN_KERNEL void run_lanes(const ColumnIntegrator& job, Items nodes) {
  const auto steps = static_cast<float>(job.steps);
  const Medium& medium = job.medium;
  const float radius_m = medium.radius_m;
  const auto at = each_lane<Real2>(nodes, [](int node) { return ColumnLattice::node(node); });
  const Real horizon_m = at.y * medium.top_horizon_m;
  const Real height_m =
      smaller(air_top_m, square(horizon_m) / (radius_m + root_of(radius_m * radius_m + square(horizon_m))));
  const Real length_m = larger(1.0F, mix(air_top_m - height_m, horizon_m + medium.top_horizon_m, at.x));
  const Real up = clamped((square(medium.top_horizon_m) * (1 - square(at.y)) - square(length_m)) /
                              (2 * (radius_m + height_m) * length_m),
                          -1.0F, 1.0F);
  // Densities are summed relative to the ray's lowest point, so that they neither overflow nor vanish.
  const Real lowest_m = height_along_m(medium, height_m, up, larger(0.0F, -up * (radius_m + height_m)));
  Real3 sum_m = grey(1e-9F);
  for (int step = 0; step < job.steps; ++step) {
    const float share = (static_cast<float>(step) + 0.5F) / steps;
    const Real there_m = height_along_m(medium, height_m, up, length_m * (share * share));
    sum_m = sum_m + Real3{exp_of((lowest_m - there_m) * (1 / molecular_height_m)),
                          exp_of((lowest_m - there_m) * medium.per_aerosol_height), ozone_density(there_m)} *
                        (length_m * (2 * share / steps));
  }
  store_lanes(Real3{log_of(sum_m.x) + (height_m - lowest_m) * (1 / molecular_height_m),
                    log_of(sum_m.y) + (height_m - lowest_m) * medium.per_aerosol_height, sum_m.z},
              job.columns, nodes.first);
}
