// The large shapes of a painting: its snow, and its layers of haze.
#include "cuda/paint/easel.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct SnowSmoother {
  EaselView easel;
  View<float> snow;

  FIRN_KERNEL void operator()(int pixel) const {
    float sum = 0;
    FIRN_UNROLL
    for (int step = -2; step <= 2; ++step) {
      const Sketch& there = easel.sketch[easel.towards(pixel, easel.fall(pixel) * static_cast<float>(step))];
      sum += there.look.snow / there.samples * (3 - fabsf(static_cast<float>(step))) / 9;
    }
    // Gullies hold it, and ribs stand out of it.
    snow[pixel] =
        easel.on_ground(pixel) && sum > 0.45F + 0.25F * clamped(easel.relief(pixel), -1.0F, 1.0F) ? 1 : 0;
  }
};

struct SliverRemover {
  EaselView easel;
  View<const float> rough;
  View<float> snow;

  [[nodiscard]] FIRN_KERNEL bool fills_block(int pixel, int wide, int high) const {
    for (int place = 0; place < wide * high; ++place) {
      const int left = pixel % easel.width - place % wide;
      const int top = pixel / easel.width - place / wide;
      bool full = left >= 0 && top >= 0 && left + wide <= easel.width && top + high <= easel.height;
      for (int part = 0; part < wide * high && full; ++part)
        full = rough[(top + part / wide) * easel.width + left + part % wide] > 0;
      if (full) return true;
    }
    return false;
  }

  FIRN_KERNEL void operator()(int pixel) const {
    snow[pixel] =
        rough[pixel] > 0 && (fills_block(pixel, 3, 2) || fills_block(pixel, 2, 3) || fills_block(pixel, 7, 1))
            ? 1
            : 0;
  }
};

struct HazeReader {
  EaselView easel;
  View<float> haze;

  FIRN_KERNEL void operator()(int pixel) const {
    haze[pixel] = easel.on_ground(pixel)
                      ? sqrtf(easel.sketch[pixel].look.opacity / easel.sketch[pixel].samples)
                      : unknown;
  }
};

/// One pass of a widening blur that does not cross silhouettes.
struct HazeLeveller {
  EaselView easel;
  View<const float> before;
  int reach;
  View<float> after;

  FIRN_KERNEL void operator()(int pixel) const {
    float sum = 0;
    FIRN_UNROLL
    for (int point = 0; point < 9; ++point)
      sum += before[easel.on_surface(pixel, (point % 3 - 1) * reach, (point / 3 - 1) * reach)];
    after[pixel] = sum / 9;
  }
};

}  // namespace

Buffer<float> mask_snow(const Backend& backend, const Easel& easel) {
  Buffer<float> rough(backend, easel.sketch.size());
  Buffer<float> snow(backend, easel.sketch.size());
  launch(backend, "smooth snow", snow.size(), SnowSmoother{EaselView(easel), rough});
  launch(backend, "remove slivers", snow.size(), SliverRemover{EaselView(easel), rough, snow});
  return snow;
}

Buffer<float> level_haze(const Backend& backend, const Easel& easel) {
  Buffer<float> haze(backend, easel.sketch.size());
  Buffer<float> levelled(backend, easel.sketch.size());
  launch(backend, "read haze", haze.size(), HazeReader{EaselView(easel), haze});
  for (int reach = larger(1, easel.width / 40); reach > 0; reach /= 2) {
    launch(backend, "level haze", haze.size(), HazeLeveller{EaselView(easel), haze, reach, levelled});
    std::swap(haze, levelled);
  }
  return haze;
}

}  // namespace firn::FIRN_TARGET
