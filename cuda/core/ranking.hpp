// The largest values of many lists at once, which Thrust has no algorithm for.
#pragma once

#include "cuda/core/buffer.hpp"

namespace firn {

struct Ranked {
  float value = 0;
  int index = 0;  ///< within its list
};

/// `values` holds `lists` lists of equal length, one after another. The result holds the `count` largest of
/// each, or all if it is shorter: largest first, with ties in index order. An unknown value counts as −∞.
FIRN_STAGE(largest_values, Buffer<Ranked>(const Backend&, const Buffer<float>& values, int lists, int count));

}  // namespace firn
