#pragma once

#include "cuda/cast/gbuffer.hpp"
#include "cuda/core/lane_kernel.cuh"

namespace firn::FIRN_TARGET {

template <class Value>
struct GBufferView {
  View<Value> bands;
  int pixels;

  [[nodiscard]] FIRN_KERNEL int index(Band band, int pixel) const {
    return static_cast<int>(band) * pixels + pixel;
  }
  [[nodiscard]] FIRN_KERNEL Value& at(Band band, int pixel) const { return bands[index(band, pixel)]; }
  [[nodiscard]] FIRN_KERNEL Vec3 normal(int pixel) const {
    return {at(Band::normal_x, pixel), at(Band::normal_y, pixel), at(Band::normal_z, pixel)};
  }
};

#include "cuda/cast/rays.inl"

}  // namespace firn::FIRN_TARGET
