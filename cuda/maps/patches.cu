#include "cuda/maps/patch_sampler.cuh"

namespace firn::FIRN_TARGET {
namespace {

template <class Texel>
Buffer<Texel> sample_patches(const Backend& backend, const char* name, const Texture<Texel>& picture,
                             const Buffer<ImagePatch>& patches, Filter filter) {
  Buffer<Texel> means(backend, patches.size());
  launch_lanes(backend, name, patches.size(),
               PatchSampler<Texel>{picture.width, picture.height, picture.texels, picture.texels_per_px,
                                   filter, patches, means});
  return means;
}

}  // namespace

Buffer<Rgba> sample_colours(const Backend& backend, const Texture<Rgba>& picture,
                            const Buffer<ImagePatch>& patches, Filter filter) {
  return sample_patches(backend, "sample colours", picture, patches, filter);
}

Buffer<float> sample_values(const Backend& backend, const Texture<float>& picture,
                            const Buffer<ImagePatch>& patches, Filter filter) {
  return sample_patches(backend, "sample values", picture, patches, filter);
}

}  // namespace firn::FIRN_TARGET
