// Single-precision arithmetic shared by kernels and the host.
#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "cuda/core/portable.hpp"
#include "firn/models.hpp"

namespace firn {

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float rad_per_deg = pi / 180;
inline constexpr float infinity = std::numeric_limits<float>::infinity();
/// A value that is not known, such as the height of ground that no file covers.
inline constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

inline constexpr float earth_radius_m = 6'371'000;
inline constexpr float sun_radius_rad = 0.004675F;

constexpr double radians(double angle_deg) { return angle_deg * std::numbers::pi / 180; }
constexpr double degrees(double angle_rad) { return angle_rad * 180 / std::numbers::pi; }

/// Ground at distance d lies d² × this below the tangent plane: (1 − k) / 2R, k the refraction coefficient.
FIRN_SHARED float drop_per_m2(float refraction) { return (1 - refraction) / (2 * earth_radius_m); }

FIRN_SHARED bool is_known(float value) { return value == value; }  // NOLINT(misc-redundant-expression)

// Both return `kept` when `other` is unknown, and compile to one instruction.
template <class T>
FIRN_SHARED T larger(T kept, T other) {
  return other > kept ? other : kept;
}
template <class T>
FIRN_SHARED T smaller(T kept, T other) {
  return other < kept ? other : kept;
}
template <class T>
FIRN_SHARED T clamped(T value, T low, T high) {
  return smaller(high, larger(low, value));
}
template <class T>
FIRN_SHARED T mix(T from, T to, float share) {
  return from + (to - from) * share;
}

FIRN_SHARED float square(float value) { return value * value; }
FIRN_SHARED float saturate(float value) { return clamped(value, 0.0F, 1.0F); }
FIRN_SHARED int floor_to_int(float value) { return static_cast<int>(floorf(value)); }
FIRN_SHARED int divide_up(int count, int size) { return (count + size - 1) / size; }

FIRN_SHARED float smoothstep(float from, float to, float value) {
  const float share = saturate((value - from) / (to - from));
  return share * share * (3 - 2 * share);
}

/// Arctangent to 1e-5 rad (Abramowitz and Stegun's polynomial), several times faster than atanf.
FIRN_SHARED float quick_atan(float tangent) {
  const float size = fabsf(tangent);
  const float x = smaller(size, 1.0F) / larger(size, 1.0F);
  const float x2 = x * x;
  const float angle =
      x * (0.9998660F + x2 * (-0.3302995F + x2 * (0.1801410F + x2 * (-0.0851330F + x2 * 0.0208351F))));
  return copysignf(size > 1 ? pi / 2 - angle : angle, tangent);
}

/// The logarithm of a positive normal number to 1e-5, with no branch, so that loops over it vectorise.
FIRN_SHARED float quick_log(float value) {
#ifdef __CUDA_ARCH__
  return __logf(value);
#else
  const int bits = std::bit_cast<int>(value);
  const int exponent = (bits - 0x3F3504F3) >> 23;  // leaves a mantissa between √½ and √2
  const auto mantissa = std::bit_cast<float>(bits - (exponent << 23));
  const float s = (mantissa - 1) / (mantissa + 1);
  return static_cast<float>(exponent) * std::numbers::ln2_v<float> +
         s * (2 + s * s * (2.0F / 3 + s * s * 0.4F));
#endif
}

FIRN_SHARED Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
FIRN_SHARED Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
FIRN_SHARED Vec2 operator*(Vec2 a, float scale) { return {a.x * scale, a.y * scale}; }
FIRN_SHARED float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
FIRN_SHARED float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
FIRN_SHARED float length(Vec2 a) { return sqrtf(dot(a, a)); }

/// The unit vector at a bearing clockwise from +y.
FIRN_SHARED Vec2 bearing_vector(float bearing_rad) {
#ifdef __CUDA_ARCH__
  // sinf's argument reduction needs local memory; sinpif's does not.
  return {sinpif(bearing_rad / pi), cospif(bearing_rad / pi)};
#else
  return {sinf(bearing_rad), cosf(bearing_rad)};
#endif
}

FIRN_SHARED Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
FIRN_SHARED Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
FIRN_SHARED Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
FIRN_SHARED Vec3 operator/(Vec3 a, Vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
FIRN_SHARED Vec3 operator*(Vec3 a, float scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
FIRN_SHARED float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FIRN_SHARED float length(Vec3 a) { return sqrtf(dot(a, a)); }
FIRN_SHARED Vec3 unit(Vec3 a) { return a * (1 / length(a)); }
FIRN_SHARED Vec2 horizontal(Vec3 a) { return {a.x, a.y}; }

FIRN_SHARED Vec3 direction_at(float bearing_rad, float elevation_rad) {
  const Vec2 rise = bearing_vector(elevation_rad);
  const Vec2 level = bearing_vector(bearing_rad) * rise.y;
  return {level.x, level.y, rise.x};
}

FIRN_SHARED Vec3 normal_of(Vec2 gradient) { return unit({-gradient.x, -gradient.y, 1}); }
FIRN_SHARED float slope_deg_of(Vec2 gradient) { return atanf(length(gradient)) / rad_per_deg; }

FIRN_SHARED Rgb grey(float value) { return {value, value, value}; }
FIRN_SHARED float luminance(Rgb colour) { return dot(colour, {0.2126F, 0.7152F, 0.0722F}); }

}  // namespace firn
