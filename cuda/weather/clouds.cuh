// Reading a layer of cloud from inside kernels.
#pragma once

#include "cuda/cast/gbuffer_view.cuh"
#include "cuda/weather/weather.hpp"

namespace firn::FIRN_TARGET {

struct CloudView {
  CloudLayer layer;
  Vec3 sun;
  View<const CloudVoxel> voxels;
  View<const float> wisps;
  float per_period = 1 / layer.period_m();
  float per_depth = 1 / larger(1.0F, layer.depth_m());

  explicit CloudView(const Clouds& clouds)
      : layer(clouds.layer), sun(clouds.sun), voxels(clouds.voxels), wisps(clouds.wisps) {}

  [[nodiscard]] FIRN_KERNEL bool exists() const { return voxels.size() > 0; }
};

struct CloudLighter {
  CloudLayer layer;
  Vec3 sun;
  View<const CloudVoxel> shapes;
  View<CloudVoxel> voxels;
};
FIRN_VECTORISED(CloudLighter);

struct CloudShadowCaster {
  CloudView cloud;
  CloudView fog;
  CameraModel camera;
  GBufferView<float> gbuffer;
};
FIRN_VECTORISED(CloudShadowCaster);

#include "cuda/weather/clouds.inl"

}  // namespace firn::FIRN_TARGET
