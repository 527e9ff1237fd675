#pragma once

#include "cuda/core/lane_kernel.cuh"
#include "cuda/maps/patches.hpp"

namespace firn::FIRN_TARGET {

/// Items are patches.
template <class Texel>
struct PatchSampler {
  int width;
  int height;
  View<const Texel> texels;
  Vec2 texels_per_px;
  Filter filter;
  View<const ImagePatch> patches;
  View<Texel> means;
};
using ColourSampler = PatchSampler<Rgba>;
using ValueSampler = PatchSampler<float>;
FIRN_VECTORISED(ColourSampler);
FIRN_VECTORISED(ValueSampler);

#include "cuda/maps/patch_sampler.inl"

}  // namespace firn::FIRN_TARGET
