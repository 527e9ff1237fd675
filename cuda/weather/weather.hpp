// Cloud, fog, and the shadows that lie in the haze.
#pragma once

#include "cuda/paint/paint.hpp"

namespace firn {

struct CloudLayer {
  float base_m;
  float top_m;
  float cover;
  float extinction_per_m;
  bool is_fog;  ///< it then goes on below its base, down to the ground
  Vec2 drift_m;
  int seed;

  [[nodiscard]] FIRN_SHARED float depth_m() const { return top_m - base_m; }
  /// After which its shapes repeat, before they are warped.
  [[nodiscard]] FIRN_SHARED float period_m() const { return clamped(14 * depth_m(), 7000.0F, 30'000.0F); }
};

struct CloudVoxel {
  float inside;     ///< about the distance inside the cloud's surface, as a share of the layer's depth
  float sun_depth;  ///< the optical depth towards the sun
};

/// One period of a layer, with heights running fastest.
struct Clouds {
  static constexpr int side = 192;
  static constexpr int levels = 20;
  static constexpr int wisp_side = 32;
  /// Cloud reaches its full density so far inside.
  static constexpr float soft_edge = 0.09F;

  CloudLayer layer;
  Vec3 sun;
  Buffer<CloudVoxel> voxels;
  Buffer<float> wisps;  ///< a finer noise, which frays the edges
};

/// Heaps with flat bases, which stand taller where the cloud is wider.
FIRN_STAGE(form_clouds, Clouds(const Backend&, const CloudLayer&, Vec3 sun));

/// The height up to which the air lies in the terrain's shadow.
struct ShadowTops {
  Grid grid;
  Buffer<float> height_m;
};
/// On a coarse grid over the terrain's outermost one. `sun` is at `eye_m`.
FIRN_STAGE(find_shadow_tops, ShadowTops(const Backend&, const Terrain&, Vec3 sun, Vec2 eye_m));

struct Cloudscape {
  Clouds cloud{};  ///< either may have no voxels
  Clouds fog{};
  ShadowTops shadow{};
};

/// Lowers the band of the sun's visibility.
FIRN_STAGE(cast_cloud_shadows, void(const Backend&, const Cloudscape&, GBuffer&));

/// The picture gets radiance × transmittance + glow. A shadow in the haze makes the glow negative.
struct Veil {
  Rgb glow;
  float transmittance = 1;
};

/// What the weather puts before each pixel of a small picture.
struct Veils {
  CameraModel camera;
  Buffer<float> distance_m;
  Buffer<Veil> veils;
};
FIRN_STAGE(trace_veils, Veils(const Backend&, const Cloudscape&, const Daylight&, const CameraModel&,
                              const Buffer<float>& distance_m));

/// For a picture from the same eye, of any size. Each pixel takes the nearest veils, by how well their
/// ground's distance matches its own, so that a ridge keeps its edge.
FIRN_STAGE(draw_veils, void(const Backend&, const Veils&, const CameraModel&, const Buffer<float>& distance_m,
                            Buffer<Rgb>& radiance));
FIRN_STAGE(veil_sketch, void(const Backend&, const Veils&, const CameraModel&,
                             const Buffer<float>& distance_m, Buffer<Sketch>& sketch));

}  // namespace firn
