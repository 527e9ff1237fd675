// Relief finer than a DEM, for the rays of a picture that meet near ground.
#pragma once

#include "cuda/terrain/cover.hpp"

namespace firn {

struct Crags {
  /// The cells that hold them look this large from the eye.
  static constexpr float cell_rad = 1.0F / 200;
  /// A wave fades out as it shrinks from twice so many cells to so many.
  static constexpr float shortest_cells = 1.5F;

  Vec2 eye_m;
  float clearance_m;  ///< of the eye, above the ground
  float longest_m;
  int seed;

  /// Past it there are none.
  [[nodiscard]] float reach_m() const { return longest_m / (shortest_cells * cell_rad); }
};

/// Fills one grid of `rough_m` with a ring's heights and the crags on them. They are highest on bare cliffs,
/// and absent from water and forest. Long waves fade out near the eye, so none blocks its view.
FIRN_STAGE(raise_crags,
           void(const Backend&, const Grid& ring, const Buffer<float>& ring_m, const Terrain& covered,
                const Buffer<CoverShares>& cover, const Crags&, const Grid& rough, Buffer<float>& rough_m));

/// The same for a ring with no crags, whose two grids differ only in where their values start.
FIRN_STAGE(copy_heights, void(const Backend&, const Grid& ring, const Buffer<float>& ring_m,
                              const Grid& rough, Buffer<float>& rough_m));

}  // namespace firn
