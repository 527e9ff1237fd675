// The large shapes of a painting: its snow, and its layers of haze.
#include "cuda/paint/paint_inputs.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct SnowSmoother {
  PaintInputsView inputs;
  View<float> snow;

  FIRN_KERNEL void operator()(int pixel) const {
    float sum = 0;
    FIRN_UNROLL
    for (int step = -2; step <= 2; ++step) {
      const Sketch& there =
          inputs.sketch[inputs.towards(pixel, inputs.fall(pixel) * static_cast<float>(step))];
      sum += there.look.snow / there.samples * (3 - fabsf(static_cast<float>(step))) / 9;
    }
    // Gullies hold it, and ribs stand out of it.
    snow[pixel] =
        inputs.on_ground(pixel) && sum > 0.45F + 0.25F * clamped(inputs.relief(pixel), -1.0F, 1.0F) ? 1 : 0;
  }
};

struct SliverRemover {
  PaintInputsView inputs;
  View<const float> rough;
  View<float> snow;

  [[nodiscard]] FIRN_KERNEL bool fills_block(int pixel, int wide, int high) const {
    for (int place = 0; place < wide * high; ++place) {
      const int left = pixel % inputs.width - place % wide;
      const int top = pixel / inputs.width - place / wide;
      bool full = left >= 0 && top >= 0 && left + wide <= inputs.width && top + high <= inputs.height;
      for (int part = 0; part < wide * high && full; ++part)
        full = rough[(top + part / wide) * inputs.width + left + part % wide] > 0;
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
  PaintInputsView inputs;
  View<float> haze;

  /// 1 just above the crest of a nearer ridge, where a painter lets mist lie to part the two.
  [[nodiscard]] FIRN_KERNEL float behind_crest(int pixel) const {
    const int reach = larger(2, inputs.width / 30);
    for (int down = 1; down <= reach; ++down) {
      if (inputs.distance_m[inputs.beside(pixel, 0, down)] <
          0.88F * inputs.distance_m[inputs.beside(pixel, 0, down - 1)])
        return 1 - static_cast<float>(down - 1) / static_cast<float>(reach);
    }
    return 0;
  }

  FIRN_KERNEL void operator()(int pixel) const {
    haze[pixel] = inputs.on_ground(pixel)
                      ? sqrtf(inputs.sketch[pixel].look.opacity / inputs.sketch[pixel].samples) +
                            0.25F * logf(inputs.distance_m[pixel] / 1000) + 0.15F * behind_crest(pixel)
                      : unknown;
  }
};

/// One pass of a widening blur that does not cross silhouettes.
struct HazeLeveller {
  PaintInputsView inputs;
  View<const float> before;
  int reach;
  View<float> after;

  FIRN_KERNEL void operator()(int pixel) const {
    float sum = 0;
    FIRN_UNROLL
    for (int point = 0; point < 9; ++point)
      sum += before[inputs.on_surface(pixel, (point % 3 - 1) * reach, (point / 3 - 1) * reach)];
    after[pixel] = sum / 9;
  }
};

}  // namespace

Buffer<float> mask_snow(const Backend& backend, const PaintInputs& inputs) {
  Buffer<float> rough(backend, inputs.sketch.size());
  Buffer<float> snow(backend, inputs.sketch.size());
  launch(backend, "smooth snow", snow.size(), SnowSmoother{PaintInputsView(inputs), rough});
  launch(backend, "remove slivers", snow.size(), SliverRemover{PaintInputsView(inputs), rough, snow});
  return snow;
}

Buffer<float> level_haze(const Backend& backend, const PaintInputs& inputs) {
  Buffer<float> haze(backend, inputs.sketch.size());
  Buffer<float> levelled(backend, inputs.sketch.size());
  launch(backend, "read haze", haze.size(), HazeReader{PaintInputsView(inputs), haze});
  for (int reach = larger(1, inputs.width / 40); reach > 0; reach /= 2) {
    launch(backend, "level haze", haze.size(), HazeLeveller{PaintInputsView(inputs), haze, reach, levelled});
    std::swap(haze, levelled);
  }
  return haze;
}

}  // namespace firn::FIRN_TARGET
