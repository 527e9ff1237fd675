// Runs a kernel test in shuffled order, on plain threads in both shapes, and on a GPU if there is one.
#pragma once

#include <gtest/gtest.h>

#include "cuda/terrain/terrain.hpp"

namespace firn {

class OnEveryBackend : public testing::TestWithParam<Backend> {
 protected:
  const Backend& backend = GetParam();
};

inline std::vector<Backend> test_backends() {
  std::vector<Backend> backends{cpu_backend(1, Schedule::shuffled), cpu_backend(3, Schedule::plain_threads)};
  backends.emplace_back(cpu_backend(3, Schedule::plain_threads)).gpu_shaped = true;
  if (!survey_gpus().devices.empty()) backends.push_back(choose_backend("cuda"));
  return backends;
}

inline std::string backend_label(const testing::TestParamInfo<Backend>& test) {
  if (test.param.target == Target::cuda) return "cuda";
  if (test.param.gpu_shaped) return "gpu_shaped_threads";
  return test.param.schedule == Schedule::shuffled ? "shuffled" : "threads";
}

#define FIRN_TEST_ON_EVERY_BACKEND(Suite) \
  using Suite = OnEveryBackend;           \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(test_backends()), backend_label)

/// Heights from a function of position, on a grid centred on the origin.
template <class Height>
Raster shaped(int half_cells, float cell_m, const Height& height_m) {
  const float half_m = static_cast<float>(half_cells) * cell_m;
  Raster raster{{2 * half_cells + 1, 2 * half_cells + 1, {-half_m, -half_m}, cell_m}};
  for (int row = 0; row < raster.grid.rows; ++row) {
    for (int column = 0; column < raster.grid.columns; ++column) {
      raster.values.push_back(height_m(raster.grid.position_m(column, row)));
    }
  }
  return raster;
}

}  // namespace firn
