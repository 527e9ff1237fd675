// What the ground is made of, under any snow.
#pragma once

#include "cuda/terrain/terrain.hpp"

namespace firn {

/// Shares of a cell, from 0 to 1. What is left over is meadow.
template <class Number>
struct CoverSharesOf {
  Number ice = 0;
  Number tree = 0;
  Number bare = 0;
  Number water = 0;
};
using CoverShares = CoverSharesOf<float>;

FIRN_SHARED CoverShares mix(CoverShares from, CoverShares to, float share) {
  return {mix(from.ice, to.ice, share), mix(from.tree, to.tree, share), mix(from.bare, to.bare, share),
          mix(from.water, to.water, share)};
}

/// Finishes a field of mapped cover. Where `tree` is unknown no map covers the cell: its forest, meadow and
/// scree are estimated from height and slope, and level ground at 0 m is sea. Where only `bare` is unknown,
/// the trees are kept and the rest is estimated. `ice` is always known, and the other shares are of the
/// ground that is not ice.
FIRN_STAGE(complete_cover, Buffer<CoverShares>(const Backend&, const Terrain&,
                                               const Buffer<CoverShares>& mapped, const CoverModel&));

/// Cover as it looks: below `firn_line_m` the margins of glaciers have melted back or lie under debris.
FIRN_STAGE(bury_margins, Buffer<CoverShares>(const Backend&, const Terrain&, const Buffer<CoverShares>& cover,
                                             float firn_line_m, const CoverModel&));

/// How far each node lies inside a glacier, smoothed so that its contours run along the flow.
FIRN_STAGE(find_ice_insets, Buffer<float>(const Backend&, const Terrain&, const Buffer<CoverShares>& cover));

/// The heights of `bare` with forest on them, where the cover on another terrain's grids has trees.
FIRN_STAGE(raise_canopy, Buffer<float>(const Backend&, const Terrain& bare, const Terrain& covered,
                                       const Buffer<CoverShares>& cover, Vec2 eye_m, float canopy_m));

}  // namespace firn
