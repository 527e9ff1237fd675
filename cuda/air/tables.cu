#include "cuda/air/tables.cuh"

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

struct Ray {
  float height_m;
  float up;
  float sun_up;
  float sun_cosine;  ///< of the angle between the ray and the sun

  /// `sunward` is the cosine of its bearing from the sun.
  FIRN_KERNEL Ray(float start_m, float ray_up, float start_sun_up, float sunward)
      : height_m(start_m),
        up(ray_up),
        sun_up(clamped(start_sun_up, -1.0F, 1.0F)),
        sun_cosine(up * sun_up + sunward * sqrtf(larger(0.0F, (1 - square(up)) * (1 - square(sun_up))))) {}
};

struct Marched {
  Scatter scatter;
  Rgb transmittance{1, 1, 1};
  Rgb opacity;  ///< 1 − transmittance, without its rounding
};

/// 1 − e^(−depth), also where that is small.
FIRN_KERNEL float opacity_of(float depth) {
  return depth < 0.03F ? depth * (1 - depth * (0.5F - depth / 6)) : 1 - expf(-depth);
}

struct Marcher {
  Medium medium;
  View<const Vec3> columns;
  View<const Rgb> multiple;

  /// The edge of the earth's shadow needs shorter steps.
  [[nodiscard]] FIRN_KERNEL int care() const { return medium.domain.sun.z < 0.03F ? 3 : 1; }

  [[nodiscard]] FIRN_KERNEL float sun_up_along(const Ray& ray, float along_m, float there_m) const {
    return ((medium.globe.radius_m + ray.height_m) * ray.sun_up + along_m * ray.sun_cosine) /
           (medium.globe.radius_m + there_m);
  }

  /// Steps are equal, or with `widening` 1 grow from the start. Each takes its middle's light.
  [[nodiscard]] FIRN_KERNEL Marched march(const Ray& ray, float length_m, int steps, float widening) const {
    Marched sum;
    float done_m = 0;
    for (int step = 1; step <= steps; ++step) {
      const float share = static_cast<float>(step) / static_cast<float>(steps);
      const float step_m = length_m * mix(share, square(share), widening) - done_m;
      const float there_m = medium.globe.height_along_m(ray.height_m, ray.up, done_m + step_m / 2);
      const float sun_up = sun_up_along(ray, done_m + step_m / 2, there_m);
      done_m += step_m;
      const Rgb molecular = medium.extinction.molecular_per_m * expf(-there_m / molecular_height_m);
      const Rgb aerosol = medium.extinction.aerosol_per_m *
                          expf(-clamped(there_m / medium.air.aerosol_height_m, -10.0F, 40.0F));
      const Rgb total = molecular + aerosol + ozone_per_m() * ozone_density(there_m);
      const Rgb stopped = sum.transmittance * Rgb{opacity_of(total.x * step_m), opacity_of(total.y * step_m),
                                                  opacity_of(total.z * step_m)};
      const Rgb by_molecules = stopped * molecular / total;
      const Rgb by_aerosol = stopped * aerosol / total * aerosol_albedo;
      const Rgb sunlight = sunlight_at(medium, columns, there_m, sun_up);
      const Rgb diffuse =
          MultipleLattice::read(multiple, {0.5F + 0.5F * (sun_up - medium.domain.sun.z) / sun_span,
                                           sqrtf(larger(0.0F, there_m) / air_top_m)});
      sum = {{sum.scatter.molecular + by_molecules * sunlight, sum.scatter.aerosol + by_aerosol * sunlight,
              sum.scatter.multiple + (by_molecules + by_aerosol) * diffuse},
             sum.transmittance - stopped,
             sum.opacity + stopped};
      if (sum.transmittance.x < 1e-6F) break;
    }
    return sum;
  }

  [[nodiscard]] FIRN_KERNEL Scatter to_space(const Ray& ray, int steps) const {
    return march(ray, medium.globe.to_space_m(ray.height_m, ray.up), steps, 1).scatter;
  }
};

/// Light after two scatterings is taken as isotropic and locally uniform, so all orders sum to a geometric
/// series: L / (1 − f), f the share of uniform light that the air sends back. The marcher's table holds 1.
struct MultipleIntegrator {
  Marcher marcher;
  View<Rgb> multiple;

  FIRN_KERNEL void operator()(int item) const {
    constexpr int rings = 12;
    constexpr int bearings = 3;
    const Medium& medium = marcher.medium;
    const Vec2 at = MultipleLattice::node(item);
    const float height_m = clamped(square(at.y) * air_top_m, 1.0F, 0.99F * air_top_m);
    const float horizon_up = medium.globe.horizon_up(height_m);
    Rgb radiance;
    Rgb returned;
    for (int direction = 0; direction < rings * bearings; ++direction) {
      // Rings crowd to each side of the horizon, where the air is brightest.
      const float side = (static_cast<float>(direction % rings) + 0.5F) * 2 / rings - 1;
      const float span = side > 0 ? 1 - horizon_up : 1 + horizon_up;
      const float weight = 2 * span * fabsf(side) / (rings * bearings);
      const int bearing = direction / rings;
      const Ray ray(height_m, horizon_up + span * side * fabsf(side),
                    medium.domain.sun.z + sun_span * (2 * at.x - 1),
                    bearing_vector(pi * (static_cast<float>(bearing) + 0.5F) / bearings).y);
      const float length_m =
          side > 0 ? medium.globe.to_space_m(height_m, ray.up) : medium.globe.to_ground_m(height_m, ray.up);
      const Marched path = marcher.march(ray, length_m, 16, side > 0 ? 1 : 0);
      radiance = radiance + (path.scatter.molecular + path.scatter.aerosol) * (weight / 4);
      returned = returned + path.scatter.multiple * weight;
      if (side > 0) continue;
      const float sun_up = marcher.sun_up_along(ray, length_m, 0);
      radiance = radiance + path.transmittance * sunlight_at(medium, marcher.columns, 0, sun_up) *
                                (weight * medium.air.ground_albedo * larger(0.0F, sun_up));
    }
    multiple[item] = radiance / (grey(1) - returned);
  }
};

struct SkyIntegrator {
  Marcher marcher;
  View<Scatter> sky;

  FIRN_KERNEL void operator()(int item) const {
    const AirDomain& domain = marcher.medium.domain;
    const Vec2 at = SkyLattice::node(item);
    sky[item] = marcher.to_space(
        {domain.eye_m, mix(marcher.medium.globe.horizon_up(domain.eye_m), 1.0F, square(at.x)), domain.sun.z,
         2 * at.y - 1},
        48 * marcher.care());
  }
};

struct HazeIntegrator {
  Marcher marcher;
  View<Scatter> haze;

  FIRN_KERNEL void operator()(int item) const {
    const AirDomain& domain = marcher.medium.domain;
    const Vec2 at = HazeLattice::node(item);
    const int bearing = item / HazeLattice::size;
    const float level_m = larger(1.0F, square(at.y) * domain.range_m);
    const float rise_m =
        at.x * domain.highest_m - domain.eye_m - square(level_m) / (2 * marcher.medium.globe.radius_m);
    const float length_m = length(Vec2{level_m, rise_m});
    const Marched path = marcher.march({domain.eye_m, rise_m / length_m, domain.sun.z,
                                        2 * static_cast<float>(bearing) / (haze_bearings - 1) - 1},
                                       length_m, 20 * marcher.care(), 0.4F);
    haze[item] = {path.scatter.molecular / path.opacity, path.scatter.aerosol / path.opacity,
                  path.scatter.multiple / path.opacity};
  }
};

struct SkylightIntegrator {
  Marcher marcher;
  View<Skylight> skylight;

  FIRN_KERNEL void operator()(int item) const {
    constexpr int rings = 8;
    constexpr int bearings = 8;
    const Medium& medium = marcher.medium;
    const Vec2 at = SkylightLattice::node(item);
    Skylight sum;
    for (int direction = 0; direction < rings * bearings; ++direction) {
      const int bearing = direction / rings;
      const Vec2 rise = bearing_vector(pi / 2 * (static_cast<float>(direction % rings) + 0.5F) / rings);
      const float sunward = bearing_vector(pi * (static_cast<float>(bearing) + 0.5F) / bearings).y;
      const Ray ray(at.y * medium.domain.highest_m, rise.x,
                    medium.domain.sun.z + medium.ground_sun_span() * (2 * at.x - 1), sunward);
      const Scatter scatter = marcher.to_space(ray, 20);
      const Rgb light =
          (medium.once(scatter, ray.sun_cosine) + scatter.multiple) * (pi * rise.y / (rings * bearings));
      sum = {sum.level + light * rise.x, sum.upright + light * (2 / pi * rise.y),
             sum.sunward + light * (rise.y * sunward / 2)};
    }
    skylight[item] = sum;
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
  launch(backend, "multiple scattering", light.multiple.size(),
         MultipleIntegrator{{medium, light.columns, uniform_light}, light.multiple});
  const Marcher marcher{medium, light.columns, light.multiple};
  launch(backend, "sky", light.sky.size(), SkyIntegrator{marcher, light.sky});
  launch(backend, "haze", light.haze.size(), HazeIntegrator{marcher, light.haze});
  launch(backend, "skylight", light.skylight.size(), SkylightIntegrator{marcher, light.skylight});
  return light;
}

Buffer<AirSample> sample_air(const Backend& backend, const Daylight& light, const Buffer<Sightline>& lines) {
  Buffer<AirSample> samples(backend, lines.size());
  launch(backend, "sample air", lines.size(), AirSampler{Air(light), lines, samples});
  return samples;
}

}  // namespace firn::FIRN_TARGET
