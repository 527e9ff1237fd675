#include "cuda/air/march.cuh"
#include "cuda/core/batch.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct ColumnIntegrator {
  Medium medium;
  View<Vec3> columns;

  FIRN_KERNEL void operator()(int item) const {
    constexpr int steps = 48;
    const Globe& globe = medium.globe;
    const Vec2 at = ColumnLattice::node(item);
    const float top_horizon_m = globe.to_horizon_m(air_top_m);
    const float horizon_m = at.y * top_horizon_m;
    const float height_m = smaller(
        air_top_m, square(horizon_m) / (globe.radius_m + sqrtf(square(globe.radius_m) + square(horizon_m))));
    const float length_m = larger(1.0F, mix(air_top_m - height_m, horizon_m + top_horizon_m, at.x));
    const float up = clamped((square(top_horizon_m) * (1 - square(at.y)) - square(length_m)) /
                                 (2 * (globe.radius_m + height_m) * length_m),
                             -1.0F, 1.0F);
    // Densities are summed relative to the ray's lowest point, so that they neither overflow nor vanish.
    const float lowest_m =
        globe.height_along_m(height_m, up, larger(0.0F, -up * (globe.radius_m + height_m)));
    Vec3 sum_m = grey(1e-9F);
    for (int step = 0; step < steps; ++step) {
      const float share = (static_cast<float>(step) + 0.5F) / steps;
      const float there_m = globe.height_along_m(height_m, up, length_m * square(share));
      sum_m = sum_m + Vec3{expf((lowest_m - there_m) / molecular_height_m),
                           expf((lowest_m - there_m) / medium.air.aerosol_height_m), ozone_density(there_m)} *
                          (2 * share * length_m / steps);
    }
    columns[item] = {logf(sum_m.x) + (height_m - lowest_m) / molecular_height_m,
                     logf(sum_m.y) + (height_m - lowest_m) / medium.air.aerosol_height_m, sum_m.z};
  }
};

/// One direction's part of the light at a node, and of the share of uniform light that the air sends back.
struct Bounce {
  Rgb radiance;
  Rgb returned;
};

/// Rays are the nodes of the table of multiple scattering, within directions. The marcher's table holds 1.
struct MultipleRays {
  static constexpr int rings = 12;
  static constexpr int bearings = 3;
  static constexpr int count = MultipleLattice::size * rings * bearings;

  int steps;
  View<Bounce> bounces;

  struct Direction {
    float height_m;
    float up;
    bool to_sky;
    float weight;
  };

  /// Rings crowd to each side of the horizon, where the air is brightest.
  [[nodiscard]] static FIRN_KERNEL Direction direction_of(const Globe& globe, int ray) {
    const float height_m = clamped(square(MultipleLattice::node(ray).y) * air_top_m, 1.0F, 0.99F * air_top_m);
    const float horizon_up = globe.horizon_up(height_m);
    const float side = (static_cast<float>(ray / MultipleLattice::size % rings) + 0.5F) * 2 / rings - 1;
    const float span = side > 0 ? 1 - horizon_up : 1 + horizon_up;
    return {height_m, horizon_up + span * side * fabsf(side), side > 0,
            2 * span * fabsf(side) / (rings * bearings)};
  }

  [[nodiscard]] FIRN_KERNEL AirPath path(const Marcher& marcher, int ray) const {
    const Globe& globe = marcher.medium.globe;
    const Direction to = direction_of(globe, ray);
    const int bearing = ray / (MultipleLattice::size * rings);
    return {
        {to.height_m, to.up, marcher.medium.domain.sun.z + sun_span * (2 * MultipleLattice::node(ray).x - 1),
         bearing_vector(pi * (static_cast<float>(bearing) + 0.5F) / bearings).y},
        to.to_sky ? globe.to_space_m(to.height_m, to.up) : globe.to_ground_m(to.height_m, to.up),
        steps,
        to.to_sky ? 1.0F : 0.0F};
  }

  FIRN_KERNEL void finish(const Marcher& marcher, int ray, const AirPath& path, const Marched& sum) const {
    const Medium& medium = marcher.medium;
    const Direction to = direction_of(medium.globe, ray);
    Rgb radiance = (sum.scatter.molecular + sum.scatter.aerosol) * (to.weight / 4);
    if (!to.to_sky) {
      const float sun_up = marcher.sun_up_along(path.ray, path.length_m, 0);
      radiance = radiance + sum.transmittance * sunlight_at(medium, marcher.columns, 0, sun_up) *
                                (to.weight * medium.air.ground_albedo * larger(0.0F, sun_up));
    }
    bounces[ray] = {radiance, sum.scatter.multiple * to.weight};
  }
};

/// Light after two scatterings is taken as isotropic and locally uniform, so all orders sum to a geometric
/// series: L / (1 − f), f the share of uniform light that the air sends back.
struct BounceSummer {
  View<const Bounce> bounces;
  View<Rgb> multiple;

  FIRN_KERNEL void operator()(int node) const {
    Bounce sum;
    for (int ray = node; ray < MultipleRays::count; ray += MultipleLattice::size)
      sum = {sum.radiance + bounces[ray].radiance, sum.returned + bounces[ray].returned};
    multiple[node] = sum.radiance / (grey(1) - sum.returned);
  }
};

FIRN_KERNEL AirPath path_to_space(const Marcher& marcher, const AirRay& ray, int steps) {
  return {ray, marcher.medium.globe.to_space_m(ray.height_m, ray.up), steps, 1};
}

struct SkyRays {
  static constexpr int count = SkyLattice::size;

  int steps;
  View<Scatter> sky;

  [[nodiscard]] FIRN_KERNEL AirPath path(const Marcher& marcher, int ray) const {
    const AirDomain& domain = marcher.medium.domain;
    const Vec2 at = SkyLattice::node(ray);
    return path_to_space(
        marcher,
        {domain.eye_m, mix(marcher.medium.globe.horizon_up(domain.eye_m), 1.0F, square(at.x)), domain.sun.z,
         2 * at.y - 1},
        steps);
  }

  FIRN_KERNEL void finish(const Marcher&, int ray, const AirPath&, const Marched& sum) const {
    sky[ray] = sum.scatter;
  }
};

struct HazeRays {
  static constexpr int count = HazeLattice::size * haze_bearings;

  int steps;
  View<Scatter> haze;

  [[nodiscard]] FIRN_KERNEL AirPath path(const Marcher& marcher, int ray) const {
    const AirDomain& domain = marcher.medium.domain;
    const Vec2 at = HazeLattice::node(ray);
    const int bearing = ray / HazeLattice::size;
    const float level_m = larger(1.0F, square(at.y) * domain.range_m);
    const float rise_m =
        at.x * domain.highest_m - domain.eye_m - square(level_m) / (2 * marcher.medium.globe.radius_m);
    const float length_m = length(Vec2{level_m, rise_m});
    return {{domain.eye_m, rise_m / length_m, domain.sun.z,
             2 * static_cast<float>(bearing) / (haze_bearings - 1) - 1},
            length_m,
            steps,
            0.4F};
  }

  FIRN_KERNEL void finish(const Marcher&, int ray, const AirPath&, const Marched& sum) const {
    haze[ray] = {sum.scatter.molecular / sum.opacity, sum.scatter.aerosol / sum.opacity,
                 sum.scatter.multiple / sum.opacity};
  }
};

/// Rays are the nodes of the skylight's table, within directions.
struct SkylightRays {
  static constexpr int rings = 8;
  static constexpr int bearings = 8;
  static constexpr int count = SkylightLattice::size * rings * bearings;

  int steps;
  View<Rgb> parts;  ///< for each ray, the three terms of a Skylight

  /// The sine and cosine of a ray's elevation.
  [[nodiscard]] static FIRN_KERNEL Vec2 rise_at(int ray) {
    return bearing_vector(pi / 2 * (static_cast<float>(ray / SkylightLattice::size % rings) + 0.5F) / rings);
  }
  [[nodiscard]] static FIRN_KERNEL float sunward_at(int ray) {
    const int bearing = ray / (SkylightLattice::size * rings);
    return bearing_vector(pi * (static_cast<float>(bearing) + 0.5F) / bearings).y;
  }

  [[nodiscard]] FIRN_KERNEL AirPath path(const Marcher& marcher, int ray) const {
    const Medium& medium = marcher.medium;
    const Vec2 at = SkylightLattice::node(ray);
    return path_to_space(marcher,
                         {at.y * medium.domain.highest_m, rise_at(ray).x,
                          medium.domain.sun.z + medium.ground_sun_span() * (2 * at.x - 1), sunward_at(ray)},
                         steps);
  }

  FIRN_KERNEL void finish(const Marcher& marcher, int ray, const AirPath& path, const Marched& sum) const {
    const Vec2 rise = rise_at(ray);
    const Rgb light = (marcher.medium.once(sum.scatter, path.ray.sun_cosine) + sum.scatter.multiple) *
                      (pi * rise.y / (rings * bearings));
    parts[3 * ray] = light * rise.x;
    parts[3 * ray + 1] = light * (2 / pi * rise.y);
    parts[3 * ray + 2] = light * (rise.y * sunward_at(ray) / 2);
  }
};

/// Items are the three terms of each node.
struct SkylightSummer {
  View<const Rgb> parts;
  View<Skylight> skylight;

  FIRN_KERNEL void operator()(int item) const {
    Rgb sum;
    for (int part = item; part < 3 * SkylightRays::count; part += 3 * SkylightLattice::size)
      sum = sum + parts[part];
    Skylight& node = skylight[item / 3];
    (item % 3 == 0 ? node.level : item % 3 == 1 ? node.upright : node.sunward) = sum;
  }
};

struct AirSampler {
  Air air;
  View<const Sightline> lines;
  View<AirSample> samples;

  FIRN_KERNEL void operator()(int item) const { samples[item] = air.along(lines[item]); }
};

}  // namespace

Daylight tabulate_air(const Backend& backend, const AirModel& air, const AirDomain& domain) {
  Daylight light{air,
                 extinction_of(air),
                 domain,
                 {backend, ColumnLattice::size},
                 {backend, MultipleLattice::size},
                 {backend, SkyLattice::size},
                 {backend, HazeLattice::size * haze_bearings},
                 {backend, SkylightLattice::size}};
  const Medium medium(light);
  launch(backend, "air columns", light.columns.size(), ColumnIntegrator{medium, light.columns});
  const Buffer<Rgb> uniform_light = filled(backend, MultipleLattice::size, grey(1));
  Buffer<Bounce> bounces(backend, MultipleRays::count);
  march_rays(backend, "multiple scattering", {medium, light.columns, uniform_light},
             MultipleRays{16, bounces});
  launch(backend, "sum bounces", light.multiple.size(), BounceSummer{bounces, light.multiple});

  const Marcher marcher{medium, light.columns, light.multiple};
  const int care = domain.sun.z < 0.03F ? 3 : 1;  // the edge of the earth's shadow needs shorter steps
  march_rays(backend, "sky", marcher, SkyRays{48 * care, light.sky});
  march_rays(backend, "haze", marcher, HazeRays{20 * care, light.haze});
  Buffer<Rgb> parts(backend, 3 * SkylightRays::count);
  march_rays(backend, "skylight", marcher, SkylightRays{20, parts});
  launch(backend, "sum skylight", 3 * light.skylight.size(), SkylightSummer{parts, light.skylight});
  return light;
}

Buffer<AirSample> sample_air(const Backend& backend, const std::vector<Daylight>& lights,
                             const Buffer<Sightline>& lines) {
  const Buffer<AirSample> samples(backend, lights.size() * lines.size());
  Batch<AirSampler> samplers("sample air");
  for (int first = 0; const Daylight& light : lights) {
    Buffer<AirSample> own = samples.slice(first, lines.size());
    samplers.add(lines.size(), {Air(light), lines, own});
    first += lines.size();
  }
  Upload upload(backend);
  run_in_turn(backend, upload, samplers);
  return samples;
}

}  // namespace firn::FIRN_TARGET
