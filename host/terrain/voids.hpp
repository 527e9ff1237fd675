#pragma once

#include "host/geo/map_file.hpp"

namespace firn {

/// Counts of cells.
struct FilledVoids {
  int filled = 0;
  int left_unknown = 0;
};

/// Fills each void of up to `largest_void` cells that known ground encloses, or encloses but for a neck. Any
/// other is the outside of the survey, and stays unknown. So do the cells of `no_file`, which is empty if
/// there are none.
FilledVoids fill_voids(Patch& heights_m, double largest_void, const std::vector<bool>& no_file = {});

}  // namespace firn
