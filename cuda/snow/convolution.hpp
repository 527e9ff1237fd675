#pragma once

#include "cuda/terrain/terrain.hpp"

namespace firn {

/// At each node, the sum over its grid of field × e^(−(|Δx| + |Δy|) / distance), in linear time.
FIRN_STAGE(convolve_exponential,
           Buffer<float>(const Backend&, const Terrain&, const Buffer<float>& field, float distance_m));

}  // namespace firn
