// What weather and water do to invented ground. Each stage works on one grid of known heights.
#pragma once

#include "cuda/terrain/terrain.hpp"

namespace firn {

/// Droplets magnify any difference in rounding. So that a seed gives the same ground on every backend, these
/// kernels call no function of the maths library, and nvcc compiles them without fused multiply-adds.
FIRN_SHARED float repeatable_slope_deg(Vec2 gradient) { return quick_atan(length(gradient)) / rad_per_deg; }

struct NoiseModel {
  int octaves = 6;
  float longest_m = 80;
  float amplitude_m = 1.8F;  ///< of the longest octave, on a slope of a half
  float persistence = 0.5F;
  float warp_m = 10;
  float ridged_above_deg = 27;
};

/// Adds warped fractal noise, scaled by 0.5 + slope, and creased where the ground is steep. Octaves shorter
/// than three cells are left out.
FIRN_STAGE(roughen, Buffer<float>(const Backend&, const Grid&, const Buffer<float>& height_m,
                                  const NoiseModel&, int seed));

struct ThermalModel {
  int passes = 100;
  float rock_repose_deg = 33;
  float soil_repose_deg = 26;
  float rate = 0.5F;

  /// Ground that starts steeper than this is rock.
  static constexpr float rock_slope_deg = 30;
  /// Of a face's excess, at a rate of 1. More than a quarter would oscillate.
  static constexpr float moved_share = 0.25F;
};

/// Across each face between two nodes, the part of the step that the whole slope has in excess of its angle
/// of repose slides down. That has no favoured direction, and conserves mass; nothing leaves the grid.
FIRN_STAGE(slump,
           Buffer<float>(const Backend&, const Grid&, const Buffer<float>& height_m, const ThermalModel&));

struct DropletModel {
  int count = 300'000;
  int steps = 40;
  int radius_cells = 2;
  float water = 0.3F;
  float inertia = 0.1F;
  float capacity = 4;
  float erode = 0.3F;
  float deposit = 0.3F;
  float evaporation = 0.015F;
  float gravity = 4;

  /// A batch has one droplet in each square of so many nodes a side.
  static constexpr int spacing_cells = 6;
  static constexpr float fastest = 3;
  static constexpr float sharpest_turn = -0.5F;  ///< its cosine
  /// Of the drop, that one step may take. The droplets of a batch do not see each other's work.
  static constexpr float deepest_share = 0.25F;
};

struct Rained {
  Buffer<float> height_m;
  double eroded_m3 = 0;
  double left_grid_m3 = 0;
};

/// Droplets run downhill a cell at a step, and carry up to capacity × drop × speed × water (Beyer 2015). A
/// batch reads frozen heights and adds its changes in fixed point, which a binomial brush then spreads, so
/// the result conserves mass and does not depend on order.
FIRN_STAGE(rain_on,
           Rained(const Backend&, const Grid&, const Buffer<float>& height_m, const DropletModel&, int seed));

/// What the ground is like close up, each from 0 to 1.
struct GroundDetail {
  float moisture = 0;
  float terracettes = 0;
  float boulders = 0;
  float soil = 0;  ///< bare earth
};
FIRN_SHARED GroundDetail mix(GroundDetail from, GroundDetail to, float share) {
  return {mix(from.moisture, to.moisture, share), mix(from.terracettes, to.terracettes, share),
          mix(from.boulders, to.boulders, share), mix(from.soil, to.soil, share)};
}

struct Classified {
  Buffer<float> rock;
  Buffer<GroundDetail> detail;
};

/// Rock is steep and convex ground; hollows, streams and shade are moist; terracettes form on turf of 20–30°;
/// and boulders lie down the fall line from rock. `wetness` is from 0 to 1, and `sunward` points to the
/// equator.
FIRN_STAGE(classify_ground, Classified(const Backend&, const Grid&, const Buffer<float>& height_m,
                                       const Buffer<float>& wetness, Vec2 sunward));

}  // namespace firn
