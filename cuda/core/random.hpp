// Random numbers drawn from a counter, so that no result depends on the order of evaluation.
#pragma once

#include <cstdint>

#include "cuda/core/maths.hpp"

namespace firn {

/// Each bit depends on every bit of the arguments.
FIRN_SHARED std::uint32_t random_bits(int first, int second, int seed) {
  std::uint32_t bits = static_cast<std::uint32_t>(first) * 0x9E3779B1U +
                       static_cast<std::uint32_t>(second) * 0x85EBCA77U +
                       static_cast<std::uint32_t>(seed) * 0xC2B2AE3DU;
  bits = (bits ^ (bits >> 16U)) * 0x7FEB352DU;
  bits = (bits ^ (bits >> 15U)) * 0x846CA68BU;
  return bits ^ (bits >> 16U);
}

/// In [0, 1).
FIRN_SHARED float random_unit(int first, int second, int seed) {
  return static_cast<float>(random_bits(first, second, seed) >> 8U) / 16'777'216.0F;
}

/// Smooth noise in [−1, 1] with one random value at each integer point.
FIRN_SHARED float value_noise(Vec2 at, int seed) {
  const int column = floor_to_int(at.x);
  const int row = floor_to_int(at.y);
  const float across = smoothstep(0, 1, at.x - static_cast<float>(column));
  const float up = smoothstep(0, 1, at.y - static_cast<float>(row));
  const float lower = mix(random_unit(column, row, seed), random_unit(column + 1, row, seed), across);
  const float upper = mix(random_unit(column, row + 1, seed), random_unit(column + 1, row + 1, seed), across);
  return 2 * mix(lower, upper, up) - 1;
}

}  // namespace firn
