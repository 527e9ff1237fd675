// The grids that a page holds, and their bytes.
#pragma once

#include "host/io/json.hpp"
#include "host/snow/winter.hpp"

namespace firn {

/// Squares of `side` cells round the subject, each twice as coarse as the last, out to the range; and a small
/// one round the camera. Or with a box in the scene, one grid over it of `side`² cells at most. Finest first.
std::vector<Grid> plan_levels(const Scene& scene, const Landscape& land, Vec2 subject_m, Vec2 eye_m,
                              int side);

/// What the finest level's cells would be with no budget.
float wanted_cell_m(const Scene& scene, const Landscape& land, Vec2 subject_m);

/// A level's place and size, and its heights: whole steps above its lowest, with 0 for unknown. Each is
/// stored as its difference from the plane through three earlier ones, low bytes first, deflated, in base 64.
Json encode_heights(const Raster& height_m);

/// The snowlines that a page's slider passes through.
struct SnowlineSteps {
  static constexpr int count = 128;
  float lowest_m;
  float step_m;
};

/// For each level, two planes of bytes: the step at which each node's snow goes, and its cover.
std::vector<std::string> encode_surfaces(const Scene& scene, const Groundwork& ground, SnowlineSteps steps,
                                         const Context& context);

}  // namespace firn
