#pragma once

#include "bench/reference/geometry.hpp"
#include "cuda/core/random.hpp"  // for its bits alone: the two sides must draw the same numbers

namespace firn::reference {

/// Two numbers in [−1, 1) for a point of the lattice.
inline Triple chance(double column, double row, int seed) {
  const std::uint32_t bits = random_bits(static_cast<int>(column), static_cast<int>(row), seed);
  return {(bits >> 16U) / 32'768.0 - 1, (bits & 0xFFFFU) / 32'768.0 - 1, 0};
}

/// Blends `node(column, row)` smoothly between the four lattice points round a position.
template <class Node>
Triple eased(double x, double y, const Node& node) {
  Triple sum;
  for (const double column : {std::floor(x), std::floor(x) + 1}) {
    for (const double row : {std::floor(y), std::floor(y) + 1})
      sum = sum + node(column, row) * (ramp(1, 0, std::abs(x - column)) * ramp(1, 0, std::abs(y - row)));
  }
  return sum;
}

inline double lattice_noise(double x, double y, int seed) {
  return eased(x, y,
               [&](double column, double row) {
                 return Triple(2.0 * random_unit(static_cast<int>(column), static_cast<int>(row), seed) - 1,
                               0, 0);
               })
      .x;
}

}  // namespace firn::reference
