#include "cuda/air/rays.cuh"
#include "cuda/core/batch.cuh"

namespace firn::FIRN_TARGET {
namespace {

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

  FIRN_KERNEL void operator()(int item) const {
    const Sightline line = lines[item];
    samples[item] = line.distance_m == infinity ? sky_sample(air, line.direction) : ground_sample(air, line);
  }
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
  const auto steps = [&](int full) { return domain.is_rough ? divide_up(full, 3) : full; };
  launch_lanes(backend, "air columns", light.columns.size(),
               ColumnIntegrator{medium, steps(48), light.columns});
  const Buffer<Rgb> uniform_light = filled(backend, MultipleLattice::size, grey(1));
  Buffer<Bounce> bounces(backend, MultipleRays::count);
  march_rays(backend, "multiple scattering", {medium, light.columns, uniform_light},
             MultipleRays{steps(16), bounces});
  launch(backend, "sum bounces", light.multiple.size(), BounceSummer{bounces, light.multiple});

  const Marcher marcher{medium, light.columns, light.multiple};
  const int care = domain.sun.z < 0.03F ? 3 : 1;  // the edge of the earth's shadow needs shorter steps
  march_rays(backend, "sky", marcher, SkyRays{steps(48 * care), light.sky});
  march_rays(backend, "haze", marcher, HazeRays{steps(20 * care), light.haze});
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
