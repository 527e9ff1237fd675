// What cloud, fog and shadowed haze put before each pixel.
#pragma once

#include "cuda/light/shading_model.cuh"
#include "cuda/terrain/sampling.cuh"
#include "cuda/weather/clouds.cuh"

namespace firn::FIRN_TARGET {

inline constexpr float farthest_cloud_m = 160'000;

struct VeilTracer {
  ShadingModel model;
  CloudView cloud;
  CloudView fog;
  Ground shadow_tops;
  View<const float> distance_m;
  View<Veil> veils;
};
FIRN_VECTORISED(VeilTracer);

struct VeilReader {
  int width;
  int height;
  Vec2 centre_px;
  float scale;
  View<const float> veiled_m;
  View<const Veil> veils;
  CameraModel camera;
  View<const float> distance_m;

  VeilReader(const Veils& source, const CameraModel& seen_by, const Buffer<float>& seen_m)
      : width(source.camera.width),
        height(source.camera.height),
        centre_px(source.camera.centre_px),
        scale(seen_by.rad_per_px / source.camera.rad_per_px),
        veiled_m(source.distance_m),
        veils(source.veils),
        camera(seen_by),
        distance_m(seen_m) {}
};

struct VeilDrawer {
  VeilReader reader;
  View<Rgb> radiance;
};
FIRN_VECTORISED(VeilDrawer);

// clang-format off
#include "cuda/weather/veil_drawer.inl"
#include "cuda/weather/veil_tracer.inl"
// clang-format on

}  // namespace firn::FIRN_TARGET
