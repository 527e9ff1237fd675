// How well each class explains one pixel's colour.
#pragma once

#include "bench/reference/geometry.hpp"
#include "cuda/measure/ground_reading.hpp"

namespace firn::reference {

using ByClass = std::array<double, guesses>;

struct ClassWeights {
  ByClass of{};
  double if_dimmer = 1;
  double if_brighter = 1;
  double airlight = 0;
  double lit_snow = 0;
};

/// `across` is the pixel's share of the width.
ClassWeights weigh_classes(const Surveyed& pixel, double across, const std::vector<Haze>& table,
                           const ReadingInputs& in);

}  // namespace firn::reference
