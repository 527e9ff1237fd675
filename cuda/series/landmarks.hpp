// How well a frame's edges lie on landmarks, for many aims of its camera.
#pragma once

#include "cuda/series/frame_image.hpp"

namespace firn {

/// An edge is a vector at twice its normal's angle, so it is the same whichever side is brighter: snow
/// reverses many contrasts. Its length is s / (s + `half_edge`), for a slope s of the colours' square roots.
struct EdgeMap {
  static constexpr float half_edge = 0.03F;

  Size size;
  Buffer<Vec2> edges;
  float scale;  ///< its pixels for each of the image's
};

/// At the image's size, and then at each half of that.
FIRN_STAGE(map_edges, std::vector<EdgeMap>(const Backend&, const LinearImage&, int levels));

struct Landmark {
  Vec3 ray;
  Vec2 edge;  ///< whose length is the landmark's weight
};

struct CameraAim {
  float heading_rad = 0;
  float pitch_rad = 0;
  float roll_rad = 0;
  float zoom = 1;  ///< times the focal length

  [[nodiscard]] FIRN_SHARED CameraModel of(CameraModel camera) const {
    camera.turn(heading_rad, pitch_rad, roll_rad);
    camera.rad_per_px /= zoom;
    return camera;
  }
};

/// For each aim, and each of `groups` equal runs of the landmarks: the sum of their edges' products with the
/// map's. `camera` has the image's size.
FIRN_STAGE(score_aims, Buffer<float>(const Backend&, const EdgeMap&, const CameraModel& camera,
                                     const Buffer<Landmark>&, const Buffer<CameraAim>&, int groups));

}  // namespace firn
