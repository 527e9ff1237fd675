// Light gathered along many rays through the air.
#pragma once

#include "cuda/air/tables.cuh"

namespace firn::FIRN_TARGET {

struct AirRay {
  float height_m;
  float up;
  float sun_up;
  float sun_cosine;  ///< of the angle between the ray and the sun

  /// `sunward` is the cosine of its bearing from the sun.
  FIRN_KERNEL AirRay(float start_m, float ray_up, float start_sun_up, float sunward)
      : height_m(start_m),
        up(ray_up),
        sun_up(clamped(start_sun_up, -1.0F, 1.0F)),
        sun_cosine(up * sun_up + sunward * sqrtf(larger(0.0F, (1 - square(up)) * (1 - square(sun_up))))) {}
};

/// A ray in steps, which are equal, or with `widening` 1 grow from the start.
struct AirPath {
  AirRay ray;
  float length_m;
  int steps;
  float widening;

  [[nodiscard]] FIRN_KERNEL float after_m(int steps_done) const {
    const float share = static_cast<float>(steps_done) / static_cast<float>(steps);
    return length_m * mix(share, square(share), widening);
  }
};

struct Marched {
  Scatter scatter;
  Rgb transmittance{1, 1, 1};
  Rgb opacity;  ///< 1 − transmittance, without its rounding

  /// With the next stretch of the path behind it.
  [[nodiscard]] FIRN_KERNEL Marched before(const Marched& next) const {
    return {{scatter.molecular + transmittance * next.scatter.molecular,
             scatter.aerosol + transmittance * next.scatter.aerosol,
             scatter.multiple + transmittance * next.scatter.multiple},
            transmittance * next.transmittance,
            opacity + transmittance * next.opacity};
  }
};

/// 1 − e^(−depth), also where that is small.
FIRN_KERNEL float opacity_of(float depth) {
  return depth < 0.03F ? depth * (1 - depth * (0.5F - depth / 6)) : 1 - expf(-depth);
}

struct Marcher {
  Medium medium;
  View<const Vec3> columns;
  View<const Rgb> multiple;

  [[nodiscard]] FIRN_KERNEL float sun_up_along(const AirRay& ray, float along_m, float there_m) const {
    return ((medium.globe.radius_m + ray.height_m) * ray.sun_up + along_m * ray.sun_cosine) /
           (medium.globe.radius_m + there_m);
  }

  /// Over steps `begin` to `end` of a path. Each takes its middle's light.
  [[nodiscard]] FIRN_KERNEL Marched march(const AirPath& path, int begin, int end) const {
    const AirRay& ray = path.ray;
    Marched sum;
    float done_m = path.after_m(begin);
    for (int step = begin + 1; step <= end; ++step) {
      const float step_m = path.after_m(step) - done_m;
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
};

/// `Rays` has a `count`, a number of `steps`, each ray's `path(marcher, ray)`, and a `finish(marcher, ray,
/// path, marched)` that stores its result. Items are rays.
template <class Rays>
struct RayMarcher {
  Marcher marcher;
  Rays rays;

  FIRN_KERNEL void operator()(int ray) const {
    const AirPath path = rays.path(marcher, ray);
    rays.finish(marcher, ray, path, marcher.march(path, 0, path.steps));
  }
};

/// The tables have too few rays to fill a GPU, so there each stretch of a few steps gets a thread. Items are
/// rays within stretches.
template <class Rays>
struct StretchMarcher {
  Marcher marcher;
  Rays rays;
  int steps_each;
  View<Marched> stretches;

  FIRN_KERNEL void operator()(int item) const {
    const int begin = item / Rays::count * steps_each;
    stretches[item] =
        marcher.march(rays.path(marcher, item % Rays::count), begin, smaller(begin + steps_each, rays.steps));
  }
};

/// Items are rays.
template <class Rays>
struct RayJoiner {
  Marcher marcher;
  Rays rays;
  View<const Marched> stretches;

  FIRN_KERNEL void operator()(int ray) const {
    Marched sum;
    for (int item = ray; item < stretches.size(); item += Rays::count) sum = sum.before(stretches[item]);
    rays.finish(marcher, ray, rays.path(marcher, ray), sum);
  }
};

template <class Rays>
void march_rays(const Backend& backend, const char* name, const Marcher& marcher, const Rays& rays) {
  if (!backend.gpu_shaped) {
    launch(backend, name, Rays::count, RayMarcher<Rays>{marcher, rays});
    return;
  }
  constexpr int most_stretches = 12;
  const int steps_each = divide_up(rays.steps, most_stretches);
  Buffer<Marched> stretches(backend, Rays::count * divide_up(rays.steps, steps_each));
  launch(backend, name, stretches.size(), StretchMarcher<Rays>{marcher, rays, steps_each, stretches});
  launch(backend, "join rays", Rays::count, RayJoiner<Rays>{marcher, rays, stretches});
}

}  // namespace firn::FIRN_TARGET
