// The partition of a view that the cast works on: wedges of bearing, segments of range, bins of elevation.
#pragma once

#include <vector>

#include "cuda/cast/camera.hpp"
#include "cuda/core/one_lane.hpp"
#include "cuda/terrain/terrain.hpp"

namespace firn {

// Bearing and elevation are measured by functions that rise with the angle but cost one division, not an
// arctangent. "Turn" is the bearing from the heading, from −2 to 2; "rise" is the elevation, from −1 to 1.
#include "cuda/cast/turns.inl"
FIRN_SHARED float rise_of(float up, float level) { return up / (level + fabsf(up)); }

/// Equal steps of turn or of rise.
struct Steps {
  float first;
  float per_unit;
  int count;

  [[nodiscard]] FIRN_SHARED int holding(float value) const {
    return static_cast<int>(clamped((value - first) * per_unit, 0.0F, static_cast<float>(count - 1)));
  }
  [[nodiscard]] FIRN_SHARED float start_of(int step) const {
    return first + static_cast<float>(step) / per_unit;
  }
};

struct Segment {
  float inner_m;
  float outer_m;
  int ring;
};

/// A ring's grid, with the camera's position in its cells.
struct Ring {
  Grid grid;
  Vec2 camera_cells;
  float cells_per_m;
  float outer_m;
  Steps segments{};  ///< of a fan, in metres of range
  int first_segment = 0;
};

/// The unit vectors along the sides of a wedge. Lengthened by `arc_clearance`, their chord clears the arc.
struct Wedge {
  Vec2 left;
  Vec2 right;
  float arc_clearance;
};

struct Fan {
  static constexpr int segments_per_block = 16;

  Vec2 ahead;
  Steps turns;
  Steps rises;
  /// Over ground that is less steep than this, a pixel's ray passes above the ray of the pixel below it.
  float steepest_shared = 0;
  std::vector<Wedge> wedges;
  std::vector<Segment> segments;  ///< a whole number of blocks
  std::vector<Ring> rings;
};

std::vector<Ring> rings_around(const RingedTerrain& ground, Vec3 camera_m);
/// A small image gets `fewest_wedges`, however narrow that makes them.
Fan plan_fan(const RingedTerrain& ground, const CameraModel& camera, int fewest_wedges);

}  // namespace firn
