// Exposure, film, air and albedos from the colours of a photo, by robust least squares.
#pragma once

#include <functional>

#include "cuda/measure/readings.hpp"
#include "host/measure/dials.hpp"

namespace firn {

struct ColourSamples {
  std::vector<Lab> seen;  ///< the ground's, then the sky's
  int ground_count = 0;
  bool monochrome = false;
  std::vector<Reading> readings;  ///< empty until the photo has been read
};

using Explainer = std::function<std::vector<Appearance>(const Scene&)>;

struct Radiometry {
  Dials dials{};
  Dials doubts{};
  double misfit = infinity;  ///< comparable between fits to the same samples; lower is better
};

struct Effort {
  int iterations;
  bool fits_air;
};

/// `prior` is the scene that the dials turn.
Radiometry fit_radiometry(const Scene& prior, const Dials& start, const ColourSamples& samples,
                          const Explainer& explain, Effort effort, int threads);

}  // namespace firn
