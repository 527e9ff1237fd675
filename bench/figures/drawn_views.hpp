// Seeded views of real terrain.
#pragma once

#include "bench/figures/figures.hpp"

namespace firn::bench {

/// How a photographer stands and frames a view.
struct Habit {
  Size picture{900, 600};
  Interval hfov_deg{5, 80};
  bool on_a_top = true;  ///< 15 m above the highest ground nearby, or else on any ground
  float near_m = 0;      ///< the photo shows none of the DEM's ground within this
};

/// With a random sun, snowline and haze.
Scene drawn_view(const Scene& base, const Landscape& land, const Habit& habit, int seed,
                 const Resources& resources);

}  // namespace firn::bench
