// The layout of the air's tables, and how kernels read them.
#pragma once

#include "cuda/air/daylight.hpp"
#include "cuda/core/kernel.cuh"

namespace firn::FIRN_TARGET {

FIRN_KERNEL Scatter mix(const Scatter& from, const Scatter& to, float share) {
  return {firn::mix(from.molecular, to.molecular, share), firn::mix(from.aerosol, to.aerosol, share),
          firn::mix(from.multiple, to.multiple, share)};
}
FIRN_KERNEL Skylight mix(const Skylight& from, const Skylight& to, float share) {
  return {firn::mix(from.level, to.level, share), firn::mix(from.upright, to.upright, share),
          firn::mix(from.sunward, to.sunward, share)};
}
using firn::mix;

/// Nodes at equal steps of two coordinates that run from 0 to 1.
template <int Columns, int Rows>
struct Lattice {
  static constexpr int size = Columns * Rows;

  static FIRN_KERNEL Vec2 node(int item) {
    const int row = item / Columns % Rows;
    return {static_cast<float>(item % Columns) / (Columns - 1), static_cast<float>(row) / (Rows - 1)};
  }

  template <class T>
  static FIRN_KERNEL T read(View<const T> table, Vec2 at, int layer = 0) {
    const Vec2 cells{saturate(at.x) * (Columns - 1), saturate(at.y) * (Rows - 1)};
    const int column = smaller(static_cast<int>(cells.x), Columns - 2);
    const int row = smaller(static_cast<int>(cells.y), Rows - 2);
    const int index = layer * size + row * Columns + column;
    const float across = cells.x - static_cast<float>(column);
    return mix(mix(table[index], table[index + 1], across),
               mix(table[index + Columns], table[index + Columns + 1], across),
               cells.y - static_cast<float>(row));
  }
};
using ColumnLattice = Lattice<256, 64>;
using MultipleLattice = Lattice<24, 12>;
using SkyLattice = Lattice<96, 16>;
using HazeLattice = Lattice<24, 24>;
inline constexpr int haze_bearings = 11;
using SkylightLattice = Lattice<7, 4>;

/// How far the sine of the sun's elevation may differ from the eye's, along a ray to the sky.
inline constexpr float sun_span = 0.2F;

FIRN_KERNEL Rgb transmittance_of(Rgb depth) { return {expf(-depth.x), expf(-depth.y), expf(-depth.z)}; }

/// Ozone lies in a tent from 10 to 40 km.
FIRN_KERNEL float ozone_density(float height_m) {
  return larger(0.0F, 1 - fabsf(height_m - 25'000) / 15'000);
}
FIRN_KERNEL Rgb ozone_per_m() { return {0.650e-6F, 1.881e-6F, 0.085e-6F}; }

/// Refraction is allowed for by a larger earth. `up` is always the sine of an elevation.
struct Globe {
  float radius_m;

  [[nodiscard]] FIRN_KERNEL float to_horizon_m(float height_m) const {
    return sqrtf(height_m * (2 * radius_m + height_m));
  }
  [[nodiscard]] FIRN_KERNEL float horizon_up(float height_m) const {
    return -to_horizon_m(height_m) / (radius_m + height_m);
  }

  [[nodiscard]] FIRN_KERNEL float height_along_m(float height_m, float up, float along_m) const {
    const float start_m = radius_m + height_m;
    const float gain_m2 = along_m * (along_m + 2 * start_m * up);
    return height_m + gain_m2 / (start_m + sqrtf(square(start_m) + gain_m2));
  }

  [[nodiscard]] FIRN_KERNEL float to_space_m(float height_m, float up) const {
    const float lift_m = (radius_m + height_m) * up;
    const float room_m2 = larger(0.0F, air_top_m - height_m) * (2 * radius_m + air_top_m + height_m);
    const float root_m = sqrtf(square(lift_m) + room_m2);
    return lift_m > 0 ? room_m2 / (root_m + lift_m) : root_m - lift_m;
  }

  /// For a ray below the horizon.
  [[nodiscard]] FIRN_KERNEL float to_ground_m(float height_m, float up) const {
    const float sink_m = -(radius_m + height_m) * up;
    const float horizon_m2 = square(to_horizon_m(height_m));
    return horizon_m2 / (sink_m + sqrtf(larger(0.0F, square(sink_m) - horizon_m2)));
  }
};

/// What is known before any table is filled.
struct Medium {
  AirModel air;
  Extinction extinction;
  AirDomain domain;
  Globe globe;
  Vec2 sunward;

  explicit Medium(const Daylight& light)
      : air(light.air),
        extinction(light.extinction),
        domain(light.domain),
        globe{earth_radius_m / larger(0.5F, 1 - domain.refraction)},
        sunward(bearing_vector(std::atan2(domain.sun.x, domain.sun.y))) {
    domain.eye_m = clamped(domain.eye_m, 0.0F, 0.9F * air_top_m);
    domain.highest_m = larger(100.0F, domain.highest_m);
  }

  /// Rayleigh's, and Cornette and Shanks's, times π for the scale of radiance.
  [[nodiscard]] FIRN_KERNEL Rgb once(const Scatter& scatter, float cosine) const {
    const float g = air.aerosol_asymmetry;
    const float spread = 1 + g * g - 2 * g * cosine;
    return (scatter.molecular * (3.0F / 16) +
            scatter.aerosol * (0.375F * (1 - g * g) / ((2 + g * g) * spread * sqrtf(spread)))) *
           (1 + square(cosine));
  }

  /// How far the sine of the sun's elevation may differ from the eye's, on the ground in view.
  [[nodiscard]] FIRN_KERNEL float ground_sun_span() const { return domain.range_m / earth_radius_m; }
};

/// Bruneton's mapping, which spends its nodes near the ground and the horizon. The first two columns are
/// stored as the logarithm of their ratio to the local density, which is nearly linear in it.
FIRN_KERNEL Rgb sunlight_at(const Medium& medium, View<const Vec3> columns, float height_m, float up) {
  const Globe& globe = medium.globe;
  height_m = clamped(height_m, 0.0F, air_top_m);
  const float horizon_m = globe.to_horizon_m(height_m);
  const float risen =
      smoothstep(-sun_radius_rad, sun_radius_rad, up + horizon_m / (globe.radius_m + height_m));
  if (risen == 0) return {};
  const float top_horizon_m = globe.to_horizon_m(air_top_m);
  const float shortest_m = air_top_m - height_m;
  const Vec3 column = ColumnLattice::read(
      columns, {(globe.to_space_m(height_m, up) - shortest_m) / (horizon_m + top_horizon_m - shortest_m),
                horizon_m / top_horizon_m});
  return transmittance_of(medium.extinction.molecular_per_m * expf(column.x - height_m / molecular_height_m) +
                          medium.extinction.aerosol_per_m *
                              expf(column.y - height_m / medium.air.aerosol_height_m) +
                          ozone_per_m() * column.z) *
         risen;
}

/// The finished tables.
struct Air {
  Medium medium;
  View<const Vec3> columns;
  View<const Scatter> sky_table;
  View<const Scatter> haze_table;
  View<const Skylight> skylight_table;

  explicit Air(const Daylight& light)
      : medium(light),
        columns(light.columns),
        sky_table(light.sky),
        haze_table(light.haze),
        skylight_table(light.skylight) {}

  /// 0 away from the sun, and 1 towards it.
  [[nodiscard]] FIRN_KERNEL float sunwardness(Vec3 direction) const {
    return 0.5F +
           0.5F * dot(horizontal(direction), medium.sunward) / larger(1e-9F, length(horizontal(direction)));
  }

  /// A ray under the horizon gets the horizon's.
  [[nodiscard]] FIRN_KERNEL Scatter sky_scatter(Vec3 direction) const {
    const float horizon_up = medium.globe.horizon_up(medium.domain.eye_m);
    return SkyLattice::read(sky_table, {sqrtf(larger(0.0F, direction.z - horizon_up) / (1 - horizon_up)),
                                        sunwardness(direction)});
  }

  [[nodiscard]] FIRN_KERNEL Rgb sky(Vec3 direction) const {
    const Scatter scatter = sky_scatter(direction);
    return medium.once(scatter, dot(direction, medium.domain.sun)) + scatter.multiple;
  }

  /// Transmittance is a closed form, so only the smooth source of the glow is interpolated.
  FIRN_KERNEL void veil(const Sightline& line, AirSample& sample) const {
    const AirDomain& domain = medium.domain;
    const Extinction& extinction = medium.extinction;
    const float drop = drop_per_m2(domain.refraction);
    const float aerosol_m =
        weighted_path_m(domain.eye_m, line.height_m, line.distance_m, medium.air.aerosol_height_m, drop);
    const float molecular_m =
        medium.air.simple_haze
            ? aerosol_m
            : weighted_path_m(domain.eye_m, line.height_m, line.distance_m, molecular_height_m, drop);
    sample.transmittance =
        transmittance_of(extinction.molecular_per_m * molecular_m + extinction.aerosol_per_m * aerosol_m);
    Scatter source;
    if (medium.air.simple_haze) {
      source = sky_scatter({line.direction.x, line.direction.y, -1});
    } else {
      const Vec2 at{line.height_m / domain.highest_m,
                    sqrtf(line.distance_m * length(horizontal(line.direction)) / domain.range_m)};
      const float bearings = saturate(sunwardness(line.direction)) * (haze_bearings - 1);
      const int layer = smaller(static_cast<int>(bearings), haze_bearings - 2);
      source = mix(HazeLattice::read(haze_table, at, layer), HazeLattice::read(haze_table, at, layer + 1),
                   bearings - static_cast<float>(layer));
    }
    const Rgb opacity = grey(1) - sample.transmittance;
    sample.single = medium.once(source, dot(line.direction, domain.sun)) * opacity;
    sample.glow = sample.single + source.multiple * opacity;
  }

  [[nodiscard]] FIRN_KERNEL AirSample along(const Sightline& line) const {
    const AirDomain& domain = medium.domain;
    AirSample sample;
    if (line.distance_m == infinity) {
      const Scatter scatter = sky_scatter(line.direction);
      sample.single = medium.once(scatter, dot(line.direction, domain.sun));
      sample.glow = sample.single + scatter.multiple;
      return sample;
    }
    veil(line, sample);
    const float sun_gain =
        dot(horizontal(domain.sun), horizontal(line.direction)) * line.distance_m / earth_radius_m;
    sample.sunlight = sunlight_at(medium, columns, line.height_m, domain.sun.z + sun_gain);
    const Skylight light = SkylightLattice::read(
        skylight_table,
        {0.5F + 0.5F * sun_gain / medium.ground_sun_span(), line.height_m / domain.highest_m});
    sample.skylight = mix(light.upright, light.level, line.normal.z) * ((1 + line.normal.z) / 2) +
                      light.sunward * dot(horizontal(line.normal), medium.sunward);
    return sample;
  }
};

}  // namespace firn::FIRN_TARGET
