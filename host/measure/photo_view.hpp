// A photo's pixels, and the ground that each of them sees.
#pragma once

#include "cuda/measure/readings.hpp"
#include "host/paint/lighting.hpp"
#include "host/photo/plate.hpp"

namespace firn {

/// The scene's camera at the photo's size. Refuses a scene that was not fitted to such a photo.
View photo_camera(const Scene& scene, const Photo& photo, const Landscape& land, Report& report);

/// 1 for each of a plate's pixels whose middle is inside a region of its photo.
std::vector<float> pixels_inside(const Plate& plate, const Photo& photo, const Region& region);

struct ReadPixels {
  GBuffer gbuffer;
  std::vector<Appearance> looks;
  std::vector<Reading> readings;
};

class PhotoView {
 public:
  /// It spans the scene's region and its boxes.
  PhotoView(const Scene& scene, const Photo& photo, Site& owner, const Context& context);

  Site& site;
  Plate plate;
  View view;
  Camera camera;
  RingedTerrain rings;
  Buffer<float> distance_m;
  bool monochrome;
  /// The usable pixels of the region that are clear of silhouettes, where a small error of the camera or the
  /// DEM would show other ground.
  std::vector<int> ground_pixels;
  std::vector<int> sky_pixels;

  /// Under the scene's sun and snowline, which must both be set.
  [[nodiscard]] GBuffer fill(const Scene& scene, const Context& context) const;
  /// The pixels under each scene's air in turn, with the first one's materials.
  [[nodiscard]] Buffer<Appearance> explain(const std::vector<Scene>& scenes, const GBuffer& gbuffer,
                                           const std::vector<int>& pixels, const Context& context) const;
  /// Against the maps alone, with no invented detail or debris.
  [[nodiscard]] ReadPixels read(Scene scene, const std::vector<int>& pixels, const Context& context) const;
};

}  // namespace firn
