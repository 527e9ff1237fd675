// Lines of sight from one eye (after Franklin and Ray's R2). Rays fan out and keep the steepest ground that
// they have passed. A point takes the mean of the two rays beside it, and walks its last cell or two itself.
#pragma once

#include "cuda/maps/ringed_ground.cuh"
#include "cuda/maps/sight.hpp"

namespace firn::FIRN_TARGET {

/// A tangent below all ground, which can still be interpolated.
inline constexpr float open_below = -1e4F;

struct SightView {
  RingedGround ground;
  Vec3 eye_m;
  Vec2 ahead;
  float near_m;
  float far_m;
  float refraction;
  View<const SightRing> rays;
  View<const float> before_stretch;
  View<const float> of_stretch;
  View<const float> within_stretch;

  SightView(const SightTable& table)
      : ground{table.rings, table.ground.terrain.height_m},
        eye_m(table.eye_m),
        ahead(table.ahead),
        near_m(table.ground.near_m),
        far_m(table.ground.outer_m.back()),
        refraction(table.ground.refraction),
        rays(table.rays),
        before_stretch(table.before_stretch),
        of_stretch(table.of_stretch),
        within_stretch(table.within_stretch) {}
};

/// Items are the rays within each stretch of one ring. The first pass finds each stretch's steepest ground.
/// The second fills in the steps of the few stretches that rise above all before them.
struct SightStretcher {
  bool fills_steps;
  Ring ring;
  SightRing fan;
  Vec2 ahead;
  View<const float> height_m;
  float eye_m;
  float drop_per_m2;
  View<const float> before_stretch;
  View<float> of_stretch;
  View<float> within_stretch;
};
FIRN_VECTORISED(SightStretcher);

#include "cuda/maps/sight.inl"

}  // namespace firn::FIRN_TARGET
