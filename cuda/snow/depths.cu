#include "cuda/core/kernel.cuh"
#include "cuda/snow/depths.hpp"

namespace firn::FIRN_TARGET {
namespace {

struct PartSums {
  float count, first, second, first_squares, second_squares, products;
};

/// Items are sets of cells, which are `stride` apart.
struct PairSummer {
  View<const float> first;
  View<const float> second;
  int cells_each;
  int stride;
  View<PartSums> parts;

  FIRN_KERNEL void operator()(int item) const {
    PartSums sums{};
    int cell = stride == 1 ? item * cells_each : item;
    for (int count = 0; count < cells_each && cell < first.size(); ++count, cell += stride) {
      const float one = first[cell];
      const float other = second[cell];
      if (!is_known(one + other)) continue;
      sums = {sums.count + 1,
              sums.first + one,
              sums.second + other,
              sums.first_squares + one * one,
              sums.second_squares + other * other,
              sums.products + one * other};
    }
    parts[item] = sums;
  }
};

struct WaterWeigher {
  View<const float> depth_m;
  float scale;
  float day;
  View<float> water_mm;

  FIRN_KERNEL void operator()(int cell) const {
    const float own_m = scale * depth_m[cell];
    water_mm[cell] = own_m * (223.7F + 373.8F * (1 - expf(-0.12F * own_m - 0.0038F * day)));
  }
};

}  // namespace

PairSums sum_pairs(const Backend& backend, const Buffer<float>& first, const Buffer<float>& second) {
  const int threads = backend.gpu_shaped ? 16'384 : divide_up(larger(1, first.size()), 256);
  Buffer<PartSums> parts(backend, threads);
  launch(
      backend, "sum pairs", threads,
      PairSummer{first, second, divide_up(first.size(), threads), backend.gpu_shaped ? threads : 1, parts});
  PairSums sums;
  for (const PartSums& part : parts.read())
    sums = {sums.count + part.count,
            sums.first + part.first,
            sums.second + part.second,
            sums.first_squares + part.first_squares,
            sums.second_squares + part.second_squares,
            sums.products + part.products};
  return sums;
}

Buffer<float> water_equivalent_mm(const Backend& backend, const Buffer<float>& depth_m, float scale,
                                  float day) {
  Buffer<float> water_mm(backend, depth_m.size());
  launch(backend, "weigh water", water_mm.size(), WaterWeigher{depth_m, scale, day, water_mm});
  return water_mm;
}

}  // namespace firn::FIRN_TARGET
