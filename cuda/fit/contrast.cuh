// Local contrast in a stack of equal images. Items are pixels within images.
#pragma once

#include "cuda/core/kernel.cuh"
#include "cuda/fit/shading_score.hpp"

namespace firn::FIRN_TARGET {

/// A pixel's cues and photo, which are blurred and summed together.
struct alignas(16) Channels {
  static constexpr int photo = cue_count;
  static constexpr int weight = cue_count + 1;  ///< 1 where the pixel is compared; otherwise all are 0
  static constexpr int photo_squared = cue_count + 2;
  static constexpr int count = cue_count + 3;

  float of[count] = {};
};

FIRN_KERNEL void add_scaled(Channels& sum, const Channels& values, float scale) {
  FIRN_LANES
  for (int channel = 0; channel < Channels::count; ++channel) sum.of[channel] += values.of[channel] * scale;
}

constexpr int blur_reach_px(float sigma_px) { return static_cast<int>(2.5F * sigma_px + 0.99F); }

/// A Gaussian out to 2.5 σ. An image's edge pixels go on outside it.
template <int Reach>
struct Blur {
  int width;
  int height;
  float weights[Reach + 1] = {};

  Blur(const CameraModel& image, float sigma_px) : width(image.width), height(image.height) {
    float total = -1;
    for (int step = 0; step <= Reach; ++step)
      total += 2 * (weights[step] = std::exp(-square(static_cast<float>(step) / sigma_px) / 2));
    for (float& weight : weights) weight /= total;
  }

  /// Of `value_at(step)`. Its loop is unrolled, so that one round it can be vectorised.
  template <class ValueAt>
  [[nodiscard]] FIRN_KERNEL float sum(const ValueAt& value_at) const {
    float total = value_at(0) * weights[0];
#ifdef __CUDACC__
#pragma unroll
#else
#pragma GCC unroll 16
#endif
    for (int step = 1; step <= Reach; ++step) total += (value_at(-step) + value_at(step)) * weights[step];
    return total;
  }
  template <class PixelAt>
  FIRN_KERNEL void average(View<const float> images, const PixelAt& pixel_at, float& mean) const {
    mean = sum([&](int step) { return images[pixel_at(step)]; });
  }
  template <class PixelAt>
  FIRN_KERNEL void average(View<const Channels> images, const PixelAt& pixel_at, Channels& mean) const {
    FIRN_LANES
    for (int channel = 0; channel < Channels::count; ++channel)
      mean.of[channel] = sum([&](int step) { return images[pixel_at(step)].of[channel]; });
  }

  template <class T>
  FIRN_KERNEL void along(View<const T> images, int pixel, int place, int length, int stride, T& mean) const {
    if (place >= Reach && place + Reach < length) {
      average(images, [&](int step) { return pixel + step * stride; }, mean);
    } else {
      average(
          images, [&](int step) { return pixel + clamped(step, -place, length - 1 - place) * stride; }, mean);
    }
  }
  template <class T>
  [[nodiscard]] FIRN_KERNEL T down(View<const T> images, int pixel) const {
    T mean;
    along(images, pixel, pixel / width % height, height, width, mean);
    return mean;
  }
};

template <int Reach, class T>
struct RowBlurrer {
  static constexpr bool has_wide_items = true;

  Blur<Reach> blur;
  View<const T> images;
  View<T> blurred;

  FIRN_KERNEL void operator()(int pixel) const {
    blur.along(images, pixel, pixel % blur.width, blur.width, 1, blurred[pixel]);
  }
};

template <int Reach, class T>
Buffer<T> blur_rows(const Backend& backend, const Blur<Reach>& blur, const Buffer<T>& images) {
  Buffer<T> blurred(backend, images.size());
  launch(backend, "blur rows", images.size(), RowBlurrer<Reach, T>{blur, images, blurred});
  return blurred;
}

/// Takes away the mean of the compared pixels nearby. It leaves their share in `weight`.
template <int Reach>
struct ContrastFinder {
  static constexpr bool has_wide_items = true;

  Blur<Reach> blur;
  View<const Channels> channels;
  View<const Channels> row_blurred;
  View<Channels> contrast;
  View<float> photo_squared;

  FIRN_KERNEL void operator()(int pixel) const {
    const Channels& here = channels[pixel];
    Channels& found = contrast[pixel];
    if (here.of[Channels::weight] == 0) {
      found = {};
      photo_squared[pixel] = 0;
      return;
    }
    const Channels nearby = blur.down(row_blurred, pixel);
    const float scale = -1 / nearby.of[Channels::weight];
    FIRN_LANES
    for (int channel = 0; channel < Channels::count; ++channel)
      found.of[channel] = here.of[channel] + nearby.of[channel] * scale;
    found.of[Channels::weight] = nearby.of[Channels::weight];
    photo_squared[pixel] = square(found.of[Channels::photo]);
  }
};

/// Divides the photo's contrast by that of its neighbourhood, or a few strong edges would decide.
template <int Reach>
struct ContrastEvener {
  Blur<Reach> blur;
  View<const float> row_blurred_squares;
  View<Channels> contrast;

  FIRN_KERNEL void operator()(int pixel) const {
    Channels& here = contrast[pixel];
    const float nearby = here.of[Channels::weight];
    if (nearby == 0) return;
    here.of[Channels::photo] /= sqrtf(1 + blur.down(row_blurred_squares, pixel) / nearby);
    here.of[Channels::photo_squared] = square(here.of[Channels::photo]);
    here.of[Channels::weight] = 1;
  }
};

template <int Reach>
Buffer<Channels> local_contrast(const Backend& backend, const Blur<Reach>& blur,
                                const Buffer<Channels>& channels) {
  Buffer<Channels> contrast(backend, channels.size());
  Buffer<float> photo_squared(backend, channels.size());
  const Buffer<Channels> row_blurred = blur_rows(backend, blur, channels);
  launch(backend, "find contrast", channels.size(),
         ContrastFinder<Reach>{blur, channels, row_blurred, contrast, photo_squared});
  const Buffer<float> row_blurred_squares = blur_rows(backend, blur, photo_squared);
  launch(backend, "even contrast", channels.size(),
         ContrastEvener<Reach>{blur, row_blurred_squares, contrast});
  return contrast;
}

}  // namespace firn::FIRN_TARGET
