// What a pixel's ground is made of, with the detail that is finer than the grids.
#pragma once

#include "bench/reference/geometry.hpp"

namespace firn::reference {

struct GroundLook {
  std::array<double, ground_materials> ground{};
  double snow = 0;
  double snow_tone = 1;
  double relief = 0;
  double sunken = 0;
  double redness = 0;
  double area = 1;
  Triple normal;
};

/// `pixel_m` is the width of the finest detail that is wanted, across the ray.
GroundLook look_of_ground(const Sample& at, Triple position_m, Triple ray, double pixel_m,
                          const Materials& materials);

}  // namespace firn::reference
