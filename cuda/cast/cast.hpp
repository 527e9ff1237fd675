#pragma once

#include "cuda/cast/camera.hpp"
#include "cuda/terrain/terrain.hpp"

namespace firn {

/// For each pixel, the distance along its ray to the first ground: the exact crossing of the bilinear
/// surface, lowered by curvature and refraction. Sky is infinity. The distance is unknown where the ray must
/// have met ground that no grid holds: it arrives under the edge of known ground, or sinks below sea level.
FIRN_STAGE(cast_distances, Buffer<float>(const Backend&, const RingedTerrain&, const CameraModel&));

/// The same through any points of the image. It is unknown for a point outside the image.
FIRN_STAGE(cast_points, Buffer<float>(const Backend&, const RingedTerrain&, const CameraModel&,
                                      const Buffer<Vec2>& at_px));

/// A camera, and the ground that it looks at.
struct Shot {
  const RingedTerrain* ground;
  CameraModel camera;
};

/// The same for many small images, in the launches of one. The result holds them one after another.
FIRN_STAGE(cast_shots, Buffer<float>(const Backend&, const std::vector<Shot>&));

}  // namespace firn
