// Grass, terracettes and boulders: what is too small for a grid, where a landform's fields put it.
#pragma once

#include "cuda/cast/gbuffer.hpp"
#include "cuda/erosion/erosion.hpp"

namespace firn {

/// A ball cut by a few planes. It has no radius where there is none.
struct Boulder {
  static constexpr int faces = 12;
  /// Each square of a lattice may hold one, wholly inside it.
  static constexpr float square_m = 3;

  Vec3 centre_m;
  float radius_m = 0;
  int seed = 0;
};

struct NearField {
  Grid grid;
  Buffer<float> height_m;
  Buffer<GroundDetail> detail;
  int seed = 0;
  Grid squares{};
  Buffer<Boulder> boulders{};
};

/// Fills in the squares and their boulders, each of which is sunk by 40 to 60%.
FIRN_STAGE(place_boulders, void(const Backend&, NearField&));

/// Puts the detail into a G-buffer: it moves distances and normals, shades the ground, and sets the tints.
FIRN_STAGE(dress_ground, void(const Backend&, const NearField&, Vec3 sun, GBuffer&));

}  // namespace firn
