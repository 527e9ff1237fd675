#include "cuda/core/kernel.cuh"
#include "cuda/maps/patches.hpp"

namespace firn::FIRN_TARGET {
namespace {

template <class Texel>
struct TexelSum;

template <>
struct TexelSum<Rgba> {
  Vec3 codes{};
  float opacity = 0;

  FIRN_KERNEL void add(Rgba texel, float weight) {
    const float share = weight * static_cast<float>(texel.alpha);
    codes = codes + Vec3{static_cast<float>(texel.red), static_cast<float>(texel.green),
                         static_cast<float>(texel.blue)} *
                        share;
    opacity += share;
  }
  [[nodiscard]] FIRN_KERNEL Rgba mean(float weights) const {
    if (opacity == 0) return {};
    const Vec3 code = codes * (1 / opacity) + grey(0.5F);
    return {static_cast<std::uint8_t>(code.x), static_cast<std::uint8_t>(code.y),
            static_cast<std::uint8_t>(code.z), static_cast<std::uint8_t>(opacity / weights + 0.499F)};
  }
};

template <>
struct TexelSum<float> {
  float sum = 0;
  float known = 0;

  FIRN_KERNEL void add(float texel, float weight) {
    if (!is_known(texel)) return;
    sum += weight * texel;
    known += weight;
  }
  [[nodiscard]] FIRN_KERNEL float mean(float weights) const {
    return 2 * known < weights ? unknown : sum / known;
  }
};

template <class Texel>
struct PatchSampler {
  int width;
  int height;
  View<const Texel> texels;
  Vec2 texels_per_px;
  Filter filter;
  View<const ImagePatch> patches;
  View<Texel> means;

  [[nodiscard]] FIRN_KERNEL Vec2 in_texels(Vec2 px) const {
    return {px.x * texels_per_px.x, px.y * texels_per_px.y};
  }

  [[nodiscard]] FIRN_KERNEL int taps_along(Vec2 side) const {
    return static_cast<int>(clamped(ceilf(length(side)), 1.0F, static_cast<float>(filter.most_taps)));
  }

  FIRN_KERNEL void add_bilinear(TexelSum<Texel>& sum, Vec2 at) const {
    const float x = clamped(at.x - 0.5F, 0.0F, static_cast<float>(width - 1));
    const float y = clamped(at.y - 0.5F, 0.0F, static_cast<float>(height - 1));
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const Vec2 share{x - static_cast<float>(column), y - static_cast<float>(row)};
    const int upper = row * width + column;
    const int lower = row + 1 < height ? upper + width : upper;
    const int right = column + 1 < width ? 1 : 0;
    sum.add(texels[upper], (1 - share.x) * (1 - share.y));
    sum.add(texels[upper + right], share.x * (1 - share.y));
    sum.add(texels[lower], (1 - share.x) * share.y);
    sum.add(texels[lower + right], share.x * share.y);
  }

  FIRN_KERNEL void operator()(int item) const {
    const ImagePatch patch = patches[item];
    const Vec2 middle = in_texels(patch.middle_px);
    TexelSum<Texel> sum;
    if (!(middle.x >= 0 && middle.y >= 0 && middle.x < static_cast<float>(width) &&
          middle.y < static_cast<float>(height))) {
      means[item] = sum.mean(1);
      return;
    }
    if (filter.nearest) {
      means[item] = texels[static_cast<int>(middle.y) * width + static_cast<int>(middle.x)];
      return;
    }
    const Vec2 first_side = in_texels(patch.first_side_px);
    const Vec2 second_side = in_texels(patch.second_side_px);
    const int first_taps = taps_along(first_side);
    const int second_taps = taps_along(second_side);
    const Vec2 first_step = first_side * (1 / static_cast<float>(first_taps));
    const Vec2 second_step = second_side * (1 / static_cast<float>(second_taps));
    const Vec2 corner = middle + (first_step - first_side + second_step - second_side) * 0.5F;
    for (int second = 0; second < second_taps; ++second) {
      for (int first = 0; first < first_taps; ++first)
        add_bilinear(
            sum, corner + first_step * static_cast<float>(first) + second_step * static_cast<float>(second));
    }
    means[item] = sum.mean(static_cast<float>(first_taps * second_taps));
  }
};

template <class Texel>
Buffer<Texel> sample_patches(const Backend& backend, const char* name, const Texture<Texel>& picture,
                             const Buffer<ImagePatch>& patches, Filter filter) {
  Buffer<Texel> means(backend, patches.size());
  launch(backend, name, patches.size(),
         PatchSampler<Texel>{picture.width, picture.height, picture.texels, picture.texels_per_px, filter,
                             patches, means});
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
