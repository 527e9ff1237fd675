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

/// The samples under each scene's air in turn. One call for many is one launch.
using Explainer = std::function<std::vector<Appearance>(const std::vector<Scene>&)>;

struct Radiometry {
  Dials dials{};
  Dials doubts{};
  double misfit = infinity;  ///< comparable between fits to the same samples; lower is better
};

struct Effort {
  int iterations;
  bool fits_air;
};

/// A fit from each of the starts. `prior` is the scene that the dials turn.
std::vector<Radiometry> fit_radiometry(const Scene& prior, const std::vector<Dials>& starts,
                                       const ColourSamples& samples, const Explainer& explain, Effort effort,
                                       int threads);

}  // namespace firn
