// The one camera model, which both casts rays and projects points.
#pragma once

#include <vector>

#include "cuda/cast/distortion.hpp"
#include "firn/values.hpp"

namespace firn {

/// A camera as people describe it, in the terrain's frame. Pixel (0, 0) is the top-left corner of the image.
struct Pose {
  Vec3 position_m;
  double heading_deg = 0;  ///< clockwise from the frame's +y axis
  double pitch_deg = 0;    ///< up
  double roll_deg = 0;     ///< positive lowers the camera's right side
  double hfov_deg = 40;    ///< across the full width, before any distortion
  int width = 0;
  int height = 0;
  double k1 = 0;           ///< a ray at tangent r from the axis lands at r (1 + k1 r²)
  Vec2 centre_shift_px{};  ///< the principal point, from the middle of the image
  LensModel lens{};  ///< a panorama's pitch is the elevation of its middle, and only its tilt leans its axis
};

struct CameraModel {
  /// Throws InputError if the distortion folds the image over.
  explicit CameraModel(const Pose& pose);

  int width;
  int height;
  Projection projection;
  Vec3 position_m;
  float heading_rad = 0;
  float pitch_rad = 0;
  Vec3 right;
  Vec3 down;
  Vec3 forward;
  Vec2 centre_px;
  float rad_per_px;  ///< at the principal point
  float tallness;    ///< of a pixel's angle, over its width
  Distortion distortion;
  float fold_r2;  ///< past which the distortion turns back
  bool distorts;

  FIRN_SHARED void turn(float to_heading_rad, float to_pitch_rad, float roll_rad) {
    heading_rad = to_heading_rad;
    pitch_rad = to_pitch_rad;
    const Vec2 ahead = bearing_vector(heading_rad);
    const Vec2 rise = bearing_vector(pitch_rad);
    const Vec2 roll = bearing_vector(roll_rad);
    forward = {ahead.x * rise.y, ahead.y * rise.y, rise.x};
    const Vec3 level_right{ahead.y, -ahead.x, 0};
    const Vec3 level_down{ahead.x * rise.x, ahead.y * rise.x, -rise.y};
    right = level_right * roll.y + level_down * roll.x;
    down = level_down * roll.y - level_right * roll.x;
  }

  /// Equal only for cameras with the same rays.
  [[nodiscard]] std::vector<float> numbers() const;

  [[nodiscard]] FIRN_SHARED int pixels() const { return width * height; }

  [[nodiscard]] FIRN_SHARED Vec2 centre_of(int pixel) const {
    const int row = pixel / width;
    return {static_cast<float>(pixel - row * width) + 0.5F, static_cast<float>(row) + 0.5F};
  }

  [[nodiscard]] FIRN_SHARED bool holds(Vec2 at_px) const {
    return at_px.x >= 0 && at_px.y >= 0 && at_px.x <= static_cast<float>(width) &&
           at_px.y <= static_cast<float>(height);
  }

  [[nodiscard]] FIRN_SHARED bool is_pinhole() const {
    return projection == Projection::perspective && !distorts && tallness == 1;
  }

  /// The direction through a point of the image, not of unit length.
  [[nodiscard]] FIRN_SHARED Vec3 ray(Vec2 at_px) const {
    Vec2 offset = (at_px - centre_px) * rad_per_px;
    offset.y *= tallness;
    if (distorts) offset = distortion.removed(offset, fold_r2);
    if (projection == Projection::perspective) return forward + right * offset.x + down * offset.y;
    if (projection == Projection::fisheye) {
      const float angle_rad = larger(1e-9F, length(offset));
      const Vec2 away = bearing_vector(angle_rad);
      return forward * away.y + (right * offset.x + down * offset.y) * (away.x / angle_rad);
    }
    const Vec2 round = bearing_vector(offset.x);
    const Vec2 below = projection == Projection::cylindrical ? Vec2{offset.y, 1} : bearing_vector(offset.y);
    return (forward * round.y + right * round.x) * below.y + down * below.x;
  }

  /// Where a direction lands in the image; unknown if it is behind a plain lens or past the lens's fold.
  [[nodiscard]] FIRN_SHARED Vec2 project(Vec3 direction) const {
    Vec2 offset = offset_of(in_own_axes(direction));
    if (!(dot(offset, offset) < fold_r2)) return {unknown, unknown};
    if (distorts) offset = distortion.applied(offset);
    return centre_px + Vec2{offset.x, offset.y / tallness} * (1 / rad_per_px);
  }

  /// Which way a direction's pixel moves as it turns towards `turn`: the derivative of `project`, in focal
  /// lengths.
  [[nodiscard]] FIRN_SHARED Vec2 motion(Vec3 direction, Vec3 turn) const {
    const Vec3 own = in_own_axes(direction);
    const Vec2 moved = offset_motion(own, in_own_axes(turn));
    const Distortion::Slopes slope = distortion.slopes(offset_of(own));
    return {slope.xx * moved.x + slope.xy * moved.y, (slope.xy * moved.x + slope.yy * moved.y) / tallness};
  }

  /// The direction to a point of the terrain's frame, which the earth's curvature lowers.
  [[nodiscard]] FIRN_SHARED Vec3 towards(Vec3 point_m, float refraction) const {
    const Vec3 offset_m = point_m - position_m;
    const Vec2 level_m = horizontal(offset_m);
    return {offset_m.x, offset_m.y, offset_m.z - dot(level_m, level_m) * drop_per_m2(refraction)};
  }

 private:
  [[nodiscard]] FIRN_SHARED Vec3 in_own_axes(Vec3 direction) const {
    return {dot(direction, right), dot(direction, down), dot(direction, forward)};
  }

  /// From the principal point, before distortion.
  [[nodiscard]] FIRN_SHARED Vec2 offset_of(Vec3 own) const {
    if (projection == Projection::perspective) return horizontal(own) * (own.z > 0 ? 1 / own.z : unknown);
    if (projection == Projection::fisheye) {
      const float aside = larger(1e-20F, length(horizontal(own)));
      return horizontal(own) * (atan2f(aside, own.z) / aside);
    }
    const float level = length(Vec2{own.x, own.z});
    return {atan2f(own.x, own.z),
            projection == Projection::cylindrical ? own.y / level : atan2f(own.y, level)};
  }

  [[nodiscard]] FIRN_SHARED Vec2 offset_motion(Vec3 own, Vec3 turn) const {
    if (projection == Projection::perspective)
      return (horizontal(turn) - horizontal(own) * (turn.z / own.z)) * (1 / own.z);
    if (projection == Projection::fisheye) {
      const float aside = larger(1e-20F, length(horizontal(own)));
      const Vec2 outward = horizontal(own) * (1 / aside);
      const float widening = dot(outward, horizontal(turn));
      return outward * ((own.z * widening - aside * turn.z) / dot(own, own)) +
             (horizontal(turn) - outward * widening) * (atan2f(aside, own.z) / aside);
    }
    const float level2 = own.x * own.x + own.z * own.z;
    const float sinking = (turn.y - own.y * (own.x * turn.x + own.z * turn.z) / level2) / sqrtf(level2);
    return {(own.z * turn.x - own.x * turn.z) / level2,
            projection == Projection::cylindrical ? sinking : sinking * level2 / dot(own, own)};
  }
};

/// Half the image's width, in focal lengths.
double half_span(const Pose& pose);
/// The `hfov_deg` that gives a projection that half width.
double hfov_of_span(double half_width, Projection projection);

/// Whether the distortion turns back inside the image, so that some pixel has no ray.
bool folds(const Pose& pose);

/// The most negative k1 for which every pixel of the pose's image still has one ray.
double lowest_k1(const Pose& pose);

/// The directions that a camera's image spans.
struct FieldOfView {
  float left_rad;  ///< bearings from the heading; −π and π if the image holds the zenith or the nadir
  float right_rad;
  float lowest_rad;
  float highest_rad;
};
FieldOfView field_of_view(const CameraModel& camera);

}  // namespace firn
