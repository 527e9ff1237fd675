// Light gathered along many rays through the air.
#pragma once

#include "cuda/air/tables.cuh"

namespace firn::FIRN_TARGET {

template <class Number>
struct AirRayOf {
  Number height_m;
  Number up;
  Number sun_up;
  Number sun_cosine;  ///< of the angle between the ray and the sun
};
using AirRay = AirRayOf<float>;

/// A ray in steps, which are equal, or with `widening` 1 grow from the start.
template <class Number>
struct AirPathOf {
  AirRayOf<Number> ray;
  Number length_m;
  Number widening;
};
using AirPath = AirPathOf<float>;

template <class Colour>
struct MarchedOf {
  ScatterOf<Colour> scatter{};
  Colour transmittance{1, 1, 1};
  Colour opacity{};  ///< 1 − transmittance, without its rounding
};
using Marched = MarchedOf<Rgb>;

/// A stretch of a path, with the next one behind it.
FIRN_KERNEL Marched joined(const Marched& near, const Marched& far) {
  return {{near.scatter.molecular + near.transmittance * far.scatter.molecular,
           near.scatter.aerosol + near.transmittance * far.scatter.aerosol,
           near.scatter.multiple + near.transmittance * far.scatter.multiple},
          near.transmittance * far.transmittance,
          near.opacity + near.transmittance * far.opacity};
}

struct Marcher {
  Medium medium;
  View<const Vec3> columns;
  View<const Rgb> multiple;
};

/// Items are rays.
template <class Rays>
struct RayMarcher {
  Marcher marcher;
  Rays rays;
};

/// Items are the nodes of the table of columns.
struct ColumnIntegrator {
  Medium medium;
  int steps;
  View<Vec3> columns;
};
FIRN_VECTORISED(ColumnIntegrator);

#include "cuda/air/march.inl"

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
    stretches[item] = march(marcher, rays.path(marcher, item % Rays::count), rays.steps, begin,
                            smaller(begin + steps_each, rays.steps));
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
    for (int item = ray; item < stretches.size(); item += Rays::count) sum = joined(sum, stretches[item]);
    rays.finish(marcher, ray, rays.path(marcher, ray), sum);
  }
};

template <class Rays>
void march_rays(const Backend& backend, const char* name, const Marcher& marcher, const Rays& rays) {
  if (!backend.gpu_shaped) {
    launch_lanes(backend, name, Rays::count, RayMarcher<Rays>{marcher, rays});
    return;
  }
  constexpr int most_stretches = 12;
  const int steps_each = divide_up(rays.steps, most_stretches);
  Buffer<Marched> stretches(backend, Rays::count * divide_up(rays.steps, steps_each));
  launch(backend, name, stretches.size(), StretchMarcher<Rays>{marcher, rays, steps_each, stretches});
  launch(backend, "join rays", Rays::count, RayJoiner<Rays>{marcher, rays, stretches});
}

}  // namespace firn::FIRN_TARGET
